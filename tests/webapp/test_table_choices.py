"""Correcting how a table was read, and what the lab then says of it."""

import html
import io
import re

import pytest
import sqlalchemy as sa

from tests.lab import numbers, settled
from tests.support import Visitor, rows_in, words
from webapp.drawing.words import shortened
from webapp.lab import every_round
from webapp.storage import schema

LOAD = """date,Actual,Ann,Bo,secret
2025-01-01,10,13,9,x7
2025-01-02,20,19,24,y8
2025-01-03,30,30,27,z9
"""


def sent(visitor, text, **fields):
    data = text if isinstance(text, bytes) else text.encode()
    return visitor.post("/lab/tables", file=(io.BytesIO(data), "t.csv"), **fields).location


def chosen(visitor, table, page=None, then="show", turn=(), **labels):
    """Sends the form as a browser would, with these options picked by the start of their text."""
    page = page or visitor.get(table).text
    form = page.partition('id="reading"')[2].partition("</form>")[0]
    inputs = re.findall(r'name="(shown|sheet_shown)" value="([^"]*)', form)
    fields = {name: html.unescape(value) for name, value in inputs}
    ticked = set(map(int, re.findall(r'aria-label="Use row (\d+)" checked', form)))
    fields |= {"keep": sorted(ticked ^ set(turn)), "strike": labels.pop("strike", "")}
    for name, options in re.findall(r'<select name="([^"]+)"[^>]*>(.*?)</select>', form, re.S):
        wanted = labels.pop(name.removeprefix("role:column "), None)
        found = re.findall(r'value="([^"]*)"( selected)?>([^<]*)', options)
        for value, selected, text in found:
            if text.startswith(wanted) if wanted else selected:
                fields.setdefault(name, value)
        assert name in fields or not wanted
        fields.setdefault(name, found[0][0])
    assert not labels
    return visitor.post(table, then=then, **fields)


def source(table):
    return f"source=table:{table.rpartition('/')[2]}"


def test_one_click_accepts_and_a_later_change_keeps_the_link(app, visitor):
    table = sent(visitor, LOAD)
    assert '3 days; 2 forecasts of "Actual"; a round costs' in words(visitor.get(table).text)
    assert chosen(visitor, table, then="run").location == f"/lab?{source(table)}"
    result = words(settled(visitor, source(table)).text)
    assert re.search(r"cost of 4\b\D+never behind\D+Bo in round 2", result)
    assert "Bo 8 2.67 2.94" in result and "better than the blend, with 4." in result
    swept = words(settled(visitor, source(table) + "&view=sweep").text)
    blend = re.search(r"has a total error of (\S+)\. That", result)[1]
    assert f"{blend} with your ε" in swept
    assert "Plain average of all 4 1.33 1.35" in result and 'Left out as text: "secret"' in result

    assert chosen(visitor, table, cells="Gains").location == table
    result = words(settled(visitor, source(table)).text)
    assert "Ann was the best expert, with a cost of −62" in result and "blend" not in result
    chosen(visitor, table, then="propose")
    assert "with a cost of 4" in settled(visitor, source(table)).text
    with app.extensions["store"].read() as db:
        rows = sa.select(schema.tables.c.token).filter_by(link=table.rpartition("/")[2])
        assert rows_in(db, schema.pieces, token=db.scalars(rows).one()) == 2


def test_a_change_that_gives_no_table_loses_nothing(visitor):
    table = sent(visitor, LOAD)
    refused = chosen(visitor, table, E="Expert", order="Oldest")
    assert (refused.status_code, 'holds "x7"' in words(refused.text)) == (422, True)
    assert settled(visitor, source(table)).status_code == 200
    chosen(visitor, table, refused.text, E="Label")
    assert "in the order of their dates" in visitor.get(table).text


def test_only_the_sender_sees_the_file_or_changes_its_reading(app, visitor):
    table, other = sent(visitor, LOAD), Visitor(app)
    assert ["x7" in words(each.get(table).text) for each in (visitor, other)] == [True, False]
    assert chosen(other, table, visitor.get(table).text, cells="Gains").status_code == 403


def test_questions_are_answered_one_after_another(app, visitor):
    text = "день;Actual;Target;Метро;Такси\n1;5;9;4;\n2;6;9;8;7\n3;7;9;9;3\n"
    table = sent(visitor, text.encode("cp1251"))
    assert "Which one is it?" in visitor.get(table).text
    assert "Waiting for your answer" in visitor.get("/lab/tables").text
    for answer in (settled(visitor, source(table)), visitor.post(f"{table}/play", rounds=1)):
        assert (answer.status_code, "no rounds until" in answer.text) == (422, True)
    assert "no rounds until" in Visitor(app).get(table).text
    asked = chosen(visitor, table, A="Label", C="Left out", encoding="день (Cyrillic")
    assert '"Такси") has no value' in words(asked.text)
    chosen(visitor, table, asked.text, missing="Leave out those rounds")
    assert "2 rounds; 2 forecasts" in (page := visitor.get(table).text) and "is Метро" in page


def test_a_column_that_spoils_a_file_can_be_left_out(visitor):
    text = "Bus,Bike,Car\n31,25,9\n28,26,broken\n30,24,8\n"
    assert "leave one out" in visitor.post("/lab/tables", text=text).text
    chosen(visitor, table := sent(visitor, text, anyway=1), C="Left out")
    assert "3 rounds; 2 experts" in visitor.get(table).text


def test_a_long_tables_experts_have_roles_too(visitor):
    rows = [
        f"{day},{name},{day * len(name) % 5}" for day in (1, 2, 3) for name in ("Al", "Bea", "C")
    ]
    table = sent(visitor, "\n".join(["day,model,value", *rows]))
    chosen(visitor, table, **{"role:Bea": "Outcome"})
    assert '2 forecasts of "Bea"' in words(visitor.get(table).text)
    assert chosen(visitor, table, B="Left out").location == table


def test_a_table_without_its_file_keeps_its_results(app, visitor):
    table = sent(visitor, LOAD)
    app.extensions["store"].write(
        lambda db: db.execute(sa.text("UPDATE tables SET reading = NULL")).close()
    )
    assert "stored without its file" in visitor.get(table).text
    assert visitor.post(table, then="run").status_code == 422


def test_a_reading_that_was_stored_without_its_rows_can_be_corrected(app, visitor):
    table = sent(visitor, LOAD)
    older = sa.text("""UPDATE tables SET reading = replace(reading, '"rows":{', '"unknown":{')""")
    app.extensions["store"].write(lambda db: db.execute(older).close())
    assert "Use row 2" not in visitor.get(table).text
    chosen(visitor, table, strike="3")
    assert "as you chose: row 3" in visitor.get(table).text


def test_a_download_has_every_round(visitor, monkeypatch):
    rows = [f"=r{t},{t % 7},{t % 5},{t % 11}" for t in range(5000)]
    query = source(sent(visitor, "\n".join(["name,y,A,B", *rows]))) + "&learner=fixed-share"
    found = numbers(visitor, query)
    assert (len(found), found[-1]["label"], found[-1]["outcome"]) == (5000, "'=r4999", "1")
    for t in (0, 17, 4999):
        odds = [float(found[t][f"fixed-share: odds on {name}"]) for name in "AB"]
        blend = odds[0] * (t % 5) + odds[1] * (t % 11)
        assert float(found[t]["fixed-share: blend"]) == pytest.approx(blend)
    assert float(found[-1]["best sequence: cost"]) <= float(found[-1]["best expert: cost"])
    with pytest.raises(every_round.Refusal, match="fewer learners"):
        every_round.require_size(10**6, 10, 2)


@pytest.mark.parametrize(
    ("scale", "wild", "said"),
    [
        (1, 99999, "An extreme cost stretches the scale: B has 99,999 in round 8"),
        (1e-12, 9, "between 1e−12"),
    ],
)
def test_a_squashed_scale_is_explained_beside_adahedge(visitor, scale, wild, said):
    rows = [
        f"{scale * (1 + t % 3):g},{scale * (wild if t == 7 else 4 + t % 5):g}" for t in range(30)
    ]
    query = (
        source(sent(visitor, "\n".join(["A,B", *rows]))) + "&learner=randomized-weighted-majority"
    )
    page = words(settled(visitor, query).text)
    assert said in page and f"with a cost of {60 * scale:g}".replace("-", "−") in page
    assert "adahedge: regret" in numbers(visitor, query)[0]


@pytest.mark.parametrize("length", [13, 20, 26])
def test_long_names_stay_apart(length):
    stem = "Gradient boosted trees with weather, "
    names = [f"{stem}depth {depth}, rate {rate}" for depth in (3, 30) for rate in (0.1, 0.01)]
    short = shortened([*names, f"{stem}north", "Bus"], length)
    assert len(set(short.values())) == 6 and max(map(len, short.values())) <= length
    assert (short["Bus"], short[f"{stem}north"][-5:]) == ("Bus", "north")


def test_any_row_is_struck_out_or_restored(visitor):
    rows = [f"{day},{20 + day % 7},{21 + day % 5}" for day in range(1, 41)]
    table = sent(visitor, "\n".join(["day,Bus,Bike", *rows, "2024,920,920"]))
    assert "40 days" in visitor.get(table).text
    chosen(visitor, table, turn=[2, 42], strike="20-29")
    assert "30 days" in (page := visitor.get(table).text) and "totals" not in page
    chosen(visitor, table, turn=[25, 42])
    assert "you chose: rows 2, 20, 21, 22, 23 and 6 more" in visitor.get(table).text


def test_a_row_that_spoils_a_file_is_shown_and_can_be_struck_out(visitor):
    for fault in ("7,soon", "7,1,200"):
        rows = [fault if day == 70 else f"{20 + day % 7},{day % 5}" for day in range(99)]
        table = sent(visitor, "\n".join(["Bus,Bike", *rows]), anyway=1)
        assert 'aria-label="Use row 72" checked' in visitor.get(table).text
        assert (answer := chosen(visitor, table, turn=[72])).location, words(answer.text)
        assert "98 rounds; 2 experts" in visitor.get(table).text


def test_a_column_in_doubt_can_be_confirmed_as_an_expert(visitor):
    chosen(visitor, table := sent(visitor, "A,B\n1,30\n2,25\n3,41\n4,28\n"), A="Expert")
    assert "4 rounds; 2 experts" in visitor.get(table).text
