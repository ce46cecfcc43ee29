"""Set up .venv if need be, then run every check: ruff, mypy, import-linter and pytest.

Any arguments go to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")

STEPS = [
    ["pip", "install", "--quiet", "--editable", ".[test]"],
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", "--numprocesses=2", "--dist=loadfile", "-rs", *sys.argv[1:]],
]

if __name__ == "__main__":
    if not PROGRAMS.exists():
        venv.create(PROGRAMS.parent, with_pip=True)
    for program, *arguments in STEPS:
        print(f"$ {program}", *arguments, flush=True)
        if status := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT):
            sys.exit(status)
