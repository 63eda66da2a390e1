import os
import subprocess
import sys
from pathlib import Path

SOURCE = """
MOST = 3


class Door:
    def holds(self, zombies):
        if zombies > 99:
            raise ValueError("Far too many.")
        return zombies <= MOST


def count_down(left):
    while left:
        left -= 1
    return left
"""
TESTS = """
from shelter.door import Door, count_down

def test_door():
    assert [Door().holds(n) for n in (2, 4)] == [True, False]

def test_count_down():
    assert count_down(1) == 0

def test_that_always_fails():
    assert Door().holds(3) is None
"""


def test_a_mutant_is_killed_only_by_a_test_that_notices_it_and_stays_so_while_that_test_stays_the_same(tmp_path):
    def living(tests="tests", *more):
        options = ["--package", "shelter", "--tests", tests, "--list", *more]
        command = [sys.executable, "-m", "benchmarks.mutants", *options]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
        return [" ".join(line.split()) for line in done.stdout.splitlines() if "->" in line or "`shelter`" in line]

    for name, text in (("shelter/door.py", SOURCE), ("tests/test_door.py", TESTS)):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert living() == [
        "unreached shelter/door.py:7: zombies > 99 -> never true",
        "unreached shelter/door.py:7: zombies > 99 -> zombies >= 99",
        "survived shelter/door.py:7: 99 -> 100",
        "unreached shelter/door.py:9: zombies <= MOST -> zombies < MOST",
        "| `shelter` | 9 | 5 | 1 | 3 | 0 |",
    ]
    more = "from shelter.door import Door\n\ndef test_edges():\n    assert Door().holds(3) and not Door().holds(99)\n"
    (tmp_path / "tests/test_edges.py").write_text(more, encoding="utf-8")
    assert living()[-1] == "| `shelter` | 9 | 7 | 1 | 1 | 0 |"
    assert living("tests/test_door.py", "--budget", "0")[-1] == "| `shelter` | 9 | 7 | 1 | 1 | 0 |"
    (tmp_path / "tests/test_edges.py").write_text(
        more.replace("holds(3) and not", "holds(2) and not"), encoding="utf-8"
    )
    assert living()[-1] == "| `shelter` | 9 | 6 | 1 | 2 | 0 |"
    (tmp_path / "tests/test_edges.py").unlink()
    assert living("tests", "--budget", "0")[-1] == "| `shelter` | 9 | 5 | 1 | 3 | 0 |"
