"""Data files that break a JSON Schema."""

from collections.abc import Iterable
from itertools import pairwise

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.kinds.base import Example, Kind, Settings
from ratchets.languages.source import Source
from ratchets.matching import documents
from ratchets.matching.locations import locator
from ratchets.sites import Site


class SchemaKind(Kind):
    summary = "Places where a JSON, TOML or YAML file breaks a JSON Schema."
    explanation = """
        A site is keyed by where it is and by the keyword that it breaks. The schema is written inline, or is a file
        in the repository, which then counts as part of the configuration. Nothing is fetched, so a `$ref` must stay
        inside the schema. Without `$schema`, the draft is 2020-12. A file with another ending, such as
        `.prettierrc`, is read if `include` names it.
    """
    fix = "make the file fit the rule's schema"
    options = {"schema": {"type": ["object", "string"], "description": "A JSON Schema, or the path of one."}}
    required = ("schema", "include")
    endings = ("",)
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
        try:
            self._schema = UserSchema(
                documents.read(schema, settings["attached"][schema])[0] if isinstance(schema, str) else schema
            )
        except Unmeasurable as error:
            raise BadSetting("schema", f"{schema}: {error}") from error

    def reads(self, path: str) -> bool:
        return path.endswith(documents.ENDINGS) or path.rpartition("/")[2] in self._named

    def scan(self, source: Source) -> Iterable[Site]:
        read = enumerate(documents.read(source.path, source.text))
        errors = [(index, error) for index, document in read for error in self._schema.errors(document)]
        locate = locator(documents.form_of(source.path, source.text), source.text if errors else "")
        for index, error in errors:
            place = "".join("/*" if isinstance(step, int) else f"/{step}" for step in error.absolute_path)
            missing = error.message.partition(" is a required")[0].strip("'\"") if error.validator == "required" else ""
            # Two branches of `allOf` with one keyword are two demands, and mending one does not pay for the other.
            branches = "".join(
                f"[{step}]" for before, step in pairwise(error.absolute_schema_path) if before == "allOf"
            )
            key = f"{place + f'/{missing}' * bool(missing) or '/'}:{error.validator or 'false'}{branches}"
            message = error.message if len(error.message) < 200 else f"{error.message[:60]}...{error.message[-120:]}"
            # The same breach in another file is another breach, so the path is part of the fingerprint.
            start, end = locate([index, *error.absolute_path])
            yield source.site(key, start, end, source.path + error.message, f"breach at {place or '/'}: {message}")
