"""`python -m tests` installs what the tests need, a browser included, and runs them."""

import os
import shutil
import subprocess
import sys

from webapp import bootstrap


def install_browser():
    if shutil.which("chromium"):
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.call(["apt-get", "update", "-qq"])
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for package in ("chromium", "chromium-headless-shell"):  # not every system has the second
            subprocess.call(["apt-get", "install", "-y", "-qq", package], env=quiet)
    if not shutil.which("chromium"):
        subprocess.check_call([bootstrap.PYTHON, "-m", "playwright", "install", "chromium"])


if __name__ == "__main__":
    bootstrap.install("test")
    install_browser()
    # Browser tests spend much of their time waiting, so one more process than cores is quicker.
    processes = f"--numprocesses={(os.cpu_count() or 1) + 1}"
    bootstrap.become("-m", "pytest", *(sys.argv[1:] or ["-q", processes, "--dist=worksteal"]))
