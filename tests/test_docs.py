"""The manual's code and commands run, and it lists all that is public. The site's build checks its links."""

import doctest
import importlib
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import goalmouth as gm
from goalmouth.cli import app
from goalmouth.plots.layout import offscreen

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "src").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


def code_of(page, language="python"):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if code_of(page)], ids=lambda page: page.name)
def test_the_code_runs(page, request, tmp_path, monkeypatch):
    blocks = code_of(page)
    if any("statsbomb:" in block or "competitions(" in block for block in blocks):
        request.getfixturevalue("mirror")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "manual"}
    for block in blocks:
        exec(compile(block, page.name, "exec"), namespace)


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_docstring_examples_give_what_they_show(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner, failures = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS), []
    # An example gets none of its module's names, so it must work as a user would paste it.
    with offscreen():
        for example in doctest.DocTestFinder().find(importlib.import_module(module), globs={}):
            runner.run(example, out=failures.append)
    assert not failures, "".join(failures)
    assert runner.tries


@pytest.mark.usefixtures("mirror")
@pytest.mark.parametrize("guide", ["tutorial.md", "analyst.md", "blogger.md"])
def test_the_commands_of_a_guide_run(guide, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = "".join(code_of(ROOT / "docs" / guide, "sh")).replace("\\\n", "").splitlines()
    assert lines
    for program, *arguments in map(shlex.split, lines):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert (program, result.exit_code) == ("goalmouth", 0), result.stderr
        assert Path(arguments[arguments.index("-o") + 1]).exists() if "-o" in arguments else result.stdout


def test_every_command_and_public_name_is_listed():
    listed = set(re.findall(r"`([\w-]+)`", (ROOT / "docs" / "api.md").read_text(encoding="utf-8")))
    assert {*gm.__all__, *(command.name for command in app.registered_commands)} - listed == set()


def test_the_changelog_has_this_version():
    assert f"\n## {gm.__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
