"""A lesson: a text file of steps that a room goes through on one key."""

from webapp.rooms.activities import KINDS
from webapp.rooms.lessons.answer import Answer
from webapp.rooms.lessons.proof import ProofShow
from webapp.rooms.lessons.slide import Slide

KINDS.update({each.kind: each for each in (Slide, ProofShow, Answer)})
