"""From the fields of settings classes to the names of their variables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.base import Named
from ratchets.languages.python.settings.aliases import Aliases
from ratchets.languages.python.settings.models import Model, Models, refuse_too_many
from ratchets.languages.python.settings.syntax import Assignment, Values
from ratchets.languages.trees import span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_UNKNOWN_START = r"^\{.*?\}"
_WRAPPER = r"\b(?:Optional|Union|Annotated)\["


class _Variable(NamedTuple):
    name: str
    field: Assignment
    path: tuple[str, ...]
    """The names of the settings class and of the nested models that lead to the field."""


def find(source: Source, likely_prefix: str) -> Iterator[Named]:
    """Each at the name of its field. `likely_prefix`, unless empty, stands for a prefix that another file defines."""
    for count, (name, field, _) in enumerate(_Reader(source).variables()):
        refuse_too_many(count)
        if likely_prefix:
            name = re.sub(_UNKNOWN_START, lambda _: likely_prefix, name)
        yield Named(name, *span(field.name))


class _Reader:
    def __init__(self, source: Source) -> None:
        self._values = Values(source)
        self._models = Models(source, self._values)
        self._aliases = Aliases(source, self._values)

    def variables(self) -> Iterator[_Variable]:
        """In upper case, unless the class minds the case."""
        for model in self._models.defined:
            if model.version:
                minds_case = self._is_on(model, "case_sensitive")
                for variable in self._variables_of(model):
                    yield variable if minds_case else variable._replace(name=variable.name.upper())

    def _variables_of(self, settings: Model) -> Iterator[_Variable]:
        delimiter = self._text(settings, "env_nested_delimiter")
        most_splits = self._number(settings, "env_nested_max_split")
        pending = [
            _Variable(name, field, (settings.name,))
            for field in settings.fields.values()
            for name in self._names(field, settings, self._text(settings, "env_prefix"))
        ]
        while pending:
            variable = pending.pop()
            yield variable
            if delimiter and (not most_splits or len(variable.path) <= most_splits):
                pending += self._nested(variable, delimiter)

    def _nested(self, outer: _Variable, delimiter: str) -> Iterator[_Variable]:
        """`DB__HOST`, for the field `host` of the model in the field `db`."""
        for model in filter(None, map(self._models.named, _type_names(outer.field))):
            if model.name not in outer.path:
                for field in model.fields.values():
                    for name in self._names(field, model, prefix=""):
                        yield _Variable(outer.name + delimiter + name, field, (*outer.path, model.name))

    def _names(self, field: Assignment, model: Model, prefix: str) -> list[str]:
        """By default the prefix goes before the field's own name, and not before an alias."""
        target = self._text(model, "env_prefix_target") or "variable"
        own_name = field.name.text() if target == "alias" else prefix + field.name.text()
        aliases = self._aliases.of(field, model)
        if not aliases or self._written(model, "validate_by_alias") == "False":
            return [own_name]
        if target != "variable":
            aliases = [prefix + alias for alias in aliases]
        takes_own_name = self._is_on(model, "populate_by_name") or self._is_on(model, "validate_by_name")
        return [*aliases, own_name] if takes_own_name else aliases

    def _written(self, model: Model, option: str) -> str:
        """An option's code, through a constant."""
        value = model.options.get(option)
        return self._values.resolved(value).text() if value else "None"

    def _is_on(self, model: Model, option: str) -> bool:
        return self._written(model, option) == "True"

    def _number(self, model: Model, option: str) -> int:
        written = self._written(model, option)
        return int(written) if re.fullmatch("[0-9]{1,9}", written) else 0

    def _text(self, model: Model, option: str) -> str:
        value = model.options.get(option)
        return self._values.text(value) if value and value.kind() != "none" else ""


def _type_names(field: Assignment) -> list[str]:
    """The classes of which the field may hold one: `Db` in `Optional[Db]`, but not in `list[Db]`."""
    written = re.sub(_WRAPPER, " ", field.annotation.text() if field.annotation else "")
    before_brackets = re.split(r"[(\[]", written)[0]
    return re.findall(r"\w+", before_brackets)
