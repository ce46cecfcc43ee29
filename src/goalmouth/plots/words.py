"""The words, numbers and dates of a chart, in the language of its theme.

``languages/en.toml`` lists every word. Outside a chart, the language is English.
"""

import datetime
import difflib
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any

from goalmouth.data.names import fold
from goalmouth.errors import OptionError

_FOLDER = Path(__file__).with_name("languages")
# `{team}`, or `{shots:shot|shots}` for a count followed by its singular or plural.
_FIELD = re.compile(r"\{(\w+)(?::([^{}|]*)\|([^{}|]*))?\}")
# These name the data and the model, so they can be translated but not removed.
_CREDIT = "credit."


@dataclass(frozen=True)
class Language:
    """Every word by its key, and the replacements for names in the data by their folded spelling."""

    words: Mapping[str, str]
    names: Mapping[str, str]

    def say(self, key: str, /, **values: object) -> str:
        def fill(field: re.Match[str]) -> str:
            value = values[field[1]]
            text = self.number(value, 0 if isinstance(value, Integral) else 2) if _is_number(value) else value
            return str(text) if field[2] is None else f"{text} {field[2 if value == 1 else 3]}"

        return _FIELD.sub(fill, self.words[key])

    def number(self, value: Any, decimals: int | None = None) -> str:
        return self.punctuate(f"{value:,g}" if decimals is None else f"{value:z,.{decimals}f}")

    def percent(self, share: float, decimals: int | None = 0) -> str:
        return self.say("format.percent", number=self.number(share * 100, decimals))

    def punctuate(self, digits: str) -> str:
        """A number written in English, with this language's decimal mark and thousands separator."""
        marks = {".": self.words["format.decimal"], ",": self.words["format.thousands"]}
        return digits.translate(str.maketrans(marks))


_current: ContextVar[Language | None] = ContextVar("language", default=None)


def language() -> Language:
    return _current.get() or Language(shipped("en"), {})


@contextmanager
def speaking(words: Mapping[str, str], names: Mapping[str, str]) -> Iterator[None]:
    token = _current.set(Language(words, {fold(old): new for old, new in names.items()}))
    try:
        yield
    finally:
        _current.reset(token)


def say(key: str, /, **values: object) -> str:
    """The word with its fields filled. A float gets two decimals; pass `number`'s text for any other."""
    return language().say(key, **values)


def number(value: float, decimals: int | None = None) -> str:
    """The number with so many decimals, or with as many as it needs."""
    return language().number(value, decimals)


def date(day: datetime.date, key: str = "format.date") -> str:
    month = _months(say("format.months"))[day.month - 1]
    return say(key, day=day.day, month=month, month_number=day.month, year=str(day.year))


def name(text: str) -> str:
    """A name from the data, or what the theme calls it."""
    names = language().names
    return names.get(fold(text), text) if names else text


def term(value: str, section: str = "term") -> str:
    """A column's name or one of its categories, such as ``right_foot``, in words."""
    key = f"{section}.{value}"
    return say(key) if key in language().words else name(value.replace("_", " "))


def language_file(code: str) -> Path:
    """The theme file that holds all the words of a shipped language."""
    files = {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}
    if code.lower() not in files:
        raise OptionError(
            f"There are no words for the language '{code}'. Choose from {', '.join(files)}, or translate "
            "the file that `goalmouth words` writes and use it as the theme."
        )
    return files[code.lower()]


@cache
def shipped(code: str) -> dict[str, str]:
    return flattened(tomllib.loads(language_file(code).read_text(encoding="utf-8"))["words"])


def flattened(words: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one, with keys such as ``timeline.subtitle``."""
    flat: dict[str, Any] = {}
    for key, value in words.items():
        flat |= (
            flattened(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
        )
    return flat


def check_word(key: str, text: object) -> None:
    """Refuse a replacement that no chart would use, could not be filled in, or would remove the credit."""
    english = shipped("en")
    if key not in english:
        alike = [each for each in english if key == english[each]]
        alike += [each for each in english if key == each.partition(".")[2]]
        near = alike or difflib.get_close_matches(key, english, 1)
        hint = f" Did you mean '{near[0]}'?" if near else ""
        raise OptionError(f"No chart has a word with the key '{key}'.{hint} `goalmouth words` lists them.")
    if not isinstance(text, str):
        raise OptionError(f"The word '{key}' must be text, not {text!r}.")
    allowed, used = ({field[1] for field in _FIELD.finditer(each)} for each in (english[key], text))
    if key.startswith("format.date"):
        allowed |= {"month_number"}
    if used - allowed or re.search("[{}]", _FIELD.sub("", text)):
        raise OptionError(
            f"The word '{key}' cannot be filled in: {text!r}. Use only the fields of {english[key]!r}."
        )
    if key.startswith(_CREDIT) and (allowed - used or not text.strip()):
        raise OptionError(
            f"The word '{key}' gives credit, so it cannot be empty or lose a field of {english[key]!r}."
        )
    if key.startswith("format.") and allowed - used and not key.startswith("format.date"):
        raise OptionError(f"The word '{key}' needs every field of {english[key]!r}.")
    if key == "format.months" and len(_months(text)) != 12:
        raise OptionError(f"The word '{key}' needs twelve months with commas between them, not {text!r}.")


def _months(text: str) -> list[str]:
    return [month.strip() for month in text.split(",")]


def _is_number(value: object) -> bool:
    return isinstance(value, Integral | float)
