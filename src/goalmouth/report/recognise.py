"""Checks on a report's file, which need none of the libraries that draw one."""

from pathlib import Path

from goalmouth.errors import WriteError
from goalmouth.files import StrPath


def is_report(page: bytes) -> bool:
    """Whether `write_report` wrote this page."""
    return " · Goalmouth</title>".encode() in page[:4096]


def check_extension(path: StrPath) -> None:
    """Refuse a name that a browser would not open, before any work is done."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise WriteError(f"{path}: end a report's name with .html.")
