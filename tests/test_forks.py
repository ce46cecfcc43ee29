import subprocess
import sys

import pytest

SCRIPT = """
import multiprocessing, goalmouth as gm, polars as pl
def job():
    return len(gm.score([dict(x=90, y=50)], pitch="opta"))
{before}
with multiprocessing.get_context("fork").Pool(1) as pool:
    try:
        print(pool.apply_async(job).get(60))
    except gm.GoalmouthError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
@pytest.mark.parametrize(
    ("before", "printed"),
    [("gm.score", "1\n"), ("job()", '"spawn"'), ("pl.DataFrame({'a': [1]}).select(pl.sum('a'))", '"spawn"')],
)
def test_a_fork_works_or_is_refused_and_never_hangs(before, printed):
    assert printed in subprocess.check_output([sys.executable, "-c", SCRIPT.format(before=before)], text=True)
