"""A file's classes as pydantic builds them: with the options and the fields that they inherit."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.languages.python import bindings
from ratchets.languages.python.settings import syntax
from ratchets.languages.python.settings.syntax import Assignment, Values
from ratchets.languages.trees import field_text, items_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from ratchets.languages.source import Source

MOST_FIELDS = 100_000
"""Of one file's classes together. Inheritance and nested models multiply them."""

_BASES = {
    1: [f"pydantic{inner}.BaseSettings" for inner in ("", ".env_settings", ".v1", ".v1.env_settings")],
    2: ["pydantic_settings.BaseSettings", "pydantic_settings.main.BaseSettings"],
}
"""By pydantic's major version."""
_CONFIG_DICTS = ("pydantic_settings.SettingsConfigDict", "pydantic_settings.main.SettingsConfigDict")
_SETTINGS_OPTIONS = (
    "env_prefix",
    "env_prefix_target",
    "env_nested_delimiter",
    "env_nested_max_split",
    "case_sensitive",
)
"""`BaseSettings` gives each a default, which overrides what an earlier base has."""
_OUTER_NAME = re.compile(r"""["'(\s]*([\w.]*)""")
_FUNCTION = re.compile(r"lambda\b|(?:property|classmethod|staticmethod)\(")


class Model(NamedTuple):
    name: str
    version: int | None
    """Pydantic's major version, for a settings class. `None` for any other class."""
    options: dict[str, SgNode | None]
    """From `model_config`, `class Config` and the class's keywords. `None` is the default."""
    fields: dict[str, Assignment]


class Models:
    def __init__(self, source: Source, values: Values) -> None:
        self._source, self._values = source, values
        self._config_dicts = bindings.spellings(source, _CONFIG_DICTS)
        self._class_variables = {"ClassVar", *self._typing("ClassVar")}
        self._finals = self._typing("Final")
        self._by_name: dict[str, Model] = {}
        for version, names in _BASES.items():  # A file that tries both imports gets the later version.
            defaults: dict[str, SgNode | None] = dict.fromkeys(_SETTINGS_OPTIONS) if version == 2 else {}
            self._by_name |= {name: Model(name, version, defaults, {}) for name in bindings.spellings(source, names)}
        self.defined: list[Model] = []
        field_count = 0
        for definition in source.tree.find_all(kind="class_definition"):
            model = self._model(definition)
            field_count += len(model.fields)
            refuse_too_many(field_count)
            self.defined.append(model)
            self._by_name[model.name] = model

    def named(self, name: str) -> Model | None:
        """The last class of that name."""
        return self._by_name.get(name)

    def _typing(self, name: str) -> set[str]:
        return bindings.spellings(self._source, [f"typing.{name}", f"typing_extensions.{name}"])

    def _model(self, definition: SgNode) -> Model:
        base_names = _base_names(definition)
        bases = [self._by_name[name] for name in base_names if name in self._by_name]
        variables = syntax.assignments(definition)
        own_options = self._options(definition, variables)
        version = next((base.version for base in bases if base.version), None)
        if not version and len(bases) < len(base_names) and self._has_settings_options(variables, own_options):
            version = 2
        options = _inherited_options(bases, version) | self._computed_prefix(variables) | own_options
        return Model(field_text(definition, "name"), version, options, self._fields(bases, variables, version))

    def _options(self, definition: SgNode, variables: dict[str, Assignment]) -> dict[str, SgNode]:
        options: dict[str, SgNode] = {}
        for inner in syntax.statements(definition):
            if inner.kind() == "class_definition" and field_text(inner, "name") == "Config":
                options |= {name: each.value for name, each in syntax.assignments(inner).items() if each.value}
        if config := _model_config(variables):
            options |= self._values.table(config)
        return options | syntax.keywords(definition.field("superclasses"))

    def _has_settings_options(self, variables: dict[str, Assignment], options: dict[str, SgNode]) -> bool:
        """This is all that shows a settings class whose base is in another file."""
        if "env_prefix" in options:
            return True
        config = variables.get("model_config")
        if not config or not config.value:
            return False
        declared = re.findall(r"[\w.]+", config.annotation.text()) if config.annotation else []
        maker = field_text(self._values.resolved(config.value), "function")
        return not self._config_dicts.isdisjoint([maker, *declared])

    def _computed_prefix(self, variables: dict[str, Assignment]) -> dict[str, SgNode]:
        """Where the project's own code makes the options, that code stands for whatever prefix it sets."""
        config = _model_config(variables)
        if not config:
            return {}
        config = self._values.resolved(config)
        maker = field_text(config, "function")
        is_table = maker == "dict" or maker.endswith("ConfigDict") or maker in self._config_dicts
        return {"env_prefix": config} if config.kind() in ("call", "identifier") and not is_table else {}

    def _fields(
        self, bases: list[Model], variables: dict[str, Assignment], version: int | None
    ) -> dict[str, Assignment]:
        fields: dict[str, Assignment] = {}
        for base in reversed(bases):
            fields |= base.fields
        for name, variable in variables.items():
            if not name.startswith("_") and name != "model_config" and self._is_field(variable, version):
                fields[name] = variable
        return fields

    def _is_field(self, variable: Assignment, version: int | None) -> bool:
        if not variable.annotation:  # Only pydantic 1 infers a field from its default.
            return version == 1 and variable.value is not None and not _FUNCTION.match(variable.value.text())
        outer = _OUTER_NAME.findall(variable.annotation.text())[0]
        is_constant = outer in self._finals and variable.value is not None
        return outer not in self._class_variables and not is_constant


def refuse_too_many(fields: int) -> None:
    if fields > MOST_FIELDS:
        raise Unmeasurable(f"its classes have more than {MOST_FIELDS:,} fields in all; exclude it")


def _base_names(definition: SgNode) -> list[str]:
    """Without their type arguments."""
    bases = [node for node in items_of(definition.field("superclasses")) if node.kind() != "keyword_argument"]
    return [base.text().partition("[")[0] for base in bases]


def _model_config(variables: dict[str, Assignment]) -> SgNode | None:
    return variables["model_config"].value if "model_config" in variables else None


def _inherited_options(bases: list[Model], version: int | None) -> dict[str, SgNode | None]:
    """In pydantic 1 the first base wins, and in pydantic 2 the last."""
    if version == 1:
        bases = bases[::-1]
    options: dict[str, SgNode | None] = {}
    for base in bases:
        options |= base.options
    return options
