"""Installs a checkout into its own .venv. It needs nothing but Python itself."""

import os
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PROJECT = CHECKOUT / "pyproject.toml"
ENVIRONMENT = CHECKOUT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str = "") -> None:
    """Install the project and an optional extra, unless pyproject.toml is as it was last time."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip can check
        sys.exit("Regret Arena needs Python 3.11 or newer.")
    stamp = ENVIRONMENT / f"installed-{extra or 'game'}"
    if stamp.exists() and stamp.read_bytes() == PROJECT.read_bytes() and PYTHON.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This happens once, and takes a minute.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    wanted = f".[{extra}]" if extra else "."
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", wanted]
    if subprocess.call(command, cwd=CHECKOUT):
        sys.exit("The installation failed; pip gives the reason above.")
    stamp.write_bytes(PROJECT.read_bytes())


def become(*arguments: str) -> None:
    """Replace this process with the environment's Python, run with these arguments."""
    command = [str(PYTHON), *arguments]
    if os.name == "nt":  # Windows has no true exec: the shell would get its prompt back
        try:
            sys.exit(subprocess.call(command))
        except KeyboardInterrupt:
            sys.exit(0)
    os.execv(PYTHON, command)
