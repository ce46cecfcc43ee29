"""Where cached files live, and how any file is written: whole or not at all, and never over a source."""

import os
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from goalmouth.errors import WriteError

StrPath = str | os.PathLike[str]

# The files that shots were read from. One that has changed since is no longer among them.
_sources: set[tuple[int, int, int]] = set()


def cache_folder() -> Path:
    """``GOALMOUTH_CACHE`` if it is set, or else the user's cache folder."""
    import platformdirs

    return Path(os.environ.get("GOALMOUTH_CACHE") or platformdirs.user_cache_dir("goalmouth"))


def keep_sources(paths: Iterable[StrPath]) -> None:
    """Let `replacing` refuse these files, under any name."""
    _sources.update(filter(None, map(_identity, paths)))


def release_source(path: StrPath) -> None:
    """Let a source be replaced, by something that holds all that it does."""
    _sources.discard(_identity(path))


def _identity(path: StrPath) -> tuple[int, int, int] | None:
    try:
        about = os.stat(path)  # noqa: PTH116 (a clone has thousands of files, and a Path for each is slow)
    except OSError:
        return None
    return about.st_dev, about.st_ino, about.st_mtime_ns


def check_replaceable(path: StrPath, is_ours: Callable[[bytes], bool]) -> None:
    """Refuse a name that the user did not choose, if it is taken by a file that Goalmouth did not write."""
    target = Path(path).expanduser()
    try:
        replaceable = not target.is_file() or is_ours(target.read_bytes())
    except OSError:
        replaceable = False
    if not replaceable:
        raise WriteError(
            f"{path}: exists and was not written by this command, so it is left alone. "
            "Move it, or say where to write with -o."
        )


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a file for the block, or refuse if it is read-only or another program has it open."""
    for marker in (path.with_name(f".~lock.{path.name}#"), path.with_name(f"~${path.name}")):
        if marker.exists():
            raise WriteError(
                f"{path.name} is open in a spreadsheet. Close it there. If it is not, delete {marker.name}."
            )
    with ExitStack() as stack:
        try:
            # Windows refuses this while Excel has the file, and would not replace a file that we held open.
            file = stack.enter_context(path.open("r+b"))
            if sys.platform == "win32":
                file.close()
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise WriteError(f"{path.name} is read-only, or another program has it open.") from error
        yield


@contextmanager
def replacing(
    path: StrPath, *, durable: bool = False, unless_changed_from: bytes | None = None
) -> Iterator[Path]:
    """Yield a draft path beside ``path``, which takes its place only if the block finishes.

    Args:
        durable: Wait until the disk has the new file, so that it outlasts a power cut.
        unless_changed_from: Refuse if the file no longer holds this. One that does not exist is empty.
    """
    target = Path(os.path.realpath(Path(path).expanduser()))
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not target.is_file():
            raise WriteError(f"{path}: cannot be written, because it is not a regular file.")
        if _identity(target) in _sources:
            raise WriteError(f"{path}: is a source, and would be lost. Choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if durable:
            _sync(draft, os.O_RDWR)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        if unless_changed_from is not None and unless_changed_from != (
            target.read_bytes() if target.exists() else b""
        ):
            raise WriteError(f"{path}: was changed by another program just now, and is left alone.")
        draft.replace(target)
        # Windows cannot open a folder.
        if durable and sys.platform != "win32":
            _sync(target.parent, os.O_RDONLY)
    except OSError as error:
        raise WriteError(f"{path}: cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
