"""The keywords of JSON Schema that ratchet applies itself.

The library's own run regexes with Python's `re`, which has no time limit and no `\\p{L}`, and give one error for all
the properties that are not allowed, so that a second one would not be growth. Their `uniqueItems` and
`unevaluatedItems` take quadratic time, and their `anyOf` and `oneOf` keep every error of every part.
"""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from jsonschema import ValidationError
from referencing.jsonschema import DRAFT202012, lookup_recursive_ref

from ratchets.errors import Unmeasurable
from ratchets.matching.regexes import Regex, from_javascript

KEY = "schema"
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
SECONDS, SECONDS_PER_MILLION = 10, 60
"""Of the processor's time for one document, and more for each million characters of its file."""

Errors = Iterator[ValidationError]
Keyword = Callable[[Any, Any, Any, Any], Errors]
"""It takes the validator, the keyword's value, the value to check, and the schema that the keyword stands in."""
_Applied = Iterator[tuple[dict[str, Any], Any]]
"""Schemas, each with the resolver of its references."""


class Keywords:
    def __init__(self, draft: Any) -> None:
        self._stock: dict[str, Keyword] = draft.VALIDATORS
        self._regexes: dict[str, Regex] = {}
        self._deadline = 0.0
        self._gave_up = False

    def replacements(self) -> dict[str, Keyword]:
        own: dict[str, Keyword] = {
            "anyOf": _any_of,
            "oneOf": _one_of,
            "uniqueItems": _unique_items,
            "pattern": self._pattern,
            "patternProperties": self._pattern_properties,
            "additionalProperties": self._additional_properties,
            "unevaluatedProperties": self._unevaluated_properties,
            "unevaluatedItems": self._unevaluated_items,
            **{keyword: partial(self._reference, keyword) for keyword in REFERENCES},
        }
        return {keyword: function for keyword, function in own.items() if keyword in self._stock}

    def compile(self, schema: dict[str, Any]) -> None:
        """Raises `BadSetting` for a regex of this schema, its parts aside, that is not valid."""
        for pattern in (schema.get("pattern", ""), *schema.get("patternProperties", ())):
            self._search(pattern, "")

    def start(self, size: int) -> None:
        self._deadline = time.process_time() + SECONDS + SECONDS_PER_MILLION * size / 1e6

    def _keep_time(self) -> None:
        """References that branch can double the work at each step. Once one file has run out, all others do."""
        if self._gave_up or time.process_time() > self._deadline:
            self._gave_up = True
            raise Unmeasurable("the rule's schema ran out of time; let fewer of its `$ref`s lead to the same parts")

    def _search(self, pattern: str, text: str) -> bool:
        if pattern not in self._regexes:
            self._regexes[pattern] = Regex(KEY, from_javascript(pattern), multiline=False)
        return bool(self._regexes[pattern].matches(text))

    def _reference(self, keyword: str, validator: Any, reference: Any, value: Any, schema: Any) -> Errors:
        self._keep_time()
        return self._stock[keyword](validator, reference, value, schema)

    def _pattern(self, validator: Any, pattern: str, value: Any, schema: Any) -> Errors:
        if isinstance(value, str) and not self._search(pattern, value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def _pattern_properties(self, validator: Any, parts: Any, value: Any, schema: Any) -> Errors:
        if not isinstance(value, dict):
            return
        for name, member in value.items():
            for pattern, part in parts.items():
                if self._search(pattern, name):
                    yield from validator.descend(member, part, path=name, schema_path=pattern)

    def _additional_properties(self, validator: Any, part: Any, value: Any, schema: Any) -> Errors:
        if isinstance(value, dict):
            yield from _other_properties(validator, part, value, self._described(schema, value))

    def _unevaluated_properties(self, validator: Any, part: Any, value: Any, schema: Any) -> Errors:
        if not isinstance(value, dict):
            return
        evaluated: set[str] = set()
        for applied, _ in self._applied_beside("unevaluatedProperties", validator, schema, value):
            if "additionalProperties" in applied or "unevaluatedProperties" in applied:
                return
            evaluated |= self._described(applied, value)
        yield from _other_properties(validator, part, value, evaluated)

    def _unevaluated_items(self, validator: Any, part: Any, value: Any, schema: Any) -> Errors:
        if not isinstance(value, list):
            return
        evaluated: set[int] = set()
        for applied, resolver in self._applied_beside("unevaluatedItems", validator, schema, value):
            evaluated.update(self._described_items(validator, resolver, applied, value))
        others = (item for index, item in enumerate(value) if index not in evaluated)
        refused = [item for item in others if not _passes(validator, item, part)]
        if refused:
            yield ValidationError(f"the unevaluated items {refused!r} are not allowed")

    def _described_items(self, validator: Any, resolver: Any, schema: dict[str, Any], value: list[Any]) -> set[int]:
        """The indexes that a schema takes. Before draft 2020-12, `items` may be a list, and `contains` takes none."""
        if "prefixItems" in self._stock:
            leading, takes_rest = schema.get("prefixItems", ()), "items" in schema
        elif isinstance(schema.get("items"), list):
            leading, takes_rest = schema["items"], "additionalItems" in schema
        else:
            leading, takes_rest = (), "items" in schema
        if takes_rest or "unevaluatedItems" in schema:
            return set(range(len(value)))
        indexes = set(range(len(leading)))
        if "contains" in schema and "prefixItems" in self._stock:
            wanted = schema["contains"]
            indexes.update(index for index, item in enumerate(value) if _fits(validator, resolver, item, wanted))
        return indexes

    def _described(self, schema: dict[str, Any], value: dict[str, Any]) -> set[str]:
        """The names that `properties` and `patternProperties` take."""
        patterns = schema.get("patternProperties", ())
        listed = schema.get("properties", ())
        return {name for name in value if name in listed or any(self._search(pattern, name) for pattern in patterns)}

    def _applied_beside(self, keyword: str, validator: Any, schema: dict[str, Any], value: Any) -> _Applied:
        siblings = {name: item for name, item in schema.items() if name != keyword}
        # The library has no public way to the resolver of the schema that it is applying.
        return self._applied(validator, validator._resolver, siblings, value)

    def _applied(self, validator: Any, resolver: Any, schema: Any, value: Any) -> _Applied:
        """A schema, and those of its parts that apply to the same value."""
        self._keep_time()
        if not isinstance(schema, dict):
            return
        yield schema, resolver
        for keyword in REFERENCES:
            if keyword in schema and keyword in self._stock:
                is_recursive = keyword == "$recursiveRef"
                found = lookup_recursive_ref(resolver) if is_recursive else resolver.lookup(schema[keyword])
                yield from self._applied(validator, found.resolver, found.contents, value)
        for part in _applied_parts(schema, value, partial(_fits, validator, resolver, value)):
            yield from self._applied(validator, _inside(resolver, part), part, value)


def _passes(validator: Any, value: Any, part: Any) -> bool:
    return next(validator.descend(value, part), None) is None


def _any_of(validator: Any, parts: list[Any], value: Any, schema: Any) -> Errors:
    if not any(_passes(validator, value, part) for part in parts):
        yield ValidationError(f"{value!r} is not valid under any of the given schemas")


def _one_of(validator: Any, parts: list[Any], value: Any, schema: Any) -> Errors:
    passed = [part for part in parts if _passes(validator, value, part)]
    if not passed:
        yield ValidationError(f"{value!r} is not valid under any of the given schemas")
    elif len(passed) > 1:
        yield ValidationError(f"{value!r} is valid under each of {', '.join(map(repr, passed))}")


def _unique_items(validator: Any, is_demanded: bool, value: Any, schema: Any) -> Errors:
    """One error for each item that repeats an earlier one."""
    if not is_demanded or not isinstance(value, list):
        return
    seen = set()
    for index, item in enumerate(value):
        spelling = json.dumps(_with_whole_numbers(item), sort_keys=True)
        if spelling in seen:
            yield ValidationError(f"{item!r} repeats an earlier item", path=[index])
        seen.add(spelling)


def _with_whole_numbers(value: Any) -> Any:
    """To JSON Schema, `1.0` is `1`."""
    if isinstance(value, dict):
        return {name: _with_whole_numbers(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_with_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _inside(resolver: Any, part: Any) -> Any:
    return resolver.in_subresource(DRAFT202012.create_resource(part))


def _fits(validator: Any, resolver: Any, value: Any, part: Any) -> bool:
    return next(validator.descend(value, part, resolver=_inside(resolver, part)), None) is None


def _applied_parts(schema: dict[str, Any], value: Any, fits: Callable[[Any], bool]) -> Iterator[Any]:
    """A part of `allOf` counts even if it fails, since that failure is a breach of its own."""
    yield from schema.get("allOf", ())
    yield from filter(fits, [*schema.get("anyOf", ()), *schema.get("oneOf", ())])
    if isinstance(value, dict):
        yield from (part for name, part in schema.get("dependentSchemas", {}).items() if name in value)
    if "if" in schema:
        branches = ("if", "then") if fits(schema["if"]) else ("else",)
        yield from (schema[keyword] for keyword in branches if keyword in schema)


def _other_properties(validator: Any, part: Any, value: dict[str, Any], taken: set[str]) -> Errors:
    for name, member in value.items():
        if name in taken:
            continue
        if part is False:
            yield ValidationError(f"{name!r} is not an allowed property", path=[name])
        else:
            yield from validator.descend(member, part, path=name)
