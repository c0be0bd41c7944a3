"""Plays the toy kind everywhere. test_new_kind.py runs these in a copy that has it."""

import re
from dataclasses import replace

from tests.classroom import in_background, rows_of
from tests.homework import Homework
from tests.support import HTMX, shown, words
from webapp.courses.homework import tasks
from webapp.courses.homework.parts import Challenge, Task, varied
from webapp.rooms import bots
from webapp.study.story import chapters
from webapp.study.story.chapter import Reveal, RevealPage
from webapp.study.story.chapter_games import LevelPlay
from webapp.study.story.chapters import CHAPTERS


def fool_it(player, game):
    assert 'name="extra"' in player.get(game, headers=HTMX).text
    assert "under one cup" in player.move(game, 1, extra=7).text
    assert "It lifted Cup 1 and found nothing" in player.move(game, 1, extra=2).text
    page = player.move(game, 2, extra=1).text
    assert "You forced a regret of 1" in page and "the best cup, Cup 2, cost 1" in page
    return page


def test_free_play_replay_and_export(visitor):
    assert "Three cups" in visitor.get("/").text and "Cups" in visitor.get("/levels/cups").text
    page = fool_it(visitor, visitor.start("cups"))
    for link in re.findall(r'href="(/replays/[^"]+)"', page):
        assert visitor.get(link).status_code == 200
    replay = re.search(r'href="(/replays/[\w-]+)"', page)[1]
    assert shown(visitor.get(f"{replay}?round=1").text, "cups") == "Cup 1, Cup 2, Cup 3"
    assert [row["cost: Cup 3"] for row in rows_of(visitor.get(f"{replay}/rounds.csv"))] == [
        "0.0",
        "1.0",
    ]
    assert "Regret forced: 1" in visitor.get("/games").text


def test_a_chapter(visitor, monkeypatch):
    def reveal(played):
        return Reveal((RevealPage(f"It missed {played.game.cost:g} times", ()),), "", 0)

    CHAPTERS["cups"] = replace(
        CHAPTERS["regret"], slug="cups", exercise=LevelPlay("cups", "Go."), reveal=reveal
    )
    story = chapters.STORIES[0]._replace(chapters=(CHAPTERS["cups"],))
    monkeypatch.setattr(chapters, "STORIES", (*chapters.STORIES, story))
    page = visitor.get(visitor.post("/learn/cups").location).text
    fool_it(visitor, re.search(r'action="(/games/[^/]+)/moves"', page)[1])
    assert (
        "It missed 2 times" in visitor.get(visitor.post("/learn/cups/bet", option=0).location).text
    )


def test_a_room(app, teacher):
    teacher.begin("selfpaced", level="cups")
    (student,) = teacher.admit()
    fool_it(student, student.own_game())
    teacher.do("bots", count=1)
    while in_background(app, bots.play_a_little, teacher.code):
        pass
    assert "2 of 2 have finished" in words(teacher.projector)
    teacher.do("replay")
    assert 'id="cups"' in teacher.projector
    teacher.begin("jury", level="cups")
    student.pick(2), teacher.press()
    assert "Cup 3. It lifted Cup 1 and found nothing" in words(student.screen)
    assert teacher.export("summary")[0]["score"] == "1.0" and len(teacher.export()) == 6


def test_a_homework(teacher):
    part = Challenge("cups", "Cups", varied("cups"), lambda _: 1, "Hide it.", "{target}")
    task = Task("cups", "imp", "Cups", "Hide the coin.", (part,), "How?", "Move it.")
    tasks.TASKS["cups"], tasks.PARTS["cups"] = task, part
    homework = Homework(teacher, task="cups")
    ada = homework.admit("Ada")
    assert "Target reached" in fool_it(ada, ada.open("cups"))
    assert float(homework.gradebook()["Ada"]["points"]) == 1
