"""The Python tools. Every check imports this table, and a tool only when one of its files changed."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.tool_settings.listing import Listing

if TYPE_CHECKING:
    from ratchets.kinds.base import Change
    from ratchets.trees import Tree

PYPROJECT = "pyproject.toml"


def _file_with(endings: tuple[str, ...], words: bytes) -> Callable[[Change], bool]:
    """Settings can name a file of any name. This tells by its words whether a changed one may be such a file."""

    def holds(tree: Tree, path: str) -> bool:
        source = tree.source(path)
        with suppress(Unmeasurable):
            return bool(source and re.search(words, source.data))
        return False

    def test(change: Change) -> bool:
        paths = [path for path in change.paths if path.endswith(endings) and not path.endswith(PYPROJECT)]
        return any(holds(tree, path) for path in paths for tree in (change.head, change.base))

    return test


_RUFF_FILE = _file_with((".toml",), rb"\blint[].]|(?:select|ignores?|clude|extend|length|preview|fix-only)\W{0,9}[]=]")
_PYRIGHT_FILE = _file_with((".json", ".toml"), rb'pyright\]|typeCheckingMode|"report[A-Z]|"(?:exclude|ignore|strict)"')
_COVERAGE_FILE = _file_with(("rc", ".cfg", ".ini", ".toml"), rb"[\[:.](?:run|report)\]")
_JSON_BASELINE = _file_with((".json",), rb'"startColumn"')
_MYPY_BASELINE = _file_with((".txt", "baseline"), rb"\.pyi?:\d+:")

_SHARED_INI = ("setup.cfg", "tox.ini")
_PYTEST = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", *_SHARED_INI)
_PYLINT = ("pylintrc", "pylintrc.toml", ".pylintrc", ".pylintrc.toml", *_SHARED_INI)
_MYPY = ("mypy.ini", ".mypy.ini", "setup.cfg")
_PYRIGHT = {PYPROJECT: "tool.pyright tool.basedpyright"}

LISTINGS = (
    Listing(
        "python.ruff:Ruff",
        ("ruff.toml", ".ruff.toml"),
        {PYPROJECT: "tool.ruff"},
        extends=(".gitignore", ".ignore"),
        brings_in=_RUFF_FILE,
    ),
    Listing("python.flake8:Flake8", (".flake8", *_SHARED_INI)),
    Listing("python.pylint:Pylint", _PYLINT, {PYPROJECT: "tool.pylint"}),
    Listing("python.mypy:Mypy", _MYPY, {PYPROJECT: "tool.mypy"}),
    Listing("python.pyright:Pyright", ("pyrightconfig.json",), _PYRIGHT, brings_in=_PYRIGHT_FILE),
    Listing("python.ty:Ty", ("ty.toml",), {PYPROJECT: "tool.ty"}),
    Listing("python.pytest:Pytest", _PYTEST, {PYPROJECT: "tool.pytest"}),
    Listing(
        "python.coverage:Coverage",
        (".coveragerc", ".coveragerc.toml", *_PYTEST),
        {PYPROJECT: "tool.coverage tool.pytest"},
        brings_in=_COVERAGE_FILE,
    ),
    Listing(
        "python.baselines:BasedpyrightBaseline",
        ("pyrightconfig.json",),
        _PYRIGHT,
        baselines=("baseline.json",),
        brings_in=_JSON_BASELINE,
    ),
    Listing("python.baselines:TyBaseline", ("ty.toml",), {PYPROJECT: "tool.ty"}, brings_in=_JSON_BASELINE),
    Listing(
        "python.baselines:MypyBaseline",
        _MYPY,
        {PYPROJECT: "tool.mypy-baseline tool.mypy_baseline"},
        baselines=("mypy-baseline.txt",),
        brings_in=_MYPY_BASELINE,
    ),
)
