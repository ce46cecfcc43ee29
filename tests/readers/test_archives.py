import gzip
import shutil
import tempfile
import zipfile

import pytest

import goalmouth as gm
from goalmouth.errors import ReadError, WriteError
from goalmouth.readers import archives, cache

TABLE = "x,y,result\n94,34,Goal\n90,40,Wide\n"


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def test_a_zip_is_a_folder_without_its_junk(tmp_path):
    members = {
        "season/a.csv": TABLE,
        "b.csv": "x,y,result\n80,30,Wide\n",
        "notes.txt": "",
        "__MACOSX/._b.csv": "?",
    }
    data = gm.read(zipped(tmp_path / "shots.zip", members | {".DS_Store": "?"}), pitch="metres")
    assert len(data) == 3
    assert [each.details["names"] for each in data.log if each.kind == "other_files"] == ["notes.txt"]


def test_a_zipped_clone_and_gzipped_events_keep_their_match_ids(clone, tmp_path):
    archive = shutil.make_archive(tmp_path / "open-data", "zip", tmp_path, "clone")
    assert gm.read(archive).matches.equals(gm.read(clone).matches)
    (tmp_path / "packed").mkdir()
    for path in clone.glob("events/*.json"):
        (tmp_path / f"packed/{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert gm.read(tmp_path / "packed").matches["match_id"].to_list() == ["1", "2", "3"]


def test_messages_name_the_archive_and_the_member(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.chdir(tmp_path)
    zipped("shots.zip", {"week/1.csv": TABLE + "ninety,34,Goal\n"})
    with pytest.raises(ReadError, match=r"^shots\.zip.week.1\.csv, row 4"):
        gm.read("shots.zip", pitch="metres")
    (tmp_path / "shots.csv.gz").write_bytes(gzip.compress(TABLE.encode()))
    assert gm.read("shots.csv.gz", pitch="metres").notices[0].startswith("shots.csv.gz: ")
    assert not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize("name", ["cut.csv.gz", "cut.zip"])
def test_a_damaged_archive_is_named_and_can_be_skipped(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(TABLE.encode())[:20])
    (tmp_path / "shots.csv").write_text(TABLE)
    with pytest.raises(ReadError, match=f"{name}: is cut short"):
        gm.read(tmp_path / name)
    assert len(gm.read(tmp_path, pitch="metres", skip_broken=True)) == 2


def test_an_archive_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("goalmouth.readers.tables.loading.MAX_UNPACKED_BYTES", 10**6)
    (tmp_path / "big.csv.gz").write_bytes(gzip.compress(b"0" * 3 * 10**6))
    for path in (tmp_path / "big.csv.gz", zipped(tmp_path / "big.zip", {"big.csv": "0" * 3 * 10**6})):
        with pytest.raises(ReadError, match="limit of 1 MB once unpacked"):
            gm.read(path)


def test_a_member_cannot_be_written_outside_the_temporary_folder(tmp_path):
    outside = tmp_path / "outside.csv"
    assert len(gm.read(zipped(tmp_path / "shots.zip", {str(outside): TABLE}), pitch="metres")) == 2
    assert not outside.exists()


def test_an_archive_is_cached_until_it_changes_and_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.setenv("GOALMOUTH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_settled", lambda stamp: True)
    path = zipped(tmp_path / "shots.zip", {"shots.csv": TABLE})
    assert [len(gm.read(path, pitch="metres")) for _ in range(2)] == [2, 2]
    assert len(list(tmp_path.glob("cache/parsed/*"))) == 1
    data = gm.read(zipped(path, {"shots.csv": TABLE + "85,30,Wide\n"}), pitch="metres")
    assert len(data) == 3
    (tmp_path / "link.csv").symlink_to(path)
    with pytest.raises(WriteError, match="is a source"):
        gm.write(data, tmp_path / "link.csv")


def test_a_zip_in_a_folder_is_opened_unless_it_may_be_a_backup(tmp_path):
    zipped(tmp_path / "old.zip", {"shots.csv": TABLE + "85,30,Wide\n"})
    assert len(gm.read(tmp_path, pitch="metres")) == 3
    (tmp_path / "shots.csv").write_text(TABLE)
    data = gm.read(tmp_path, pitch="metres")
    assert len(data) == 2
    assert "old.zip" in data.notices[-1]


def test_a_cached_archive_is_not_unpacked_and_keeps_its_notices(tmp_path, monkeypatch):
    monkeypatch.setenv("GOALMOUTH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_settled", lambda stamp: True)
    folder = tmp_path / "season"
    folder.mkdir()
    zipped(folder / "shots.zip", {"shots.csv": TABLE, "notes.txt": ""})
    first = gm.read(folder, pitch="metres")
    with monkeypatch.context() as patch:
        patch.delattr(archives.Archives, "unpack")
        assert gm.read(folder, pitch="metres").notices == first.notices
    assert first.notices[-1].endswith("of another kind: notes.txt.")
    (folder / "plan.pdf").touch()
    assert "plan.pdf" in gm.read(folder, pitch="metres").notices[-1]


def test_a_refused_archive_is_inspected_as_far_as_its_table_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = TABLE + "ninety,34,Goal\n"
    (tmp_path / "shots.csv").write_text(text)
    (tmp_path / "shots.csv.gz").write_bytes(gzip.compress(text.encode()))
    plain, packed = (gm.inspect(name, pitch="metres") for name in ("shots.csv", "shots.csv.gz"))
    assert packed["what"].to_list() == plain["what"].to_list() != ["error"]
    assert packed["source"].drop_nulls().unique().to_list() == ["shots.csv.gz"]
