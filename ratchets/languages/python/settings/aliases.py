"""The names that a field is given in place of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.languages.python import bindings
from ratchets.languages.python.settings import syntax
from ratchets.languages.python.settings.models import Model
from ratchets.languages.python.settings.syntax import Assignment, Values
from ratchets.languages.trees import field_text, items_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

_MODULES = ("pydantic", "pydantic.fields", "pydantic.aliases", "pydantic.v1", "pydantic.v1.fields")


class Aliases:
    def __init__(self, source: Source, values: Values) -> None:
        self._values = values
        self._functions = {
            spelling: name
            for name in ("Field", "AliasChoices", "AliasPath")
            for spelling in [name, *bindings.spellings(source, [f"{module}.{name}" for module in _MODULES])]
        }

    def of(self, field: Assignment, model: Model) -> list[str]:
        """Pydantic 1 takes them from `env`. Pydantic 2 takes them from `validation_alias`, or else from `alias`."""
        arguments = self._field_arguments(field)
        if model.version == 1:
            alias = self._configured(field, model).get("env") or arguments.get("env")
        else:
            alias = arguments.get("validation_alias") or arguments.get("alias")
        return self._names(alias) if alias else []

    def _field_arguments(self, field: Assignment) -> dict[str, SgNode]:
        """The keywords of each `Field(...)`: in `Annotated`, and then as the default."""
        calls = []
        if field.annotation:
            annotation = field.annotation.named_children()[0]
            calls += self._values.resolved(annotation).find_all(kind="call")
        if field.value:
            calls.append(self._values.resolved(field.value))
        arguments: dict[str, SgNode] = {}
        for call in calls:
            if self._function(call) == "Field":
                arguments |= syntax.keywords(call.field("arguments"))
        return {name: value for name, value in arguments.items() if value.kind() != "none"}

    def _configured(self, field: Assignment, model: Model) -> dict[str, SgNode]:
        """What `fields = {"name": {...}}` in pydantic 1's `class Config` has for the field."""
        table = model.options.get("fields")
        entry = self._values.table(table).get(field.name.text()) if table else None
        return self._values.table(entry) if entry else {}

    def _names(self, alias: SgNode) -> list[str]:
        alias = self._values.resolved(alias)
        choices = [alias]
        if alias.kind() in ("list", "tuple", "set"):
            choices = items_of(alias)
        elif self._function(alias) == "AliasChoices":
            choices = items_of(alias.field("arguments"))
        return [self._values.text(self._head(choice)) for choice in choices]

    def _head(self, choice: SgNode) -> SgNode:
        """The first step of an `AliasPath` names the variable, and the others lead into its value."""
        steps = items_of(choice.field("arguments")) if self._function(choice) == "AliasPath" else []
        return steps[0] if steps else choice

    def _function(self, call: SgNode) -> str | None:
        return self._functions.get(field_text(call, "function"))
