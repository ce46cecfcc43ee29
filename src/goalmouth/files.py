"""Where cached files live, and how any file is written: whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from goalmouth.errors import WriteError

StrPath = str | os.PathLike[str]


def cache_folder() -> Path:
    """``GOALMOUTH_CACHE`` if it is set, or else the user's cache folder."""
    import platformdirs

    return Path(os.environ.get("GOALMOUTH_CACHE") or platformdirs.user_cache_dir("goalmouth"))


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a draft path beside ``path``, which takes its place only if the block finishes."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not target.is_file():
            raise WriteError(f"{path}: cannot be written, because it is not a regular file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise WriteError(f"{path}: cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
