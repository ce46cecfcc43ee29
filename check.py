"""Set up .venv if need be, then run every check.

They are Biome, TypeScript, ruff, mypy, import-linter, the build of the manual, and pytest.
Any arguments go to pytest.
"""

import os
import shutil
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
    ["sphinx-build", "--quiet", "--fresh-env", "--fail-on-warning", "--conf-dir", "docs", ".", "site"],
    ["pytest", "--numprocesses=2", "--dist=loadfile", "-rs", *sys.argv[1:]],
]
NPM_STEPS = [["install", "--no-package-lock", "--no-audit", "--no-fund"], ["run", "check"]]


def run(program: str | Path, arguments: list[str]) -> None:
    print(f"$ {Path(program).name}", *arguments, flush=True)
    if status := subprocess.call([program, *arguments], cwd=ROOT):
        sys.exit(status)


if __name__ == "__main__":
    if npm := shutil.which("npm"):
        for arguments in NPM_STEPS:
            run(npm, arguments)
    elif os.environ.get("CI"):
        sys.exit("The JavaScript cannot be checked: there is no npm on PATH.")
    else:
        print("Skipped the JavaScript's lint and types: there is no npm on PATH.", flush=True)
    if not PROGRAMS.exists():
        venv.create(PROGRAMS.parent, with_pip=True)
    for program, *arguments in STEPS:
        run(PROGRAMS / program, arguments)
