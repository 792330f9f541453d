"""The top-level definitions, also those in namespaces and under `#if`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.base import Named
from ratchets.languages.trees import span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_HOLDERS = ("namespace_definition", "declaration_list", "linkage_specification", "preproc_ifdef", "preproc_if")


def find(root: SgNode) -> Iterator[Named]:
    pending = root.named_children()
    while pending:
        node = pending.pop()
        if node.kind() in _HOLDERS:
            pending += node.named_children()
        elif name := _name(node):
            yield Named(name.text(), *span(node))


def _name(node: SgNode) -> SgNode | None:
    """Each grammar keeps it in another place."""
    if node.kind() in ("type_declaration", "template_declaration"):
        node = node.named_children()[-1]
    if declarator := node.field("declarator"):
        while inner := declarator.field("declarator"):
            declarator = inner
        return declarator
    if node.kind() == "impl_item":
        return node.field("type")
    unlabelled = (child for child in node.children() if child.kind() in ("simple_identifier", "type_identifier"))
    return node.field("name") or next(unlabelled, None)
