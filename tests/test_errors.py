import platform

import pytest

from goalmouth.errors import MissingExtraError, needs_extra


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (OSError("dlopen(lib_lightgbm.dylib): Library not loaded: @rpath/libomp.dylib"), "brew install"),
        (OSError("libgomp.so.1: cannot open shared object file"), "apt install libgomp1"),
        (ImportError("DLL load failed while importing _C"), "winget install"),
        (ModuleNotFoundError(name="lightgbm"), r"pip install \"\.\[train\]\""),
        (ModuleNotFoundError(name="torch"), "no longer made for Intel Macs"),
    ],
)
def test_a_failed_import_says_what_to_install(monkeypatch, error, advice):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    with pytest.raises(MissingExtraError, match=advice), needs_extra("train"):
        raise error


def test_another_failure_is_not_taken_for_a_missing_library():
    with pytest.raises(OSError, match="disk full"), needs_extra("train"):
        raise OSError("disk full")
