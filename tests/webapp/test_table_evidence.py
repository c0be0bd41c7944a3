"""What a table's numbers say about its rows and columns, whatever they are called."""

from datetime import date, timedelta
from itertools import chain

import numpy as np
import pytest

from game import Refusal
from tests.webapp.test_table_roles import (
    ARIMA,
    DAYS,
    ERRORS,
    GAME,
    NEURAL,
    TRUTH,
    assert_is_the_game,
    csv,
    read,
    renamed,
)
from webapp.lab.reader.reading import Ambiguity

MONTHS = [f"{year}-{month:02}" for year in (2023, 2024) for month in range(1, 13)]


def lines_of(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


@pytest.mark.parametrize("summary", [np.sum, np.mean])
@pytest.mark.parametrize("label", ["Q{}", "FY202{}", "202{}", "小計", ""])
@pytest.mark.parametrize("is_above", [False, True])
def test_subtotals_and_their_totals_go_whatever_their_labels(summary, label, is_above):
    costs = np.random.default_rng(len(label)).uniform(20, 60, (24, 3)).round(1)
    rows = [[month, *cells] for month, cells in zip(MONTHS, costs, strict=True)]

    def summed(start, size, inner):
        total = [label.format(start % 7), *summary(costs[start : start + size], axis=0).round(1)]
        return [total, *inner] if is_above else [*inner, total]

    quarters = [summed(start, 3, rows[start : start + 3]) for start in range(0, 24, 3)]
    years = [summed(12 * n, 12, [*chain(*quarters[4 * n : 4 * n + 4])]) for n in (0, 1)]
    grand = ["Alles", *summary(costs, axis=0).round(1)]
    table = read(lines_of("month,A,B,C", [*years[0], *years[1], grand]))
    assert table.costs.tolist() == costs.tolist()


def test_a_total_among_words_or_with_no_labels_at_all():
    text = "Monat,A,B\nJan,31,25\nFeb,28,46\nMär,35,24\nWinter,94,95\nApr,30,29\n"
    assert read(text).labels == ("Jan", "Feb", "Mär", "Apr")
    assert read("A,B\n3.51,2.27\n1.24,8.13\n6.52,4.4\n2.75,1.31\n3.5,4.03\n").rounds == 4


@pytest.mark.parametrize("high", [2, 10, 100])
def test_ordinary_rounds_are_not_taken_for_totals(high):
    for seed in range(25):
        costs = np.random.default_rng(seed).integers(0, high, (5 + 3 * seed, 2 + seed % 4))
        header = ",".join("ABCDE"[: costs.shape[1]])
        assert read(lines_of(header, costs), roles={"A": "expert"}).rounds == len(costs)


def test_weak_evidence_of_a_total_is_a_question():
    stale = csv(GAME, below="Yhteensä,312,312.5,300")
    with pytest.raises(Ambiguity, match=r"Row 9 may be a sum .* --totals"):
        read(stale)
    assert_is_the_game(read(stale, totals="skip"))
    assert_is_the_game(read(stale, rows=[(9, 9, False)]))
    assert read(stale, rows=[(9, 9, True)]).rounds == read(stale, totals="play").rounds == 8


def test_a_total_stays_out_when_one_of_its_rows_is_struck_out():
    table = read(csv(GAME, below="2025,378,372.5,384"), rows=[(2, 4, False), (3, 3, True)])
    assert table.errors.tolist() == [ERRORS[1], *ERRORS[3:]]


def band(cells, lower, upper, width=4):
    return {lower: [x - width for x in cells], upper: [x + 2 * width for x in cells]}


def test_columns_that_bracket_another_are_an_interval_if_their_names_agree():
    assert_is_the_game(read(csv(GAME | band(ARIMA, "ARIMA unten", "ARIMA oben"))), "intervals")
    nested = band(ARIMA, "ARIMA a", "ARIMA b") | band(ARIMA, "ARIMA c", "ARIMA d", 9)
    assert_is_the_game(read(csv(GAME | nested)), "intervals")
    alike = {"y": TRUTH, "mitt_A": ARIMA, "mitt_N": NEURAL}
    alike |= band(ARIMA, "låg_A", "hög_A") | band(NEURAL, "låg_N", "hög_N")
    assert read(csv(alike)).experts == ("mitt_A", "mitt_N")


def test_other_columns_that_bracket_one_are_a_question():
    game = GAME | band(ARIMA, "Gloomy", "Sunny")
    with pytest.raises(Ambiguity, match='"ARIMA" always lies between "Gloomy" and "Sunny"'):
        read(csv(game))
    assert_is_the_game(read(csv(game), roles={"Gloomy": "ignored", "Sunny": "ignored"}))
    assert len(read(csv(game), roles={"Gloomy": "expert", "Sunny": "expert"}).experts) == 4
    assert len(read(csv(game), no_outcome=True).experts) == 5


CHANCES = [
    [2026, match, who, chance, won]
    for who, chances in (("plain", (0.6, 0.5, 0.4)), ("rich", (0.8, 0.3, 0.7)))
    for match, chance, won in zip(("A v B", "C v D", "E v F"), chances, (1, 0, 1), strict=True)
]


def test_rows_that_repeat_their_keys_are_a_long_table():
    text = lines_of("season,match,model,chance,won", CHANCES)
    with pytest.raises(Ambiguity, match='one value of "won"'):
        read(text)
    table = read(text, roles={"won": "outcome"})
    assert (table.experts, table.labels[0]) == (("plain", "rich"), "A v B")
    assert table.costs.sum(axis=0) == pytest.approx([1.5, 0.8])
    unnamed = lines_of("Spiel,Wer,Tipp,Ist", [row[1:] for row in CHANCES])
    assert read(unnamed).costs.tolist() == table.costs.tolist()


def test_experts_of_a_long_table_may_have_numbers_for_names():
    rows = [[DAYS[n // 2], (12, 47)[n % 2], 30 + n % 5] for n in range(12)]
    assert read(lines_of("date,expert,loss", rows)).experts == ("12", "47")
    text = lines_of("date,route,minutes", rows)
    with pytest.raises(Ambiguity, match=r"Rounds repeat.*route"):
        read(text)
    assert read(text, roles={"route": "names"}).experts == ("12", "47")
    assert read(text, roles={"route": "expert"}).costs.shape == (12, 2)


def test_repeated_keys_beside_several_columns_are_a_question():
    rows = [[DAYS[n // 2], ("out", "back")[n % 2], 30 + n % 5, 40 - n % 3] for n in range(12)]
    text = lines_of("date,way,Bus,Bike", rows)
    with pytest.raises(Ambiguity, match=r"Rounds repeat.* --long"):
        read(text)
    assert read(text, roles={"way": "label"}).costs.shape == (12, 2)
    assert read(text, long=("date", "way", "Bus")).experts == ("out", "back")
    assert read(text.replace("Bike", "actual")).costs.shape == (12, 1), "each has its own outcome"
    assert read(text.replace("out", "Mon").replace("back", "Tue")).rounds == 12


@pytest.mark.parametrize(
    "header",
    [
        "Date,Actual,Forecasts,\n,,ARIMA,Neural",
        ",Actual,Forecasts,\nDate,MW,ARIMA,Neural",
        "Date,Actual,Forecast,Forecast\nDay,MW,ARIMA,Neural",
        "Load, by model\n\nDate,Actual,Models,\n,MW,ARIMA,Neural",
        ",Measurement,Forecasts,\nDate,Actual,ARIMA,Neural",
        ",Actual,ARIMA,Neural\nDate,MW,MW,MW",
        "Date,Actual,Forecasts,\n,,ARIMA,Neural\n,MW,MW,kW",
        "Source,Observed data\nDate,y,ARIMA,Neural",
    ],
)
def test_a_header_of_several_rows(header):
    assert_is_the_game(read(header + "\n" + csv(GAME).partition("\n")[2]))


def test_names_that_repeat_under_merged_cells_take_both_rows():
    columns = {"d": DAYS, "y": TRUTH, "a": ARIMA, **band(ARIMA, 1, 2), "n": NEURAL}
    body = csv({str(k): v for k, v in (columns | band(NEURAL, 3, 4)).items()}).partition("\n")[2]
    table = read("Date,Actual,ARIMA,,,Neural,,\n,,mid,min,max,mid,min,max\n" + body)
    assert (table.experts, table.errors.tolist()) == (("ARIMA mid", "Neural mid"), ERRORS)


@pytest.mark.parametrize("spelling", ["%d-%b", "%b %d", "%d/%m", "%m/%d", "%d.%m.", "%a %d %B"])
def test_dates_with_no_year_run_on_across_new_year(spelling):
    game = renamed("date", "when", [day.strftime(spelling) for day in DAYS])
    assert_is_the_game(read(csv(game)), "7 days")
    assert_is_the_game(read(csv(game, range(6, -1, -1))), "newest round first")
    assert_is_the_game(read(csv(game, [4, 5, 6, 3, 0, 2, 1]), order="dates"))


def test_years_of_dates_with_no_year():
    days = [date(2022, 3, 1) + timedelta(5 * n) for n in range(200)]
    rows = [[f"{day:%d %b}", n % 7, n % 3] for n, day in enumerate(days)]
    for order in (rows, rows[::-1]):
        assert read(lines_of("date,A,B", order)).labels == tuple(row[0] for row in rows)


def test_dates_that_read_both_ways_are_not_called_months():
    text = "date,A,B\n01/03/2026,5,2\n02/03/2026,3,4\n03/03/2026,1,7\n"
    assert read(text).summary.startswith("3 rounds")


def test_times_are_minutes_unless_they_stand_beside_numbers():
    text = "day,Bus,Bike\nMon,0:31,1:05\nTue,0:48,0:56\nWed,1:02,0:59\n"
    assert read(text.replace("\nTue", "\n\nTue")).costs.tolist() == [[31, 65], [48, 56], [62, 59]]
    assert read("A,B\n1:00:30,0:02:00\n0:10:00,0:03:15\n").costs.tolist() == [[60.5, 2], [10, 3.25]]
    merged = read(text.replace("day,Bus,Bike", "day,Actual,Route\n,,Bike"))
    assert (merged.experts, merged.costs.tolist()) == (("Route",), [[34], [8], [3]])
    assert read("day,left,Bus\nMon,7:30,31\nTue,7:45,28\n").experts == ("Bus",)
    with pytest.raises(Refusal, match=r"Row 3, column B .* as the other times are"):
        read("A,B\n1:00:30,1:02:00\n0:10:00,59:15\n")
    with pytest.raises(Ambiguity, match="keep rising"):
        read("Uhr,A,B\n8:00,0:31,0:25\n9:00,0:28,0:40\n10:00,0:35,0:22\n")


@pytest.mark.parametrize("name", ["outcome", "actual"])
def test_calls_that_are_all_wrong_for_a_long_time(name):
    table = read(f"{name},A,B\n" + "1,0,0\n" * 1000 + "0,0,1\n1,1,0\n")
    assert table.costs.sum(axis=0).tolist() == [1000, 1002]
    assert read(f"{name},A,B\n" + "1,0,0\n" * 1000 + "0,1,0\n1,1,0\n" * 5).rounds == 1010
