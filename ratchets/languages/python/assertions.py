"""The assertions of tests that run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.base import outside, span
from ratchets.languages.python import names, syntax
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_EXPECTATIONS = ("pytest.raises", "pytest.warns", "pytest.deprecated_call")
_MARKS = ("pytest.mark.skip", "pytest.mark.xfail", "unittest.skip", "unittest.expectedFailure")
_CONDITIONAL_MARKS = {"pytest.mark.skipif": "True", "unittest.skipIf": "True", "unittest.skipUnless": "False"}
_SKIPS = ("pytest.skip", "pytest.xfail", "unittest.SkipTest")
_BODIES = ("function_definition", "class_definition", "module")
_SET_UPS = {
    **dict.fromkeys(("setUp", "asyncSetUp", "setUpClass", "setup_method", "setup_class"), "class_definition"),
    **dict.fromkeys(("setUpModule", "setup_module"), "module"),
}
"""A skip in one of these skips all that it prepares."""


def find(source: Source) -> Iterator[Span]:
    if "assert" not in source.text and "pytest" not in source.text:
        return iter(())
    root = source.tree
    checks = root.find_all(kind="call", has={"field": "function", "regex": r"(^|\.)assert\w*$"})
    checks += [node for node in root.find_all(kind="assert_statement") if not _is_constant(node)]
    checks += [names.outermost(use.node)[1] for use in names.find(source, _EXPECTATIONS)]
    return outside(map(span, checks), _skipped(source))


def _is_constant(statement: SgNode) -> bool:
    """`assert True` holds nothing."""
    return statement.named_children()[0].kind() in ("true", "integer", "string")


def _skipped(source: Source) -> Iterator[Span]:
    """The stretches that never run. A skip under a real condition still runs somewhere."""
    for use in names.find(source, (*_MARKS, *_CONDITIONAL_MARKS), aliases=True):
        call = names.outermost(use.node)[1].text().removeprefix(use.node.text())
        if use.name in _MARKS or re.match(rf"\(\s*(?:condition\s*=\s*)?{_CONDITIONAL_MARKS[use.name]}\s*[,)]", call):
            yield from _marked(_in_own_tree(source, use.node))
    stops = [_in_own_tree(source, use.node) for use in names.find(source, _SKIPS)]
    stops += source.tree.find_all(kind="attribute", regex=r"^self\.skipTest$")
    for stop in stops:
        statement = next((up for up in stop.ancestors() if up.kind().endswith("_statement")), stop)
        holder = statement.parent() or statement
        if holder.kind() == "module" or (holder.parent() or holder).kind() in _BODIES:
            yield span(stop)[0], span(holder)[1]
            name = (holder.parent() or holder).field("name")
            prepared = _SET_UPS.get(name.text()) if name else None
            yield from [span(up) for up in holder.ancestors() if up.kind() == prepared][:1]


def _marked(mark: SgNode) -> Iterator[Span]:
    """What a mark skips: the definition that it decorates, or the body whose `pytestmark` it is."""
    for up in mark.ancestors():
        if up.kind() == "call" and (function := up.field("function")) and function.text().endswith("param"):
            return
        if up.kind() == "decorator":
            yield span(up.parent() or up)
        elif up.kind() == "assignment" and up.text().startswith("pytestmark"):
            yield span(next(body for body in up.ancestors() if body.kind() in _BODIES))


def _in_own_tree(source: Source, node: SgNode) -> SgNode:
    """The node at the same place in the tree that has the file's structure."""
    if not source.once(syntax.analyse).recovered:
        return node
    here, (start, end) = source.tree, span(node)
    while inner := next((c for c in here.children() if span(c)[0] <= start and end <= span(c)[1]), None):
        here = inner
    return here
