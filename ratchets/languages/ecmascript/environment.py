"""Reads of environment variables in runtimes, bundlers and frameworks, and literals that look like one's name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages import abridging
from ratchets.languages.base import Named
from ratchets.languages.ecmascript import cuts, names, values, words
from ratchets.languages.ecmascript.constants import Constants
from ratchets.languages.ecmascript.origins import Use
from ratchets.languages.trees import field_text, is_field, of_kinds, parent_of, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_DENO_GETTERS = ("Deno.env.get", "Deno.env.has")
_GET_SECRET = "getSecret"
_ASTRO_GETTER = f"astro:env.server.{_GET_SECRET}"
_GETTERS = (*_DENO_GETTERS, _ASTRO_GETTER)
_DENO_COPY = "Deno.env.toObject"
_ENVIRONMENTS = {
    "process": ("process.env",),
    "meta": ("import.meta.env",),
    "Bun": ("Bun.env",),
    "bun": ("bun.env",),  # `import { env } from "bun"`
    "Deno": (*_DENO_GETTERS, _DENO_COPY),
    "$env/dynamic": ("$env.dynamic.private.env", "$env.dynamic.public.env"),
    "$env/static": ("$env.static.private", "$env.static.public"),
    "$app/env": ("$app.env.private", "$app.env.public"),
    "astro:env": ("astro:env.server", "astro:env.client", _ASTRO_GETTER),
}
"""By a word without which a file cannot reach them. A module has a dot for each slash."""
_MODULE_OF_VARIABLES = r"(?:\$env/static|\$app/env)/(?:private|public)|astro:env/(?:server|client)"
"""SvelteKit's and Astro's, which export each variable under its name."""
_NO_WAY_TO_ENV = r"\s*+(?:\(|=[^=]|\??\.\s*+(?!env\b)[\w$])"
"""After such a word: a call of it, an assignment to it, or another of its members."""
_TAKE_OBJECT_AND_KEY = ("Object.hasOwn", "Reflect.has", "Reflect.get", "Object.prototype.hasOwnProperty.call")
_DENO_WRITERS = ("Deno.env.set", "Deno.env.delete")
_PROPERTIES = ("property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")


class _Read(NamedTuple):
    expression: SgNode
    key: SgNode | None
    """The expression that names the variable."""


def reads(source: Source) -> list[Named]:
    if not words.is_taken(source, "env") and "$env/" not in source.text:
        return []
    owners = {word for word in _ENVIRONMENTS if words.mentions(source, word, unless=_NO_WAY_TO_ENV)}
    wanted = [name for owner in owners for name in _ENVIRONMENTS[owner]]
    return abridging.find(source, {*owners, "env"}, partial(_reads, wanted), cuts.find) if wanted else []


def _reads(wanted: list[str], source: Source) -> Iterator[Named]:
    if re.search(_MODULE_OF_VARIABLES, source.text):
        yield from _imported_variables(source)
    for use in names.find(source, wanted, aliases=True):
        for expression, key in _reads_through(source, use):
            if key and key.text() != _GET_SECRET:
                yield from (Named(name, *span(expression)) for name in source.once(Constants).strings(key))


def _imported_variables(source: Source) -> Iterator[Named]:
    """Each name that is imported, or exported again, from a module of variables. A type is none."""
    for statement in source.tree.find_all(any=of_kinds("import_statement", "export_statement")):
        if re.fullmatch(_MODULE_OF_VARIABLES, field_text(statement, "source")[1:-1]) and not _is_type(statement):
            for item in statement.find_all(any=of_kinds("import_specifier", "export_specifier")):
                name = item.field("name")
                if name and name.text() != _GET_SECRET and not _is_type(item):
                    yield Named(name.text().strip("\"'"), *span(name))


def _is_type(node: SgNode) -> bool:
    return any(child.kind() == "type" for child in node.children())


def literals(source: Source, prefixes: tuple[str, ...]) -> list[Named]:
    """Every string or property that is one word with a prefix, less those under which something is set."""
    spelled = {word for prefix in prefixes for word in re.findall(rf"{re.escape(prefix)}\w*", source.text)}
    return abridging.find(source, spelled, partial(_literals, prefixes), cuts.find)


def _literals(prefixes: tuple[str, ...], source: Source) -> Iterator[Named]:
    starts = "|".join(map(_escaped, prefixes))
    kinds = of_kinds("string", "template_string", *_PROPERTIES)
    for node in source.tree.find_all(any=kinds, regex=rf"""^["'`]?(?:{starts})\w*["'`]?$"""):
        if not _is_written_key(node):
            yield Named(node.text().strip("\"'`"), *span(node))


def _escaped(text: str) -> str:
    """For the scanner's regexes, which are Rust's."""
    return "".join(f"\\x{{{ord(character):x}}}" for character in text)


def _reads_through(source: Source, use: Use) -> Iterator[_Read]:
    if use.name not in (*_GETTERS, _DENO_COPY):
        yield from _reads_of_object(use.node)
    elif call := values.call_of(use.node):
        if use.name in _GETTERS:
            yield _Read(call, values.argument(call, 0))
        else:
            for copy in names.with_aliases(source, Use(use.name, call)):
                yield from _reads_of_object(copy.node)


def _reads_of_object(environment: SgNode) -> Iterator[_Read]:
    """Of an object that has a property for each variable."""
    for key, taker in values.members(environment):
        call = values.call_of(taker)
        if call and key.text() == "hasOwnProperty":
            yield _Read(call, values.argument(call, 0))
        elif not call and not _is_written(taker):
            yield _Read(taker, key)
    if asked := _asked_for_key(environment):
        yield asked


def _asked_for_key(environment: SgNode) -> _Read | None:
    """`key in environment`, or `Object.hasOwn(environment, key)` and its like."""
    node, parent = values.outermost(environment)
    if parent.kind() == "binary_expression" and field_text(parent, "operator") == "in":
        return _Read(parent, parent.field("left")) if is_field(parent, "right", node) else None
    if parent.kind() == "arguments":
        call = parent_of(parent)
        if field_text(call, "function") in _TAKE_OBJECT_AND_KEY:
            return _Read(call, values.argument(call, 1))
    return None


def _is_written_key(key: SgNode) -> bool:
    parent = parent_of(key)
    if parent.kind() == "arguments":
        return field_text(parent_of(parent), "function") in _DENO_WRITERS
    return parent.kind() in ("member_expression", "subscript_expression") and _is_written(parent)


def _is_written(item: SgNode) -> bool:
    """Set or deleted. `+=` and `??=` read first."""
    node, parent = values.outermost(item)
    if parent.kind() == "unary_expression":
        return field_text(parent, "operator") == "delete"
    if parent.kind() in ("assignment_expression", "assignment_pattern"):
        return is_field(parent, "left", node)
    return parent.kind() == "array_pattern" or (parent.kind() == "pair_pattern" and is_field(parent, "value", node))
