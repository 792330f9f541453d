"""The environment variables that a project reads."""

from collections.abc import Collection, Iterable

from ratchets import strictness
from ratchets.compare.counting.names import DistinctNames
from ratchets.kinds.base import Example, Kind
from ratchets.languages import grammar_of, language
from ratchets.languages.source import Source
from ratchets.sites import Site


class EnvVars(Kind):
    summary = "Distinct environment variable names, outside tests."
    explanation = """
        Every variable is a setting that someone must know about, document and test.

        The total may not pass the base's total or `budget`, whichever is larger. Replacing one name with another
        needs only `ratchet prune`.

        Reads are found by syntax: `os.environ` and `os.getenv`, under any alias or through a constant of the same
        file; `process.env`, destructured too; `import.meta.env`; `Bun.env`; and `get`, `has` and `toObject` of
        `Deno.env`. Comments and assignments never count. With `prefix`, only such names count, and so does any
        string literal or JS property that is exactly such a name.

        In SvelteKit and Astro, the names that are imported from `$env/static/*`, `$app/env/*` and `astro:env/*` count,
        and so do the members of `env` from `$env/dynamic/*` and the argument of `getSecret`.

        Each field of a pydantic settings class counts under the names that pydantic reads: with its `env_prefix`, its
        aliases and the fields of its nested models, in upper case unless the class is `case_sensitive`. A class whose
        base is in another file is seen if it has a `SettingsConfigDict` or an `env_prefix` of its own. A prefix that
        another file defines is taken to be the rule's `prefix`, and without one it is shown as `{NAME}`.
    """
    noun = "environment variable"
    fix = "use a setting that exists, or retire another variable"
    options = {
        "prefix": {"type": "string", "minLength": 1, "description": "Count only names that start with this."},
        "budget": {"type": "integer", "minimum": 0, "default": 0, "description": "The number of names that is free."},
    }
    stricter = {"budget": strictness.lower, "prefix": strictness.looser_if_added}
    defaults = {"ci": "warn", "tests": False}
    exemptible = False
    revision = 3
    examples = (
        Example(
            "",
            base={"a.py": 'import os\n\nURL = os.environ["ACME_URL"]\n'},
            passes={"b.ts": "const { ACME_URL } = process.env;\n"},
            fails={"b.ts": "const token = process.env.ACME_TOKEN;\n"},
        ),
    )

    def counting(self) -> DistinctNames:
        return DistinctNames(self.settings["budget"] or self.settings.get("max", 0))

    def clues(self, paths: Collection[str]) -> Collection[str]:
        languages = map(language, set(map(grammar_of, paths)))
        words = {word for each in languages for word in each.environment_words}
        if "prefix" in self.settings:
            words.add(self.settings["prefix"])
        return words

    def scan(self, source: Source) -> Iterable[Site]:
        prefix = self.settings.get("prefix", "")
        seen = set()
        for name, start, end in source.language.environment(source, (prefix,) if prefix else ()):
            place = (name, source.position(start)[0])
            if name.startswith(prefix) and name != prefix and place not in seen:
                seen.add(place)
                yield source.site(name, start, end, name, f"{self.noun} {name}")
