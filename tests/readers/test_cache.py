import os
import time

import pytest

import goalmouth as gm
from goalmouth.readers import cache
from goalmouth.readers.statsbomb import reader


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("GOALMOUTH_CACHE", str(tmp_path / "cache"))
    return lambda: list(tmp_path.glob("cache/parsed/*"))


@pytest.fixture
def parses(clone, entries, monkeypatch):
    """Reads the clone, and tells whether any file was parsed."""
    calls, extracting = [], reader.extracting
    monkeypatch.setattr(reader, "extracting", lambda *given: calls.append(1) or extracting(*given))

    def parses(**options):
        calls.clear()
        time.sleep(0.03)  # files changed this instant are not cached
        gm.read(clone, **options)
        return bool(calls)

    return parses


def test_the_second_read_is_the_first_without_the_parsing(clone, parses):
    assert [parses(), parses(), parses(refresh=True)] == [True, False, True]
    cached, fresh = gm.read(clone), gm.read(clone, refresh=True)
    for name in ("shots", "matches", "appearances", "shoot_outs"):
        assert getattr(cached, name).equals(getattr(fresh, name))
        assert getattr(cached, name).schema == getattr(fresh, name).schema
    assert cached.notices == fresh.notices


def test_an_edit_that_keeps_the_size_and_date_is_noticed(clone, parses):
    parses()
    path = clone / "events/1.json"
    before = path.stat()
    path.write_text(path.read_text().replace('"id": 97', '"id": 98'))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert gm.read(clone).shots["is_goal"].sum() == 2


def test_new_files_lists_options_and_code_are_noticed(clone, parses, new_match, monkeypatch):
    parses()
    assert parses(match=1)
    new_match(4).save(clone / "events/4.json")
    assert parses()
    (clone / "matches/7/30.json").touch()
    assert parses()
    monkeypatch.setattr(cache, "_code", lambda: "other readers")
    assert [parses(), parses()] == [True, False]


@pytest.mark.parametrize("spoil", [lambda old: old[:99], lambda old: old[:300] + b"spoilt" + old[306:]])
def test_a_damaged_entry_is_replaced(parses, entries, spoil):
    parses()
    [entry] = entries()
    entry.write_bytes(spoil(entry.read_bytes()))
    assert [parses(), parses()] == [True, False]


def test_the_cache_can_be_turned_off(parses, entries, monkeypatch):
    monkeypatch.setenv("GOALMOUTH_PARSED_CACHE_MB", "0")
    assert [parses(), parses(), entries()] == [True, True, []]


def test_the_entry_used_longest_ago_makes_room(parses, entries, monkeypatch):
    parses(match=1)
    room = entries()[0].stat().st_size * 2.5
    monkeypatch.setattr(cache, "_limit", lambda: room)
    assert [parses(match=key) for key in (2, 1, 3, 1, 2)] == [True, False, True, False, True]
    assert len(entries()) == 2
