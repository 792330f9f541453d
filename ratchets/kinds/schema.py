"""Data files that break a JSON Schema."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.folders import name_of
from ratchets.kinds.base import Example, Kind, Settings
from ratchets.languages.source import Source
from ratchets.matching import documents
from ratchets.matching.locations import Steps, locator
from ratchets.sites import Site

if TYPE_CHECKING:
    from jsonschema import ValidationError


class _Breach(NamedTuple):
    """What is kept of the library's error, which takes kilobytes and holds on to the document."""

    steps: Steps
    place: str
    key: str
    message: str


class SchemaKind(Kind):
    summary = "Places where a JSON, TOML or YAML file breaks a JSON Schema."
    explanation = """
        A site is keyed by where it is and by the keyword that it breaks. The schema is written inline, or is a file
        in the repository, which then counts as part of the configuration. Nothing is fetched, so a `$ref` must stay
        inside the schema. Without `$schema`, the draft is 2020-12. Its regexes are JavaScript's, and `format` is not
        checked. A file with another ending, such as `.prettierrc`, is read if `include` names it. Each property that is
        not allowed is a site, and so is each repeat under `uniqueItems`.

        A schema has ten seconds for a document, and a minute more per megabyte. After that the file is unmeasured.
    """
    fix = "make the file fit the rule's schema"
    options = {"schema": {"type": ["object", "string"], "description": "A JSON Schema, or the path of one."}}
    required = ("schema", "include")
    endings = ("",)
    revision = 3
    examples = (
        Example(
            'include = ["package.json"]\nschema = { required = ["private"], properties.private.const = true }',
            passes={"web/package.json": '{"name": "web", "private": true}\n'},
            fails={"web/package.json": '{"name": "web"}\n'},
        ),
    )

    @classmethod
    def attachments(cls, table: Settings) -> list[str]:
        return [table["schema"]] if isinstance(table["schema"], str) else []

    def __init__(self, settings: Settings, folder: str) -> None:
        from ratchets.matching.schemas import UserSchema

        super().__init__(settings, folder)
        self._named = {pattern.rpartition("/")[2] for pattern in settings["include"]}
        schema = settings["schema"]
        if isinstance(schema, str):
            try:
                schema = documents.read(schema, settings["attached"][schema])[0]
            except Unmeasurable as error:
                raise BadSetting("schema", f"{schema}: {error}") from error
        self._schema = UserSchema(schema)

    def reads(self, path: str) -> bool:
        return path.endswith(documents.ENDINGS) or name_of(path) in self._named

    def scan(self, source: Source) -> Iterable[Site]:
        breaches = list(self._breaches(source))
        if not breaches:
            return
        locate = locator(documents.form_of(source.path, source.text), source.text)
        for breach in breaches:
            start, end = locate(breach.steps)
            # The same breach in another file is another breach, so the path is part of the fingerprint.
            identity = source.path + breach.message
            detail = f"breach at {breach.place or '/'}: {_shortened(breach.message)}"
            yield source.site(breach.key, start, end, identity, detail)

    def _breaches(self, source: Source) -> Iterator[_Breach]:
        for index, document in enumerate(documents.read(source.path, source.text)):
            for error in self._schema.errors(document, source.size):
                yield _Breach((index, *error.absolute_path), _place(error), _key(error), error.message)


def _place(error: ValidationError) -> str:
    """The pointer to the value, with `*` for an index, so that a new item moves no breach."""
    return "".join("/*" if isinstance(step, int) else f"/{step}" for step in error.absolute_path)


def _key(error: ValidationError) -> str:
    place = _place(error)
    if error.validator == "required":
        missing = error.message.partition(" is a required")[0].strip("'\"")
        place += f"/{missing}"
    elif error.validator == "uniqueItems":
        place = place.removesuffix("/*")  # The site is the repeated item, but the demand is on its list.
    # Two branches of `allOf` with one keyword are two demands, and mending one does not pay for the other.
    branches = [f"[{step}]" for before, step in pairwise(error.absolute_schema_path) if before == "allOf"]
    return f"{place or '/'}:{error.validator or 'false'}{''.join(branches)}"


def _shortened(message: str) -> str:
    return message if len(message) < 200 else f"{message[:60]}...{message[-120:]}"
