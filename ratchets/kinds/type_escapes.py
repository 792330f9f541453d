"""Ways past the type checker, other than casts and comments."""

from collections.abc import Iterable

from ratchets import strictness
from ratchets.kinds.base import Example, Kind
from ratchets.languages.base import ANY, JSDOC_ANY, JSDOC_CAST, NON_NULL, PYTHON_ANY
from ratchets.languages.source import Source
from ratchets.languages.unwrapped import Unwrapped
from ratchets.sites import Site

_NOUNS = {
    ANY: "explicit `any`",
    NON_NULL: "non-null assertion",
    JSDOC_CAST: "JSDoc cast",
    JSDOC_ANY: "`any` in JSDoc",
    PYTHON_ANY: "use of `Any`",
}
_FIXES = {
    ANY: "name the type, or take `unknown` and narrow it",
    NON_NULL: "check for null, or give the value a type that cannot be null",
    JSDOC_CAST: "narrow the type, or declare it where the value is made",
    JSDOC_ANY: "name the type, or take `unknown` and narrow it",
    PYTHON_ANY: "name the type, or take `object` and narrow it",
}
_NEAR = 500
"""Characters. No more of a very long line is read for each of its sites."""


class TypeEscapes(Kind):
    summary = "Explicit `any`, non-null `!`, JSDoc casts and `typing.Any`, outside tests."
    explanation = """
        Each of these switches the type checker off for a value, as a cast does.

        - `any`: the type `any` in TypeScript, declaration files included.
        - `non-null`: TypeScript's `value!`, and the definite assignment `name!: T`.
        - `jsdoc-cast`: `/** @type {T} */ (value)` in JavaScript, but not to `const` or `unknown`.
        - `jsdoc-any`: `any`, `*` or a lone `?` in a type of JavaScript's JSDoc.
        - `Any`: `typing.Any` and `typing_extensions.Any`, also in quoted types and in type comments. It counts under
          any alias of the same file, `Json = Any` too. The import is no site, nor is the comparison `kind is Any`.

        A type that is `any` only by inference, or through an alias of another file or of TypeScript, is not seen.
    """
    noun = "type escape"
    fix = "name the type, or narrow it"
    options = {
        "only": {
            "type": "array",
            "minItems": 1,
            "items": {"enum": list(_NOUNS)},
            "description": "Count only these keys.",
        }
    }
    stricter = {"only": strictness.absent_or(strictness.longer)}
    defaults = {"ci": "warn", "tests": False}
    revision = 2
    examples = (
        Example(
            "",
            passes={"a.ts": "export const row: unknown = load();\n"},
            fails={"a.ts": "export const row: any = load();\n"},
        ),
        Example(
            'only = ["Any"]',
            passes={"a.ts": "export const id = load()!.id;\n"},
            fails={"a.py": 'import typing as t\n\nrow: "dict[str, t.Any]" = load()\n'},
        ),
    )

    def scan(self, source: Source) -> Iterable[Site]:
        for key, start, end in source.language.type_escapes(source, self.settings.get("only", _NOUNS)):
            yield source.site(key, start, end, _surroundings(source, start, end), _NOUNS[key])

    def advice(self, source: Source, site: Site) -> str:
        return _FIXES[site.key]


def _surroundings(source: Source, start: int, end: int) -> str:
    """What an escape is known by after a move: its statement or, in a comment, its lines."""
    if not source.in_comment(start):
        return source.once(Unwrapped).identity(start)
    first = source.line_starts[source.line_of(start) - 1]
    last = source.line_starts[source.line_of(end)]
    return source.text[max(first, start - _NEAR) : min(last, start + _NEAR)]
