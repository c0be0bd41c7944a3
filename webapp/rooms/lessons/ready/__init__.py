"""The ready lessons. Each is a choice of the steps in steps.toml, so a step is written once."""

import tomllib
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
READY = tomllib.loads((HERE / "lessons.toml").read_text(encoding="utf-8"))
EVERY_STEP = (HERE / "steps.toml").read_text(encoding="utf-8")  # itself in a lesson's format


@cache
def ready_text(name: str) -> str:
    """A ready lesson as a file that stands by itself."""
    steps = {tomllib.loads(each)["title"]: each for each in EVERY_STEP.split("\n[[step]]")[1:]}
    chosen = (steps[title] for title in READY[name]["steps"])
    return "\n[[step]]".join([f'title = "{READY[name]["title"]}"\n', *chosen])
