"""Go, Rust, Java, Kotlin, Swift, C and C++."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ratchets.languages import directives
from ratchets.languages.base import Language, Named, span
from ratchets.languages.compiled import attributes, comments, lexer
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_HOLDERS = ("namespace_definition", "declaration_list", "linkage_specification", "preproc_ifdef", "preproc_if")


class Compiled(Language):
    def comments(self, source: Source) -> list[Span]:
        return lexer.tokens(source).comments

    def strings(self, source: Source) -> list[Span]:
        return lexer.tokens(source).strings

    def directives(self, source: Source) -> Iterable[directives.Directive]:
        found = [*directives.in_comments(source, comments.FORMS[self.grammar or ""]), *attributes.find(source)]
        return sorted(found, key=lambda directive: directive.start)

    def definitions(self, source: Source) -> Iterable[Named]:
        pending = source.tree.named_children()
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
