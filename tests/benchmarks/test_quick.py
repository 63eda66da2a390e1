import subprocess
import sys
from pathlib import Path

from benchmarks.figures import Figure, Rate, rates, tails, times


def test_the_quick_benchmark_measures_every_row():
    command = [sys.executable, "-X", "utf8", "-m", "benchmarks", "--quick"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    for work in ("fight command, SQLite", "read, PostgreSQL", "Appending", "Folding", "Auditing", "Rebuilding"):
        assert work in run.stdout
    for work in ("two servers", "Bytes an event", "after a start", "Peak memory", "ten times", "dashboard"):
        assert work in run.stdout
    for work in ("Appending events, d20 on PostgreSQL", "d20 on PostgreSQL: a command", "PostgreSQL: rebuild"):
        assert work in run.stdout
    for work in ("10 streams open", "reaching 10 pages", "3 stop reading", "the latest version"):
        assert work in run.stdout
    for work in ("against a sealed command", "witness's CPU time", "witness, from the first event"):
        assert work in run.stdout


def test_a_missed_target_is_marked():
    assert rates("Work", Rate(10, 1), Rate(100, 1), 0.15).row().endswith("| 0.10 | ≥ 0.15 | **no** |")
    assert rates("Work", Rate(15, 1), Rate(100, 1), 0.15).row().endswith("| yes |")
    assert times("Work", [1, 3, 99], [1, 1, 1], 2).row().endswith("| 3.00 | ≤ 2 | **no** |")
    assert tails("Work", [1, 1, 9], [1, 2, 3], 3).row().endswith("| 3.00 | ≤ 3 | yes |")
    assert Figure("Work", "1 MB").row() == "| Work | 1 MB |  |  |  |  |"
