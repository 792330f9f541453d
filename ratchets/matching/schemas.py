"""A user's JSON Schema: checked when it is configured, never fetched, and with its regexes in bounded time."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema_specifications import REGISTRY
from referencing import Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012, specification_with

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.matching.regexes import Regex

_KEY = "schema"


class UserSchema:
    def __init__(self, schema: Any) -> None:
        if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
            raise BadSetting(_KEY, "a JSON Schema here must be a table, and its `$schema` a string")
        draft: Any = validators.validator_for(schema, Draft202012Validator)
        try:
            draft.check_schema(schema, format_checker=None)
        except SchemaError as error:
            raise BadSetting(_KEY, f"not a valid JSON Schema at {error.json_path}: {error.message[:200]}") from error
        self._regexes: dict[str, Regex] = {}
        resource = specification_with(schema.get("$schema", ""), DRAFT202012).create_resource(schema)
        self._prepare(resource, REGISTRY.resolver_with_root(resource))
        keywords = {
            "pattern": self._pattern,
            "patternProperties": self._pattern_properties,
            "additionalProperties": self._additional_properties,
        }
        # With `$schema` left in, a `$ref` to the root would bring the stock keywords back.
        plain = {key: value for key, value in schema.items() if key != "$schema"}
        extend: Any = validators.extend
        self._validator = extend(draft, keywords)(plain, registry=REGISTRY)

    def errors(self, document: Any) -> list[ValidationError]:
        try:
            return list(self._validator.iter_errors(document))
        except (RecursionError, Unresolvable) as error:
            raise Unmeasurable("a `$ref` of the rule's schema leads nowhere, or in a circle; correct it") from error

    def _prepare(self, resource: Resource[Any], resolver: Any) -> None:
        schema = resource.contents if isinstance(resource.contents, dict) else {}
        for pattern in (schema.get("pattern", ""), *schema.get("patternProperties", ())):
            self._search(pattern, "")
        try:
            if isinstance(reference := schema.get("$ref"), str):
                resolver.lookup(reference)
        except Unresolvable as error:
            raise BadSetting(
                _KEY, f"`$ref` {reference} is not in this schema, and nothing is fetched; inline it"
            ) from error
        for part in resource.subresources():
            self._prepare(part, resolver.in_subresource(part))

    def _search(self, pattern: str, text: str) -> bool:
        if pattern not in self._regexes:
            self._regexes[pattern] = Regex(_KEY, pattern, multiline=False)
        return bool(self._regexes[pattern].matches(text))

    def _pattern(self, _: Any, pattern: str, value: Any, __: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not self._search(pattern, value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def _pattern_properties(self, validator: Any, parts: Any, value: Any, _: Any) -> Iterator[ValidationError]:
        for name in value if isinstance(value, dict) else ():
            for pattern, part in parts.items():
                if self._search(pattern, name):
                    yield from validator.descend(value[name], part, path=name, schema_path=pattern)

    def _additional_properties(self, validator: Any, part: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
        """One error for each property, so that a second one is growth."""
        for name in value if isinstance(value, dict) else ():
            patterns = schema.get("patternProperties", ())
            if name in schema.get("properties", ()) or any(self._search(pattern, name) for pattern in patterns):
                continue
            if part is False:
                yield ValidationError(f"{name!r} is not an allowed property", path=[name])
            else:
                yield from validator.descend(value[name], part, path=name)
