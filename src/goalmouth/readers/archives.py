"""Gzip and zip files, unpacked into a temporary folder that no message mentions."""

import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from goalmouth.data.notices import Notice
from goalmouth.errors import GoalmouthError, ReadError

SUFFIXES = (".gz", ".zip")
MAX_MEMBERS = 20_000
# Real tables and events shrink to no less than a fiftieth.
MAX_RATIO = 200

_CHUNK_BYTES = 2**20


class Archives:
    """The files unpacked for one reading, and where each came from."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._root: Path | None = None
        self._folders: dict[Path, Path] = {}
        # For each unpacked file or folder, its archive.
        self._origins: dict[str, Path] = {}

    def unpack(self, archive: Path) -> Path:
        """The file in a gzip, or a folder with the files in a zip."""
        from goalmouth.readers.tables.loading import MAX_BYTES, MAX_UNPACKED_BYTES

        try:
            limit = min(MAX_BYTES, max(MAX_UNPACKED_BYTES, MAX_RATIO * archive.stat().st_size))
            is_zip = archive.suffix.lower() == ".zip"
            target = self._folder_for(archive.parent) / (archive.name if is_zip else archive.stem)
            self._origins[str(target)] = archive
            (_unzip if is_zip else _gunzip)(archive, target, limit)
        except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
            raise ReadError(
                f"{archive}: is cut short, damaged or not a {archive.suffix} file ({error})."
            ) from error
        except RuntimeError as error:
            raise ReadError(
                f"{archive}: has a password, or an unusual compression. Unpack it first."
            ) from error
        except OSError as error:
            raise ReadError(f"{archive}: cannot be unpacked ({error.strerror or error}).") from error
        return target

    def _folder_for(self, folder: Path) -> Path:
        """Files that lay together stay together, in a folder of the same name, as companions must."""
        if self._root is None:
            self._root = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory())).resolve()
        if folder not in self._folders:
            self._folders[folder] = self._root.joinpath(*folder.resolve().parts[1:])
            self._folders[folder].mkdir(parents=True, exist_ok=True)
        return self._folders[folder]

    @contextmanager
    def in_errors(self) -> Iterator[None]:
        """Around anything that may fail with the name of an unpacked file."""
        try:
            yield
        except GoalmouthError as error:
            error.args = (self.shown(str(error)),)
            if isinstance(error, ReadError):
                error.log = list(map(self.renamed, error.log))
            raise

    def shown(self, text: str) -> str:
        """The text with archives in place of their temporary files: ``season.zip/shots.csv``."""
        if self._root is None or str(self._root) not in text:
            return text
        for place in sorted(self._origins, key=len, reverse=True):
            text = text.replace(place, str(self._origins[place]))
        return text.replace(str(self._root), "")

    def renamed(self, notice: Notice) -> Notice:
        details = {name: self.shown(value) for name, value in notice.details.items()}
        return replace(notice, source=notice.source and self.shown(notice.source), details=details)


def _check_size(archive: Path, size: int, limit: int) -> None:
    if size > limit:
        raise ReadError(
            f"{archive}: is over the limit of {limit // 10**6:,} MB once unpacked. Unpack or split it first."
        )


def _gunzip(archive: Path, target: Path, limit: int) -> None:
    with gzip.open(archive) as packed, target.open("wb") as file:
        while chunk := packed.read(_CHUNK_BYTES):
            _check_size(archive, file.tell() + len(chunk), limit)
            file.write(chunk)


def _unzip(archive: Path, target: Path, limit: int) -> None:
    """`zipfile` keeps every member inside the folder, and to its stated size."""
    with zipfile.ZipFile(archive) as packed:
        members = [each for each in packed.infolist() if not _is_junk(each.filename)]
        if len(members) > MAX_MEMBERS:
            raise ReadError(f"{archive}: holds over {MAX_MEMBERS:,} files. Unpack it first.")
        _check_size(archive, sum(each.file_size for each in members), limit)
        target.mkdir(exist_ok=True)
        if len(members) == 1 and not Path(members[0].filename).suffix and not members[0].is_dir():
            # pandas names the table after the zip, less its extension.
            members[0].filename += ".csv"
        packed.extractall(target, members)


def _is_junk(member: str) -> bool:
    return any(
        part.startswith((".", "~$", "__MACOSX")) and part not in (".", "..") for part in member.split("/")
    )
