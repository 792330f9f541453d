"""Whether one of pytest's filters lets pass no more than another: expressions of `-k` and `-m`, and warning filters."""

import ast
import re
from itertools import product
from typing import NamedTuple

_MOST_NAMES, _LONGEST_EXPRESSION = 12, 2000
_NAME = re.compile(r"(?<![^\s(])(?!(?:and|or|not)(?![^\s()]))[^\s()]+")


def selects_all_of(wider: str, narrower: str) -> bool:
    """Whether every test that `narrower` selects is selected by `wider`, as far as that can be told."""
    names = list(dict.fromkeys(_NAME.findall(f"{wider} {narrower}")))
    if len(names) > _MOST_NAMES or len(wider + narrower) > _LONGEST_EXPRESSION:
        return set(terms(wider)) <= set(terms(narrower))
    try:
        outer, inner = (_parsed(text, names) for text in (wider, narrower))
        cases = product((False, True), repeat=len(names))
        return all(_holds(outer, case) for case in cases if _holds(inner, case))
    except (SyntaxError, ValueError, RecursionError):
        return wider.split() == narrower.split()


def terms(expression: str) -> list[str]:
    """The parts of `a and not b`. An expression with `or` or brackets is one term."""
    text = " ".join(expression.split())
    return [text] if re.search(r"\bor\b|\(", text) else text.split(" and ")


def _parsed(text: str, names: list[str]) -> ast.expr:
    """Each name becomes its index in `names`."""
    return ast.parse(_NAME.sub(lambda name: str(names.index(name[0])), " ".join(text.split())), mode="eval").body


def _holds(node: ast.expr, case: tuple[bool, ...]) -> bool:
    if isinstance(node, ast.BoolOp):
        values = [_holds(value, case) for value in node.values]
        return all(values) if isinstance(node.op, ast.And) else any(values)
    if isinstance(node, ast.UnaryOp):
        return not _holds(node.operand, case)
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return case[node.value]
    raise ValueError(node)


class WarningFilter(NamedTuple):
    is_error: bool
    message: str
    category: str
    module: str

    @classmethod
    def parse(cls, text: str) -> "WarningFilter":
        action, message, category, module, *_ = (part.strip() for part in f"{text}:::".split(":"))
        category = category.removeprefix("builtins.")
        is_error = bool(action) and "error".startswith(action)
        return cls(
            is_error, message.removesuffix(".*"), "" if category == "Warning" else category, module.removesuffix(".*")
        )

    def covers(self, other: "WarningFilter") -> bool:
        """Whether it matches every warning that the other does."""
        is_same_source = self.category in ("", other.category) and self.module in ("", other.module)
        return is_same_source and other.message.startswith(self.message)

    def may_overlap(self, other: "WarningFilter") -> bool:
        return not self.category or other.category in ("", self.category)

    def __str__(self) -> str:
        return ":".join(("", self.message, self.category, self.module)).rstrip(":")
