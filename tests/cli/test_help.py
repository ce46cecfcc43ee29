import re

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from goalmouth.cli import app

COMMANDS = get_command(app).commands


def help_of(*command):
    return CliRunner().invoke(app, [*command, "--help"], env={"COLUMNS": "80"}).stdout


def section(text, heading):
    return re.search(rf"^{heading}.*:\n((?: .*\n)+)", text, re.MULTILINE)[1]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_lists_every_flag_in_80_columns_without_python_types(name):
    text = help_of(name)
    flags = {flag for each in COMMANDS[name].params for flag in (*each.opts, *each.secondary_opts)}
    assert {flag for flag in flags if flag.startswith("-")} <= set(re.findall(r"-[\w-]+", text))
    assert max(map(len, text.splitlines())) <= 80
    assert re.findall(r"<\w|\bNone\b|\bstr\b|[^\n -~]", text) == []


def test_every_command_has_one_whole_line_under_a_heading():
    text = help_of()
    assert sorted(re.findall(r"^  (\w[\w-]+)  +[A-Z].*\w\.$", text, re.MULTILINE)) == sorted(COMMANDS)
    assert "  finishing " in section(text, "Players, matches and seasons")


@pytest.mark.parametrize("name", ["train", "compare"])
def test_options_are_grouped(name):
    text = help_of(name)
    for heading, flag in {
        "Filters": "--team",
        "Reading": "--pitch",
        "Output": "-o,",
        "Options for": "--bin",
    }.items():
        assert f"  {flag} " in section(text, heading)
