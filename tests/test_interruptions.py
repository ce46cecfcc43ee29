"""A run that is killed, or that fills the disk, costs nothing that was there before."""

import signal
import subprocess
import sys

import pytest

import goalmouth as gm

pytest.importorskip("resource")

# A cap on file size stands in for a full disk. Left at its default, the signal that comes with it kills the
# process in the middle of a write; ignored, the write fails.
CAPPED = """
import resource, signal, sys
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
if sys.argv.pop(1) == "kill":
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
from goalmouth.cli import main
main()
"""
JOBS = {"score": (["score"], "scored.csv"), "train": (["train", "--kind", "logistic"], "model.gmx")}


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("accident", ["kill", "full disk"])
def test_earlier_output_survives_and_the_next_run_works(job, accident, run, tmp_path):
    command, name = JOBS[job]
    source, output = tmp_path / "shots.parquet", tmp_path / name
    gm.write(gm.demo(teams=4), source)
    arguments = [*command, source, "-o", output]
    assert run(*arguments).returncode == 0
    earlier = output.read_bytes()

    broken = subprocess.run(
        [sys.executable, "-B", "-c", CAPPED, accident, *arguments], capture_output=True, text=True
    )
    if accident == "kill":
        assert broken.returncode == -signal.SIGXFSZ
        assert list(tmp_path.glob(".*.part")), "it should have died while writing"
    else:
        assert broken.stderr.splitlines()[-1].startswith(f"Error: {output}: cannot be written")
        assert "Traceback" not in broken.stderr
        assert sorted(tmp_path.iterdir()) == sorted([source, output])
    assert output.read_bytes() == earlier

    assert run(*arguments).returncode == 0
    assert output.read_bytes() == earlier
