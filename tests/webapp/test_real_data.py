from datetime import date, timedelta

import numpy as np

from webapp.boards.data import DATA_SETS, FLIGHTS, MARKET, derive
from webapp.spreadsheets.table_rounds import TableForm


def test_every_data_set_is_playable_and_in_date_order():
    for data in DATA_SETS.values():
        days = [date.fromisoformat(label) for label in data.table.labels]
        assert days == sorted(set(days)) and all(day.weekday() < 5 for day in days)
        assert 0 <= data.table.costs.min() < data.table.costs.max() <= 1


def test_the_flights():
    minutes, costs = FLIGHTS.recorded.costs, FLIGHTS.table.costs
    assert (minutes.shape, np.median(minutes), minutes.max()) == ((229, 5), 60, 319)
    assert FLIGHTS.table.experts[costs.sum(axis=0).argmin()] == "US Airways, LaGuardia"
    assert set(costs[minutes == 60]) == {0.5} and set(costs[minutes >= 120]) == {1}
    assert "120 minutes" in FLIGHTS.rule


def test_a_route_takes_its_flight_nearest_half_past_seven(monkeypatch):
    def flight(day, leaves, delay):
        when = {"year": "2013", "month": "1", "day": str(day), "arr_delay": delay}
        clock = {"sched_dep_time": str(leaves), "sched_arr_time": str(leaves + 100)}
        return when | clock | {"dest": "BOS", "origin": "LGA", "carrier": "US"}

    monkeypatch.setattr(derive, "FEWEST_WEEKDAYS", 2)
    saturday, cancelled, too_late = flight(5, 730, "0"), flight(8, 730, "NA"), flight(9, 900, "0")
    flights = [flight(7, 600, "0"), flight(7, 745, "12"), saturday, cancelled, too_late]
    assert list(derive.flight_rows(flights))[1:] == [[date(2013, 1, 7), 72]]


def test_the_shipped_advisors_follow_their_rules():
    table = MARKET.table
    advice = dict(zip(table.experts, table.advice.T, strict=True))
    assert (table.form, table.labels[-1]) == (TableForm.CALLS, "2018-12-31")
    assert table.outcomes[table.labels.index("2008-09-29")] == 0
    assert table.outcomes[table.labels.index("2008-10-13")] == 1
    assert advice["Always up"].all()
    assert (advice["Momentum"][1:] == table.outcomes[:-1]).all()
    assert (advice["Contrarian"] != advice["Momentum"]).all()


def test_no_advisor_sees_today_or_later():
    closes = (100 + np.random.default_rng(0).normal(size=70).cumsum()).tolist()
    days = [date(2000, 1, 1) + timedelta(day) for day in range(70)]
    for today in range(derive.LONGEST_MEMORY, 70):
        boom, crash = (
            {row[0]: row[1:] for row in derive.market_rows(days, closes[:today] + future)}
            for future in ([1e6] * (70 - today), [1.0] * (70 - today))
        )
        assert (boom[days[today]][0], crash[days[today]][0]) == (1, 0)
        assert boom[days[today]][1:] == crash[days[today]][1:]
