import errno

import pytest

from goalmouth.errors import WriteError
from goalmouth.files import replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fill_the_disk(path):
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out").write_text("old")
    with pytest.raises(WriteError, match="out: cannot be written: No space"):
        fill_the_disk(tmp_path / "out")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_link_and_the_permissions_survive(tmp_path):
    (tmp_path / "out").touch(0o600)
    (tmp_path / "link").symlink_to("out")
    with replacing(tmp_path / "link") as draft:
        draft.write_text("new")
    assert ((tmp_path / "out").read_text(), (tmp_path / "out").stat().st_mode & 0o777) == ("new", 0o600)


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(WriteError, match="not a regular file"), replacing(tmp_path):
        pass
