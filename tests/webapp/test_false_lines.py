"""A formula may be false in one line of a proof and true in another, so it needs its words."""

from tests.support import words
from webapp.exercises.catalogue import built_in


def test_the_projector_shows_each_false_or_true_line_with_its_words(teacher):
    slug = "break-weighted-majority"
    teacher.begin("exercise", exercise=slug)
    teacher.press(), teacher.press()
    false = words(teacher.projector)
    teacher.press()
    true = words(teacher.projector)
    for line in built_in()[slug].puzzle.lines:
        assert line.says.split(",")[0].split("log")[0] in (false if line.false else true)
