"""The ready lessons. Each is a choice of the steps in steps.toml, so a step is written once."""

import re
import tomllib
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
READY = tomllib.loads((HERE / "lessons.toml").read_text(encoding="utf-8"))
STEPS = (HERE / "steps.toml").read_text(encoding="utf-8")
LESSONS_LINE = re.compile("\nlessons = .*")  # which is no part of a lesson's format
EVERY_STEP = LESSONS_LINE.sub("", STEPS)


@cache
def ready_text(name: str) -> str:
    """A ready lesson as a file that stands by itself."""
    steps = STEPS.split("\n[[step]]")[1:]
    chosen = (each for each in steps if name in tomllib.loads(each).get("lessons", "").split())
    return LESSONS_LINE.sub("", "\n[[step]]".join([f'title = "{READY[name]["title"]}"\n', *chosen]))
