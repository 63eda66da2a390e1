"""The game in the manual, added as the manual says: its module, and one line in the registry."""

import re
from pathlib import Path

from tracker.rules.registry import GAMES

PAGE = Path(__file__).parents[2] / "docs" / "new-game.md"


def register(monkeypatch, folder, name="barricade", more=""):
    """`more` is code to follow the manual's. A process remembers a module, so other code needs another name."""
    (code,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    (folder / f"{name}.py").write_text(code + more, encoding="utf-8")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(GAMES, (name, 1), name)


def register_siege(monkeypatch, folder):
    """Barricade with all that it lacks: settings, orders, lists, newcomers and commands of its own."""
    register(monkeypatch, folder, "siege", Path(__file__).with_name("siege.txt").read_text(encoding="utf-8"))
