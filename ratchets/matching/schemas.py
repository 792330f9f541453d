"""A user's JSON Schema: checked when it is configured, never fetched, and applied in bounded time."""

import copy
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import jsonschema
from jsonschema import SchemaError, ValidationError, validators
from jsonschema_specifications import REGISTRY
from referencing import Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.matching.keywords import KEY, REFERENCES, Keywords

_DRAFTS = {
    "draft-03": jsonschema.Draft3Validator,
    "draft-04": jsonschema.Draft4Validator,
    "draft-06": jsonschema.Draft6Validator,
    "draft-07": jsonschema.Draft7Validator,
    "2019-09": jsonschema.Draft201909Validator,
    "2020-12": jsonschema.Draft202012Validator,
}
_BAD_REFERENCE = (Unresolvable, ValueError, TypeError, LookupError, AttributeError)
"""A pointer that runs into a string or a list raises whatever indexing that raises."""


class UserSchema:
    def __init__(self, schema: Any) -> None:
        """Raises `BadSetting`."""
        if isinstance(schema, bool):
            schema = {"allOf": [schema]}
        if not isinstance(schema, dict):
            raise BadSetting(KEY, "a JSON Schema must be a table, or `true` or `false`")
        schema = copy.deepcopy(schema)
        self._draft = _draft_of(schema, jsonschema.Draft202012Validator)
        self._specification = specification_with(self._draft.META_SCHEMA["$schema"])
        self._keywords = Keywords(self._draft)
        self._prepared: set[int] = set()
        try:
            self._prepare_all(schema)
        except RecursionError as error:
            raise BadSetting(KEY, "it nests too deep; move some parts to `$defs`") from error
        extend: Any = validators.extend
        self._validator = extend(self._draft, self._keywords.replacements())(schema, registry=REGISTRY)

    def errors(self, document: Any, size: int) -> Iterator[ValidationError]:
        """`size` is the length of the document's text, by which its time is measured out."""
        self._keywords.start(size)
        try:
            yield from self._validator.iter_errors(document)
        except (RecursionError, Unresolvable) as error:
            raise Unmeasurable("a `$ref` of the rule's schema leads nowhere, or in a circle; correct it") from error
        except (ArithmeticError, ValueError) as error:
            raise Unmeasurable(f"the rule's schema cannot compute with a number in it ({error}); correct it") from error

    def _prepare_all(self, schema: dict[str, Any]) -> None:
        """A `$ref` may lead to a part that stands under no keyword, which is then checked as a schema too."""
        self._check(schema, "not a valid JSON Schema")
        parts = self._prepare(schema)
        root = self._specification.create_resource(schema)
        try:
            pending = self._with_resolvers(root, REGISTRY.resolver_with_root(root), parts)
        except _BAD_REFERENCE as error:
            raise BadSetting(KEY, f"an `$id` is not a valid address ({error}); correct it") from error
        while pending:
            part, resolver = pending.pop()
            for keyword in REFERENCES:
                if keyword in part and keyword in self._draft.VALIDATORS:
                    pending += self._follow(keyword, part[keyword], resolver)

    def _follow(self, keyword: str, reference: Any, resolver: Any) -> list[tuple[Any, Any]]:
        """The parts that a reference brings in and that were not known yet."""
        try:
            found = resolver.lookup(reference)
        except _BAD_REFERENCE as error:
            cause = f"`{keyword}` {reference} is not in this schema, and nothing is fetched; inline it"
            raise BadSetting(KEY, cause) from error
        target = found.contents
        if isinstance(target, bool) or id(target) in self._prepared or id(target) in _official_parts():
            return []
        self._check(target, f"`{keyword}` {reference} leads to what is not a valid JSON Schema")
        parts = self._prepare(target)
        return self._with_resolvers(self._specification.create_resource(target), found.resolver, parts)

    def _check(self, schema: Any, complaint: str) -> None:
        try:
            self._draft.check_schema(schema, format_checker=None)
        except SchemaError as error:
            raise BadSetting(KEY, f"{complaint} at {error.json_path}: {error.message[:200]}") from error

    def _prepare(self, schema: dict[str, Any]) -> set[int]:
        """Respell what the library stumbles on, and compile the regexes. Gives the ids of the parts that are new."""
        parts, pending = set(), [schema]
        while pending:
            part = pending.pop()
            if not isinstance(part, dict) or id(part) in self._prepared:
                continue
            self._prepared.add(id(part))
            parts.add(id(part))
            if _draft_of(part, self._draft) is not self._draft:
                raise BadSetting(KEY, f"a part has another `$schema`, {part['$schema']}; use one draft throughout")
            part.pop("$schema", None)  # The library would go back to its own keywords there.
            _respell_lists(part, self._draft)
            self._keywords.compile(part)
            pending += self._specification.subresources_of(part)
        return parts

    def _with_resolvers(self, resource: Resource[Any], resolver: Any, wanted: set[int]) -> list[tuple[Any, Any]]:
        """Each of the wanted parts in a resource, with the resolver of its references."""
        if id(resource.contents) not in wanted:
            return []
        found = [(resource.contents, resolver)]
        for part in resource.subresources():
            if isinstance(part.contents, dict):
                found += self._with_resolvers(part, resolver.in_subresource(part), wanted)
        return found


def _draft_of(schema: dict[str, Any], default: Any) -> Any:
    """People write a draft's address with `http` or `https`, and with or without its `#`."""
    address = schema.get("$schema", "")
    if not isinstance(address, str):
        raise BadSetting(KEY, "its `$schema` must be a string")
    draft = re.search("|".join(_DRAFTS), address)
    return _DRAFTS[draft[0]] if draft else default


def _respell_lists(schema: dict[str, Any], draft: Any) -> None:
    """The library takes all values of `dependencies` to be like the first, and `extends` to be a list."""
    if "extends" in draft.VALIDATORS and isinstance(schema.get("extends"), dict):
        schema["extends"] = [schema["extends"]]
    dependencies = schema.get("dependencies")
    if "dependencies" not in draft.VALIDATORS or not isinstance(dependencies, dict):
        return
    if any(isinstance(value, dict) for value in dependencies.values()):
        for name, value in dependencies.items():
            dependencies[name] = _as_schema(name, value)


def _as_schema(name: str, dependency: Any) -> Any:
    if isinstance(dependency, bool):
        return {"allOf": [dependency]}
    return dependency if isinstance(dependency, dict) else {"dependencies": {name: dependency}}


@cache
def _official_parts() -> set[int]:
    """The ids of the drafts' own schemas and their parts, which are shared and must stay as they are."""
    ids, pending = set(), [REGISTRY[address].contents for address in REGISTRY]
    while pending:
        value = pending.pop()
        ids.add(id(value))
        members = value.values() if isinstance(value, dict) else value
        pending += [member for member in members if isinstance(member, dict | list)]
    return ids
