"""Data files that break a JSON Schema."""

from collections.abc import Iterable

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.kinds.base import Example, Kind, Settings
from ratchets.languages.source import Source
from ratchets.matching import documents
from ratchets.sites import Site


class SchemaKind(Kind):
    summary = "Places where a JSON, TOML or YAML file breaks a JSON Schema."
    explanation = """
        A site is keyed by where it is and by the keyword that it breaks. The schema is written inline, or is a file
        in the repository, which then counts as part of the configuration. Nothing is fetched, so a `$ref` must stay
        inside the schema. Without `$schema`, the draft is 2020-12.
    """
    fix = "make the file fit the rule's schema"
    options = {"schema": {"type": ["object", "string"], "description": "A JSON Schema, or the path of one."}}
    required = ("schema", "include")
    endings = documents.ENDINGS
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
        schema = settings["schema"]
        try:
            self._schema = UserSchema(
                documents.read(schema, settings["attached"][schema])[0] if isinstance(schema, str) else schema
            )
        except Unmeasurable as error:
            raise BadSetting("schema", f"{schema}: {error}") from error

    def scan(self, source: Source) -> Iterable[Site]:
        errors = [e for document in documents.read(source.path, source.text) for e in self._schema.errors(document)]
        locate = documents.Locator(source.text if errors else "")
        for error in errors:
            place = "".join("/*" if isinstance(step, int) else f"/{step}" for step in error.absolute_path)
            missing = error.message.partition(" is a required")[0].strip("'\"") if error.validator == "required" else ""
            key = f"{place}{f'/{missing}' * bool(missing) or '/' * (not place)}:{error.validator or 'false'}"
            message = error.message if len(error.message) < 200 else f"{error.message[:60]}...{error.message[-120:]}"
            # The same breach in another file is another breach, so the path is part of the fingerprint.
            identity = source.path + error.message
            yield source.site(key, *locate(error.absolute_path), identity, f"breach at {place or '/'}: {message}")
