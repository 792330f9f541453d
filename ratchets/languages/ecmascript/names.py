"""The places that spell a dotted name, through imports, `require`, the global object and local aliases."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ratchets.languages import abridging
from ratchets.languages.base import Named, leading_parts
from ratchets.languages.ecmascript import cuts, origins, values, words
from ratchets.languages.ecmascript.origins import Use
from ratchets.languages.ecmascript.scopes import Scopes
from ratchets.languages.trees import field_text, parent_of, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_VARIABLES = ("identifier", "shorthand_property_identifier_pattern")


def references(source: Source, names: Collection[str]) -> list[Named]:
    """The uses of the names that a rule retires."""
    names = {name for name in names if _may_be_used(source, name)}
    parts = {part for name in names for part in name.split(".")}
    return abridging.find(source, parts, partial(_references, names), cuts.find) if names else []


def _references(names: Collection[str], source: Source) -> list[Named]:
    return [Named(use.name, *span(use.node)) for use in find(source, names, local_heads=True)]


def find(source: Source, names: Collection[str], aliases: bool = False, local_heads: bool = False) -> list[Use]:
    """The uses of dotted names, in order. With `aliases`, also those through `const short = the.name`.

    With `local_heads`, a name with a dot may start at a parameter or a local variable.
    """
    names = {name for name in names if _may_be_used(source, name)}
    if not names:
        return []
    search = _Search(source, names, aliases)
    starts = origins.find(source, search.leading)
    if local_heads:
        starts += search.from_local_heads()
    return search.uses_from(starts)


def with_aliases(source: Source, use: Use) -> list[Use]:
    """An expression, and the reads of the variables that get its value."""
    return _Search(source, {use.name}, aliases=True).uses_from([use])


def _may_be_used(source: Source, name: str) -> bool:
    owner, _, word = name.rpartition(".")
    return words.is_taken(source, word) if owner else words.mentions(source, word)


class _Search:
    """Follows values from member to member and from variable to variable, as long as they lead to a wanted name."""

    def __init__(self, source: Source, names: set[str], aliases: bool) -> None:
        self._names, self._aliases = names, aliases
        self._scopes = source.once(Scopes)
        self.leading = leading_parts(names)
        if any("." not in name and words.is_taken(source, name) for name in self.leading):
            self.leading.add(origins.NAMELESS)

    def from_local_heads(self) -> Iterator[Use]:
        """The first steps from the parameters and local variables that are named like the start of a dotted name."""
        for head in {name.partition(".")[0] for name in self._names if "." in name}:
            for read in self._scopes.local_reads(head):
                yield from self._steps(Use(head, read), into_aliases=head not in self._names)

    def uses_from(self, starts: Iterable[Use]) -> list[Use]:
        seen: dict[tuple[Span, str], Use] = {}
        pending = list(starts)
        while pending:
            use = pending.pop()
            place = (span(use.node), use.name)
            if use.name in self.leading and place not in seen:
                seen[place] = use
                pending += self._steps(use, into_aliases=self._aliases or use.imported or use.name not in self._names)
        return [seen[place] for place in sorted(seen) if self._counts(seen[place])]

    def _counts(self, use: Use) -> bool:
        if use.name not in self._names or (use.imported and not self._aliases):
            return False
        return parent_of(use.node).kind() != "jsx_closing_element"

    def _steps(self, use: Use, into_aliases: bool) -> Iterator[Use]:
        """Where the value goes next."""
        yield from _members(use)
        node, parent = values.outermost(use.node)
        if parent.kind() == "binary_expression" and field_text(parent, "operator") in ("??", "||"):
            yield from self._steps(use._replace(node=parent), into_aliases)
        alias = values.target_of(node, parent)
        if into_aliases and alias and alias.kind() in _VARIABLES:
            reads = self._scopes.reads(alias.text(), self._scopes.scope_of(alias))
            yield from (Use(use.name, read) for read in reads if span(read) != span(alias))


def _members(use: Use) -> Iterator[Use]:
    for key, taker in values.members(use.node):
        if name := values.spelled(key):
            is_bound = taker.kind() not in values.MEMBERS or values.target_of(*values.outermost(taker)) is not None
            yield Use(origins.joined(use.name, name), taker, use.imported and is_bound)
