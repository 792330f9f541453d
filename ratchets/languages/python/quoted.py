"""The strings that a type checker reads as types."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

from ratchets.languages.python import bindings, names
from ratchets.languages.trees import field_text, is_field, items_of, parent_of, shallow, span
from ratchets.sites import Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_SUBSCRIPTS = ("subscript", "generic_type")
_PARTS_OF_TYPES = {
    *_SUBSCRIPTS,
    *("type", "type_parameter", "union_type", "constrained_type", "splat_type", "binary_operator"),
    *("list", "tuple", "parenthesized_expression", "concatenated_string"),
}
_GENERICS = {
    *("dict", "frozenset", "list", "set", "tuple", "type", "DefaultDict", "Deque", "Dict", "FrozenSet", "List", "Set"),
    *("Tuple", "Type", "Annotated", "Callable", "Optional", "Union", "Awaitable", "Coroutine", "Collection"),
    *("Iterable", "Iterator", "Generator", "AsyncIterable", "AsyncIterator", "AsyncGenerator", "Sequence", "Mapping"),
    *("MutableSequence", "MutableMapping"),
}
"""What takes types in its square brackets, even outside an annotation. Any other name may be a table."""
_TYPE_POSITIONS = {"cast": 0, "ForwardRef": 0, "assert_type": 1, "NewType": 1, "TypeAliasType": 1}
"""By a function of `typing`, the argument that is a type."""
_TYPE_KEYWORDS = {"cast": ("typ",), "TypeVar": ("bound", "default"), "TypeAliasType": ("value",)}
_MODULES = ("typing", "typing_extensions")


def types(source: Source, holding: str) -> list[Span]:
    """Those in which the regex `holding` matches."""
    strings = shallow(source.tree.find_all(kind="string", regex=holding))
    return [span(string) for string in strings if source.once(_Typing).is_type(string)]


class _Typing:
    """Knows how one file spells the names of `typing`."""

    def __init__(self, source: Source) -> None:
        self._names = {
            spelling: name
            for name in ("Annotated", "Literal", "TypeAlias", "TypeVar", *_TYPE_POSITIONS)
            for spelling in bindings.spellings(source, [f"{module}.{name}" for module in _MODULES])
        }
        self._item_starts: dict[Span, list[int]] = {}

    def is_type(self, string: SgNode) -> bool:
        """Climb to the top of the expression, and look at the brackets on the way."""
        node, parent = string, parent_of(string)
        is_in_type = is_in_brackets = False
        while parent.kind() in _PARTS_OF_TYPES:
            if parent.kind() in _SUBSCRIPTS:
                head = self._head(parent)
                if head == "Literal" or (head == "Annotated" and not self._is_annotated_type(string, parent)):
                    return False
                is_in_type |= head in _GENERICS
                is_in_brackets = True
            is_in_type |= parent.kind() == "type"
            node, parent = parent, parent_of(parent)
        is_base_class = is_in_brackets and parent_of(parent).kind() == "class_definition"
        return is_in_type or is_base_class or self._takes_type(parent, node)

    def _head(self, subscript: SgNode) -> str:
        written = (subscript.child(0) or subscript).text()
        return self._names.get(written) or names.last_word(written)

    def _takes_type(self, parent: SgNode, node: SgNode) -> bool:
        """Whether the node is the value of a `TypeAlias`, or an argument that a function of `typing` reads as one."""
        if parent.kind() == "assignment":
            return is_field(parent, "right", node) and self._names.get(field_text(parent, "type")) == "TypeAlias"
        if parent.kind() == "keyword_argument":
            return field_text(parent, "name") in _TYPE_KEYWORDS.get(self._function(parent_of(parent)), ())
        if parent.kind() != "argument_list" or not (function := self._function(parent)):
            return False
        position = self._position(node, parent)
        return position > 0 if function == "TypeVar" else position == _TYPE_POSITIONS.get(function)

    def _function(self, arguments: SgNode) -> str:
        """Empty unless it is one of `typing`."""
        return self._names.get(field_text(parent_of(arguments), "function"), "")

    def _is_annotated_type(self, string: SgNode, subscript: SgNode) -> bool:
        """Whether the string stands in the first item of `Annotated[...]`. The grammar has two shapes for that."""
        if subscript.kind() == "generic_type":
            return self._position(string, subscript.named_children()[-1]) == 0
        return self._position(string, subscript) == 1

    def _position(self, node: SgNode, parent: SgNode) -> int:
        """Of the parent's item that holds the node, from 0."""
        if span(parent) not in self._item_starts:
            self._item_starts[span(parent)] = [span(item)[0] for item in items_of(parent)]
        return bisect_right(self._item_starts[span(parent)], span(node)[0]) - 1
