"""The assertions of tests that run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.base import outside, span
from ratchets.languages.ecmascript import names
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_CHECK = r"(?:chai\.)?expect(?:\.(?:soft|poll))?|(?:t\.|chai\.)?assert(?:\.\w+)*"
_TEST = r"(?:it|test|describe|suite|context|specify)(?:\.\w+)*"
_SKIPPED = rf"x{_TEST}|{_TEST}\.(?:(?:skip|todo|fixme|failing|fails)(?:\.\w+)*|skipIf\(true\)|runIf\(false\))"
_QUOTED_MEMBER = r"""\[["'`](\w+)["'`]\]"""
_SKIP_OPTION = r"""(?:skip|todo)\s*:\s*(?:true|["'].+)"""
_STOP = r"(?:this|t|ctx|context|test)\.(?:skip|fixme)\(\s*(?:true\b[^()]*)?\)"


def find(source: Source) -> Iterator[Span]:
    if "expect" not in source.text and "assert" not in source.text:
        return iter(())
    checks, skipped = [], []
    starts = r"^(chai|expect|assert|t|x?(it|test|describe|suite|context|specify)|this|ctx)\b"
    for call in source.tree.find_all(kind="call_expression", regex=starts):
        function = call.field("function") or call
        name = re.sub(_QUOTED_MEMBER, r".\1", "".join(function.text().split()))
        if re.fullmatch(_CHECK, name):
            checks += [span(call)] * ("assert" in name or not _is_dropped(call))
        elif re.fullmatch(_STOP, call.text()):
            skipped += _rest_of_test(call)
        elif re.fullmatch(rf"(?:{_SKIPPED})(?:[(`<].*)?", name) or (re.fullmatch(_TEST, name) and _opts_out(call)):
            skipped.append(span(call))
    return outside(checks, skipped)


def _is_dropped(expectation: SgNode) -> bool:
    """`expect(x)` holds nothing until a matcher is called on it."""
    return names.outermost(expectation)[1].kind() in ("expression_statement", "arrow_function")


def _opts_out(test: SgNode) -> bool:
    """`test("name", { skip: true }, ...)`."""
    options = [node for node in (test.field("arguments") or test).children() if node.kind() == "object"]
    return any(re.fullmatch(_SKIP_OPTION, pair.text()) for node in options for pair in node.children())


def _rest_of_test(stop: SgNode) -> list[Span]:
    """A skip under a condition still runs somewhere."""
    statement = stop.parent() or stop
    body = statement.parent() or statement
    owner = (body.parent() or body).kind()
    return [(span(stop)[0], span(body)[1])] if owner in ("arrow_function", "function_expression", "program") else []
