"""The comments of istanbul, c8, Vitest and Node's own coverage."""

import re
from collections.abc import Iterator
from functools import partial

from ratchets.languages.directives import BLOCK, CLOSE, FILE, NEXT, OPEN, Comment, Directive, Form
from ratchets.languages.ecmascript.suppressions import nodes

_IGNORE = r"(?:istanbul|[cv]8|node:coverage)\s+ignore\s+"
_HINT = r"g(?:nore\s+(?:if|else|next|file|st)|e(?<=node:coverage))"
"""`ignore` or `node:coverage`, in one search for a rare letter."""
_NODES = {"next": nodes.following, "if": nodes.if_branch, "else": nodes.else_branch}
_RULES = ("ignore",)
_LONGEST_COUNT = 9
"""In digits. A longer one is past the end of any file as well."""


def _node(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """A count of lines makes it a block, so that `ignore next 50` is wider than `ignore next`."""
    count = int((match["count"] or "").lstrip("0")[:_LONGEST_COUNT] or 0)
    if match["what"] == "file":
        yield Directive("coverage", _RULES, FILE)
    elif count > 1:
        yield Directive("coverage", _RULES, BLOCK, reach=partial(nodes.next_lines, count))
    else:
        yield Directive("coverage", _RULES, NEXT, reach=_NODES[match["what"]])


def _switch(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """Vitest takes `start` and `stop` anywhere in a comment. c8 takes one spelling of each."""
    is_for_c8 = match.string.startswith((f"/* c8 ignore {match[1]}", f"/* v8 ignore {match[1]}"))
    if match[1] == "start":
        yield Directive("coverage", _RULES, OPEN, pair="c8" if is_for_c8 else "vitest")
        return
    yield Directive("coverage", _RULES, CLOSE, pair="vitest")
    if is_for_c8:
        yield Directive("coverage", _RULES, CLOSE, pair="c8")


def _node_switch(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("coverage", _RULES, OPEN if match[1] == "disable" else CLOSE, pair="node")


FORMS = (
    Form(
        "ignore",
        rf"(?:\A/[/*]+\s*|/\* ){_IGNORE}(?P<what>if|else|next|file)\b(?:\s+(?P<count>[0-9]+))?",
        _node,
        hint=_HINT,
    ),
    Form("ignore", rf"{_IGNORE}(start|stop)\b", _switch, hint=_HINT),
    Form("node:coverage", r"/\* node:coverage (disable|enable) \*/", _node_switch, hint=_HINT),
)
