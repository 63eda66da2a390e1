import os
from pathlib import Path

import pytest

import run


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """An empty checkout in which the commands are noted, not run."""
    given = []

    def note(*command):
        given.append(str(command[-1]))
        run.PYTHON.parent.mkdir(exist_ok=True)
        run.PYTHON.touch()
        return True

    (tmp_path / "pyproject.toml").touch()
    places = {"ROOT": tmp_path, "VENV": tmp_path / "venv", "PYTHON": tmp_path / "venv" / "python"}
    places["hand_over"] = lambda *command: given.append(command[1:]) or 7
    places["TOOLS"] = tmp_path / "tools"
    monkeypatch.setenv("PATH", os.environ["PATH"])
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    for name, value in {**places, "succeeds": note}.items():
        monkeypatch.setattr(run, name, value)
    return given


def test_packages_are_installed_once_and_again_when_the_recipe_changes(checkout, tmp_path):
    for dev in (False, False, True, True, False):
        run.install_packages(dev=dev)
    assert checkout == [str(run.VENV), ".", ".[dev]"]
    (tmp_path / "pyproject.toml").write_text("# changed", encoding="ascii")
    run.install_packages(dev=True)
    assert checkout[3:] == [".[dev]"]


@pytest.mark.parametrize("task", ["lint", "check"])
@pytest.mark.parametrize("failing", ["mypy", "biome"])
def test_one_failed_check_fails_the_lint_and_the_others_still_run(checkout, monkeypatch, failing, task):
    run.install_packages(dev=True)
    monkeypatch.setattr(run, "NEEDS", [])
    tools = []
    monkeypatch.setattr(run, "succeeds", lambda tool, *_: tools.append(Path(tool).stem) or tools[-1] != failing)
    assert run.main([task]) == 1
    assert tools == ["ruff", "ruff", "mypy", "lint-imports", "npm", "biome"]


def test_a_check_ends_as_the_whole_suite_does(checkout, monkeypatch, tmp_path):
    monkeypatch.setattr(run, "NEEDS", [])
    monkeypatch.chdir(tmp_path)
    assert run.main(["check"]) == 7
    assert checkout[-1][:2] == ("-m", "pytest") and all(option.startswith("--") for option in checkout[-1][2:])


@pytest.mark.parametrize("task", ["test", "check"])
def test_a_program_that_no_package_manager_has_is_named(checkout, monkeypatch, task):
    monkeypatch.setattr(run, "NEEDS", [run.Need("no-such-program", None, None, None)])
    with pytest.raises(SystemExit, match="no-such-program"):
        run.main([task])
    assert not any("pytest" in command for command in checkout if isinstance(command, tuple))
