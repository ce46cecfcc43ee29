"""Each stated limit is refused by a process that has little memory and time."""

import json
import zipfile

import polars as pl
import xlsxwriter

from goalmouth.data.schema import MAX_FRAME_PLAYERS
from goalmouth.readers.tables import cells, loading

READ_EACH = """
import json, sys
import goalmouth as gm
for path in sys.argv[1:]:
    try:
        print(json.dumps(repr(gm.read(path, pitch="metres"))))
    except gm.GoalmouthError as error:
        print(json.dumps(str(error)))
"""


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


def zipped_blanks(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a", "w") as part,
    ):
        for _ in range(loading.MAX_UNPACKED_BYTES // 10**7 + 1):
            part.write(bytes(10**7))


def stray_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "y"])
        sheet.write(1_000_000, 16_000, "stray")


def with_frame(text):
    return lambda path: pl.DataFrame({"x": [90], "y": [30], "freeze_frame": [text]}).write_csv(path)


def text(content):
    return lambda path: path.write_text(content())


PLAYER = {"x": 90, "y": 30, "teammate": True}
CASES = {
    "huge.csv": (lambda path: sparse(path, loading.MAX_BYTES + 1), "limit of 4,000,000,000"),
    "huge.json": (lambda path: sparse(path, loading.MAX_UNPACKED_BYTES + 1), "limit of 250,000,000"),
    "packed.xlsx": (zipped_blanks, "bytes unpacked"),
    "stray.xlsx": (stray_cell, "limit of 20,000,000"),
    "long.csv": (text(lambda: "x,y\n" + "9,3\n" * (loading.MAX_ROWS + 1)), "limit of 10,000,000"),
    "long.parquet": (
        lambda path: pl.select(x=pl.repeat(90, loading.MAX_ROWS + 1), y=30).write_parquet(path),
        "limit of 10,000,000",
    ),
    "long.json": (text(lambda: "[" + "{}," * loading.MAX_ROWS + "{}]"), "limit of"),
    "wide.csv": (text(lambda: "x,y" + ",a" * 10**6), "limit of 2,000"),
    "nested.json": (text(lambda: "[" * 10**6), "nested"),
    "buried.json": (text(lambda: '{"a":' * 9 + '[{"x":90,"y":30}]' + "}" * 9), "within 6 levels"),
    "titled.csv": (text(lambda: "title\n" * (loading.MAX_TITLE_ROWS + 1) + "x,y\n90,30"), "title"),
    "cell.csv": (with_frame("[" * (cells.MAX_CELL_CHARACTERS + 1)), "limit of 100,000"),
    "brackets.csv": (with_frame("[" + "{" * (cells.MAX_CELL_CHARACTERS - 1)), "not a whole freeze frame"),
    "crowd.csv": (with_frame(json.dumps([PLAYER] * (MAX_FRAME_PLAYERS + 1))), "limit of 40 players"),
    "full.csv": (with_frame(json.dumps([PLAYER] * MAX_FRAME_PLAYERS)), "<Dataset: 1 shot"),
}


def test_every_limit_is_refused_within_a_cap_on_memory_and_time(tmp_path, capped):
    for name, (make, _) in CASES.items():
        make(tmp_path / name)
    done = capped(*CASES, script=READ_EACH, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    for (_, expected), said in zip(CASES.values(), done.stdout.splitlines(), strict=True):
        assert expected in json.loads(said)
