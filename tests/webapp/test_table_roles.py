"""One game, saved in the many shapes that tables of forecasts have."""

import math
import random
from datetime import date, timedelta

import numpy as np
import pytest

from game import Refusal
from webapp.lab.reader.reading import Ambiguity, Choices, Reading
from webapp.lab.reader.steps import read_table
from webapp.spreadsheets.table_rounds import TableForm

TRUTH = [52, 47, 61, 58, 44, 50, 66]
ARIMA = [50, 49.5, 55, 60, 47, 51, 60]
NEURAL = [57, 41, 62, 51, 45, 58, 70]
DAYS = [date(2024, 12, 28) + timedelta(days) for days in range(7)]
ERRORS = [[a - y, n - y] for y, a, n in zip(TRUTH, ARIMA, NEURAL, strict=True)]
GAME = {"date": DAYS, "actual": TRUTH, "ARIMA": ARIMA, "Neural": NEURAL}


def csv(columns, rows=None, below=""):
    lines = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    chosen = lines if rows is None else [lines[row] for row in rows]
    return "\n".join([",".join(columns), *chosen, below])


def read(text, **choices):
    return read_table(text.encode(), Reading(Choices(**choices, typed=True)))


def renamed(old, new, cells=None):
    return {
        new if name == old else name: cells if cells and name == old else GAME[name]
        for name in GAME
    }


def assert_is_the_game(table, said=""):
    assert (table.experts, table.errors.tolist()) == (("ARIMA", "Neural"), ERRORS)
    assert said in " ".join([table.summary, *table.notes])


@pytest.mark.parametrize(
    "name",
    [
        "Outcome",
        "ACTUAL",
        "Actuals",
        "observed",
        "Truth",
        "target",
        "y",
        "Y",
        "y_true",
        "yTest",
        "Real price",
        "Actual (MW)",
        "obs",
        "Load (actual)",
        "observed_cases",
        "groundTruth",
        "y (kg)",
        "Actual Total Load [MW]",
        "true_value",
        "obs_flow",
        "Realiz1",
        "Réalisé",
        "Result",
    ],
)
def test_a_truth_is_known_by_its_name(name):
    assert_is_the_game(read(csv(renamed("actual", name))), f'7 days; 2 forecasts of "{name}"')


@pytest.mark.parametrize(
    "name",
    [
        "y_pred",
        "yhat",
        "y_ridge",
        "Real-time",
        "Actual last year",
        "Target model",
        "Model Y",
        "Last week",
        "Day ahead",
        "Error correction",
        "Low scenario",
        "Average",
        "Total",
        "Index",
        "Ideal",
        "Real Estate",
        "Residual LSTM",
        "MAE model",
        "Lower Saxony model",
        "L1",
        "p50",
    ],
)
def test_other_names_are_experts(name):
    game = renamed("ARIMA", name)
    assert read(csv(game)).experts == (name, "Neural")


def test_several_truths_raise_a_question_that_either_option_settles():
    text = csv(GAME | {"Target": [50] * 7})
    with pytest.raises(Ambiguity, match=r'"actual" and "Target" .* --outcome'):
        read(text)
    assert_is_the_game(read(text, roles={"target": "ignored"}))
    assert_is_the_game(read(text, experts=("ARIMA", "Neural"), roles={"actual": "outcome"}))
    assert len(read(text, no_outcome=True).experts) == len(read(text, cells="gains").experts) == 4


@pytest.mark.parametrize(
    ("name", "cells", "said"),
    [
        ("Year", [2024] * 4 + [2025] * 3, "labelled"),
        ("hour", [9, 17, 3, 22, 5, 8, 1], "labelled"),
        ("NumWeek", [52, 52, 1, 1, 1, 1, 1], "labelled"),
        ("day_of_week", [5, 6, 0, 1, 2, 3, 4], "labelled"),
        ("unique_id", [7] * 7, "labelled"),
        ("ID", [93, 12, 55, 71, 18, 40, 2], "labelled"),
        ("fold", [0, 0, 0, 1, 1, 1, 1], "labelled"),
        ("Forecast horizon", [1, 2, 3, 1, 2, 3, 1], "labelled"),
        ("cutoff", ["2024-12-27"] * 7, "labelled"),
        ("target_end_date", DAYS, "labelled"),
        ("dayofweek", [5, 6, 0, 1, 2, 3, 4], "labelled"),
        ("is_holiday", [0, 0, 0, 0, 1, 0, 0], "labelled"),
        ("n_obs", [30, 31, 29, 30, 30, 28, 31], "labelled"),
        ("latitude", [52.5] * 7, "labelled"),
        ("conf.low", [each - 4 for each in ARIMA], "intervals"),
        ("UCL", [each + 4 for each in ARIMA], "intervals"),
        ("L95", [each - 4 for each in ARIMA], "intervals"),
        ("sd", [2, 3, 2, 1, 4, 2, 2], "intervals"),
        ("ARIMA-lo-90", [each - 4 for each in ARIMA], "intervals"),
        ("yhat_upper", [each + 4 for each in ARIMA], "intervals"),
        ("Hi 95", [each + 4 for each in ARIMA], "intervals"),
        ("Neural_q10", [each - 4 for each in NEURAL], "intervals"),
        ("abs_error_ARIMA", [abs(a) for a, _ in ERRORS], "errors"),
        ("Miss", [-a for a, _ in ERRORS], "errors"),
        ("Square", [n * n for _, n in ERRORS], "errors"),
        ("Off by", [f"{n / y:.1%}" for (_, n), y in zip(ERRORS, TRUTH, strict=True)], "errors"),
        ("pct", [f"{100 * n / y:.2f}" for (_, n), y in zip(ERRORS, TRUTH, strict=True)], "errors"),
        ("Retired", [""] * 7, "empty"),
        ("Retired", ["–"] * 7, "empty"),
        ("target", ["weekly cases"] * 7, ""),
        ("weather", ["average", "wet", "dry", "average", "wet", "wet", "dry"], ""),
    ],
)
def test_what_is_no_expert_wherever_it_stands(name, cells, said):
    for place in range(1, 5):
        columns = list(GAME.items())
        table = read(csv(dict([*columns[:place], (name, cells), *columns[place:]])))
        assert_is_the_game(table, said)
        assert f'"{name}"' in " ".join(table.notes)


@pytest.mark.parametrize(
    "ends", ["p10 p90", "q0.05 q0.95", "2.5% 97.5%", "lower_ARIMA upper_ARIMA"]
)
def test_opposite_ends_are_an_interval_unless_they_cross(ends):
    lower, upper = ends.split()
    band = {lower: [each - 3 for each in ARIMA], upper: [each + 9 for each in ARIMA]}
    assert_is_the_game(read(csv(GAME | band)), "intervals")
    assert len(read(csv(GAME | band | {upper: [53] * 7})).experts) == 4


def test_calls_may_be_any_two_words():
    table = read("obs,odds,tree,net\nspam,0.9,Spam,ham\nham,0.2,ham,ham\nspam,0.4,ham,ham\n")
    assert (table.experts, table.costs.tolist()) == (("tree", "net"), [[0, 1], [0, 0], [1, 1]])
    assert {"Calls are written ham/spam, for up and down.", 'Left out as no calls: "odds".'} < {
        *table.notes
    }
    named = read("won,Ann,Bo\nhome,home,away\naway,home,away\n", roles={"won": "outcome"})
    assert named.costs.tolist() == [[0, 1], [1, 0]]


def test_one_value_in_a_long_empty_column_makes_it_an_expert_with_gaps():
    rows = ["1,2,"] * 1000
    rows[777] += "3"
    with pytest.raises(Ambiguity, match="999 of the 1,000 rounds, or 1 of the 3 experts"):
        read("\n".join(["A,B,C", *rows]))


SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", '"%B %d, %Y"', "%Y%m%d"]
SPELLINGS += ["%Y-%m-%dT06:00:00Z", "%d-%b-%y", "%m/%d/%Y 1:00 PM", "%a %d %b %Y", "%Y/%m/%d"]


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", ["Date", "when"])
def test_the_oldest_date_is_played_first(spelling, name):
    game = renamed("date", name, [day.strftime(spelling) for day in DAYS])
    assert_is_the_game(read(csv(game)))
    assert_is_the_game(read(csv(game, range(6, -1, -1))), "newest round first")
    assert read(csv(game, range(6, -1, -1)), order="file").errors.tolist() == ERRORS[::-1]
    shuffled = csv(game, [3, 0, 6, 1, 5, 2, 4])
    with pytest.raises(Ambiguity, match="--order dates"):
        read(shuffled)
    assert_is_the_game(read(shuffled, order="dates"))


@pytest.mark.parametrize(
    "cells",
    [
        ["Sep-22", "Oct-22", "Nov-22", "Dec-22", "Jan-23", "Feb-23", "Mar-23"],
        [f"Q{n % 4 + 1} {2017 + n // 4}" for n in range(7)],
        [f"FY{2014 + n}" for n in range(7)],
        [f"{day.year}年{day.month}月{day.day}日" for day in DAYS],
        [f'"{day:%b %d, %Y (%b)}"' for day in DAYS],
    ],
)
def test_other_spellings_of_time(cells):
    game = renamed("date", "When", cells)
    assert_is_the_game(read(csv(game)))
    assert_is_the_game(read(csv(game, range(6, -1, -1))), "newest round first")


def test_dates_that_cannot_be_read_are_said_to_be_so():
    game = renamed("date", "date", [f"{n} brumaire 1801" for n in range(7, 0, -1)])
    assert_is_the_game(read(csv(game)), "could not be read")


def test_calendar_columns_give_the_order_too():
    parts = {unit: [getattr(day, unit) for day in DAYS] for unit in ("day", "month", "year")}
    game = {name: GAME[name] for name in list(GAME)[1:]} | parts
    assert_is_the_game(read(csv(game, range(6, -1, -1))), "7 days")
    assert_is_the_game(read(csv(renamed("date", "week", [49, 50, 51, 52, 1, 2, 3]))), "7 weeks")


def test_dates_that_start_again_keep_the_files_order():
    assert_is_the_game(read(csv(GAME | {"date": DAYS[:4] + DAYS[:3]})), "start again")


def test_a_date_that_reads_both_ways_is_not_guessed():
    with pytest.raises(Ambiguity, match="--order"):
        read("date,A,B\n01/02/2025,1,2\n02/01/2025,3,5\n")


def long_rows():
    return [
        f"{day},{name},{GAME[name][row]},{TRUTH[row]}"
        for name in ("ARIMA", "Neural")
        for row, day in enumerate(DAYS)
    ]


@pytest.mark.parametrize(
    "header", ["ds,model,yhat,y", "when,who,guess,Actual", "day,model_id,x,y_true"]
)
def test_a_long_table_is_pivoted(header):
    assert_is_the_game(read("\n".join([header, *long_rows()])), "is long")
    assert_is_the_game(read("\n".join([header, *sorted(long_rows())])))
    newest_first = sorted(long_rows(), key=lambda row: row[:10], reverse=True)
    numbered = [f"{number},{row}" for number, row in enumerate(newest_first)]
    assert_is_the_game(read("\n".join(["," + header, *numbered])))


def test_a_long_table_may_hold_its_outcome_and_intervals_as_rows():
    melted = GAME | {"ARIMA-hi-80": [99] * 7}
    rows = [f"{DAYS[i]},{name},{melted[name][i]}" for name in list(melted)[1:] for i in range(7)]
    text = "\n".join(["date,variable,value", *rows])
    assert_is_the_game(read(text), "intervals")
    assert read(text, experts=("neural",)).experts == ("Neural",)


def test_what_a_long_table_leaves_open():
    varied = [f"{row},{number}" for number, row in enumerate(long_rows())]
    text = "\n".join(["date,model,first,actual,second", *varied])
    with pytest.raises(Ambiguity, match=r'"first" and "second" .* --long'):
        read(text)
    assert_is_the_game(read(text, long=("date", "model", "first")))
    header, rows = "date,model,forecast,actual", long_rows()
    with pytest.raises(Ambiguity, match=r'Rows 2 and 16 both give "ARIMA"'):
        read("\n".join([header, *rows, rows[0]]))
    with pytest.raises(Ambiguity, match="another outcome"):
        read("\n".join([header, *rows[:-1], rows[-1] + "0"]))
    with pytest.raises(Ambiguity, match=r'"Neural" has no value.* --missing'):
        read("\n".join([header, *rows[:-1]]))


@pytest.mark.parametrize("seed", range(10))
def test_any_long_table_of_costs_equals_its_wide_one(seed):
    chance = random.Random(seed)
    rounds, routes = chance.randint(3, 300), [f"via {n}" for n in range(chance.randint(2, 9))]
    cells = {(t, route): chance.randint(10, 60) for t in range(1, rounds) for route in routes}
    rows = [f"{route},{t},{cost}" for (t, route), cost in cells.items()]
    table = read(
        "\n".join(["route,round,time", *(sorted(rows, key=lambda r: r[4]) if seed % 2 else rows)])
    )
    assert table.costs.tolist() == [[cells[t, each] for each in routes] for t in range(1, rounds)]


def test_one_experts_table_with_a_column_of_words_is_not_long():
    rows = [
        f"{DAYS[0] + timedelta(n):%m/%d/%Y},{'wet' if n % 3 else 'dry'},{n % 7}" for n in range(500)
    ]
    assert read("\n".join(["date,weather,Bus", *rows])).experts == ("Bus",)


@pytest.mark.parametrize(
    "below",
    [
        "Total,378,372.5,384",
        "GRAND TOTAL,,,",
        "Average,54,53.2,54.9\nSum,378,372.5,384",
        "2025 total,1,2,3",
        "MAE,,3.2,4.6",
        "Highest,66,60,70\nLowest,44,47,41",
        "Q1,378,372.5,384",
        ",378,372.5,384",
        ",54,53.21,54.86",
        "合計,378,372.5,384",
        "Source: our own records",
    ],
)
def test_rows_that_are_no_rounds(below):
    assert_is_the_game(read(csv(GAME, below=below)), "Left out")


def test_a_row_of_units_is_part_of_the_header():
    assert_is_the_game(read(csv(GAME).replace("\n", "\n,MW,MW,MW\n", 1)), "row 1 and row 2")


def test_quarters_are_subtotals_only_among_smaller_units():
    assert read("month,A\nJan,1\nFeb,5\nMar,2\nQ1,8\nApr,3\n").rounds == 4
    assert read("item,A\n" + "".join(f"Q{n},{n % 3}\n" for n in range(1, 12))).rounds == 11


def test_totals_in_other_places_and_rounds_that_only_look_like_them():
    assert read("A,B\n5,2\n3,4\n1,7\n9,13\n").rounds == 3
    assert read("A,B\n5,2\n3,4\n1,7\n9,13\n", totals="play").rounds == 4
    assert read("A,B,Total\n5,2,7\n3,4,7\n").experts == ("A", "B")
    assert read("day,A,B\nMon,1,2\nTue,3,1\nSubtotal,4,3\nWed,2,2\n").labels == (
        "Mon",
        "Tue",
        "Wed",
    )
    assert read("film,A,B\nUp,1,2\nTotal Recall,3,1\nMean Girls,5,9\n").rounds == 3
    assert_is_the_game(read(csv({"type": ["median"] * 7} | GAME)))
    assert read(csv(GAME, below="2025-01-04,378,372.5,384")).rounds == 7


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (" $ (1,200.50)", -1200.5),
        ("($1,200.50)", -1200.5),
        (" $ -   ", 0),
        ("₹1,23,456.5", 123456.5),
        ("12.5 ₽", 12.5),
        ("R$ 12.5", 12.5),
        ("CHF 1'200.5", 1200.5),
        ("-₩300", -300),
        ("12.5 zł", 12.5),
        ("12.5-", -12.5),
    ],
)
def test_money(cell, value):
    assert read(f'A,B\n"{cell}",2\n0.5,3\n').costs[0, 0] == value


def test_letter_case_tells_names_apart():
    assert read("A,a\n1,2\n4,3\n").experts == ("A", "a")
    assert read("A,a\n1,2\n4,3\n", experts=("a",)).costs.tolist() == [[2], [3]]


def test_empty_cells_are_a_choice():
    text = csv(GAME | {"Late": ["", "NA", *NEURAL[2:]]})
    with pytest.raises(
        Ambiguity, match=r"Row 2, column E .* 2 of the 7 rounds, or 1 of the 3 experts"
    ):
        read(text)
    assert_is_the_game(read(text, missing="experts"), 'for gaps: "Late"')
    assert read(text, missing="rounds").costs.shape == (5, 3)
    assert_is_the_game(read(csv(GAME, below="2025-01-04,,3,4"), missing="experts"), "row 9")


def daily(**columns):
    days = [DAYS[0] + timedelta(n) for n in range(250)]
    return csv({"date": days} | {name: cells.round(2) for name, cells in columns.items()})


@pytest.mark.parametrize("seed", range(10))
def test_a_market_is_not_played_as_costs_unasked(seed):
    a, b, c = np.random.default_rng(seed).normal(size=(3, 250))
    walks = {"A": 90 * np.exp(a.cumsum() / 50), "B": 20 * np.exp(b.cumsum() / 50)}
    for kind, text in {"prices": daily(**walks), "returns": daily(A=a, B=b, C=c)}.items():
        with pytest.raises(Ambiguity, match=f"move as {kind} do .* --cells"):
            read(text)
        assert read(text, cells="costs").rounds == 250
    with pytest.raises(Ambiguity, match=r'"Target".* no other column comes near'):
        read(daily(Target=900 + c, **walks))
    seasons = 30 + 9 * np.sin(np.arange(250) / 20)
    for costs in ({"A": 30 + a, "B": 25 + b}, {"A": seasons, "B": 70 - seasons + b}):
        assert read(daily(**costs)).form is TableForm.COSTS


def test_one_shares_quotes():
    text = "Date,Open,High,Low,Close,Volume\n2025-01-02,5,7,4,6,900\n2025-01-03,6,9,5,8,700\n"
    with pytest.raises(Ambiguity, match=r'"Close" suggests .* --cells'):
        read(text)
    assert read(text, cells="prices").experts == ("Open", "High", "Low", "Close")


def test_teams_that_meet_are_no_long_table():
    rows = [f"{DAYS[n // 3]},{'ABC'[n % 3]},{'BCA'[n % 3]},0.{n},0.5,{n % 2}" for n in range(9)]
    assert read("\n".join(["date,team1,team2,Elo,Coin,result", *rows])).experts == ("Elo", "Coin")


def test_gains_and_prices():
    text = "date,Target,Costco\n2025-01-03,110,45\n2025-01-02,100,50\n"
    assert read(text, cells="gains").costs.tolist() == [[-100, -50], [-110, -45]]
    prices = read(text, cells="prices")
    assert (prices.form, prices.labels) == (TableForm.COSTS, ("2025-01-03",))
    assert "Target did best, with +10.0%" in prices.summary
    assert prices.costs[0] == pytest.approx([-100 * math.log(1.1), -100 * math.log(0.9)])


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("Load,forecast A,forecast B\n5,6,7\n9,8,4\n", {}, "--outcome NAME or --no-outcome"),
        ("Acme return,Bolt return\n5,6\n9,8\n", {}, "higher is better"),
        ("day,symbol,price\n1,A,5\n1,B,6\n2,A,9\n2,B,8\n", {}, "higher is better"),
        ("Charge,Prévision\n5,6\n9,8\n", {}, "suggests forecasts"),
        ("A,B\n5,\n,6\n", {}, "Every round and every expert .* --ignore"),
        ("A,B\n5,n/e\nND,6\n7,8\n", {}, r"2 of the 3 rounds\. Settle it with --missing rounds\."),
        ("A,B\n5,6\n", {"sheet": "Data"}, "Only an xlsx"),
        ("day,Sales,ARIMA,Naive\n1,5,6,7\n2,9,8,4\n", {}, '"Sales" suggests forecasts'),
        ("Model,Jan,Feb,Mar\nActual,5,6,7\nAnn,9,8,4\n", {}, "swap the file’s rows"),
        ("X,Y,Z\n5,6,7\n9,8,4\n", {}, "--no-outcome"),
        ("A,B,outcome\n0.2,0.4,rain\n0.5,0.1,dry\n", {}, "column C .* no numbers or calls"),
        ("A,B,Actual\n2,4,\n5,1,\n", {}, "column C .* no numbers or calls"),
        ("A,B\n5,6\n0,8\n", {"cells": "prices"}, "Row 3, column A .* not above 0"),
        ("A,B\n5,6\n", {"cells": "prices"}, "two rows"),
        ("A,B\n5,6\n", {"cells": "calls"}, "need an outcome"),
        ("A,B\n5,6\n", {"cells": "costs", "roles": {"A": "outcome"}}, "have no outcome"),
        ("A,B\n5,6\n", {"roles": {"C": "outcome"}}, 'No column is named "C"'),
        ("A,B\n5,6\n", {"order": "dates"}, "No label is a date"),
        ("A,B\n5,\n,6\n", {"missing": "rounds"}, "Every row"),
        ("A,B\n5,\n,6\n", {"missing": "experts"}, "every expert has a gap"),
        ("A,B\n5,6\n", {"header": 2}, "cannot be the header"),
        ("A,B\n5,6\n", {"encoding": "klingon"}, "klingon"),
    ],
)
def test_what_stays_open_is_named(text, choices, message):
    with pytest.raises(Refusal, match=message):
        read(text, **choices)
