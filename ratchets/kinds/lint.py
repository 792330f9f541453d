"""What another linter reports."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from ratchets import strictness
from ratchets.compare.counting.base import Counting
from ratchets.compare.counting.sites import ByMessage
from ratchets.errors import Unmeasurable
from ratchets.kinds.base import Example, Kind, strings
from ratchets.languages.source import Source
from ratchets.sites import Site


def _sample(*names: str) -> dict[str, str]:
    """A file that uses these names, and what mypy says of it."""
    errors = [
        f'a.py:{line}: error: Name "{name}" is not defined  [name-defined]\n' for line, name in enumerate(names, 1)
    ]
    return {"a.py": "".join(f"print({name})\n" for name in names), "mypy.txt": "".join(errors)}


class Lint(Kind):
    summary = "Findings in the report of a linter or type checker, by rule id."
    explanation = """
        Freezes the findings of mypy, pyright, ruff, pylint, tsc, ESLint or any tool that writes SARIF or lines of
        `path:line:column: CODE message`. Save the tool's output, then run `ratchet check --artifacts`. Each finding
        counts in the file that it is about, to which `include` and `exclude` apply. A SARIF result that the tool marks
        as suppressed is exempt. A report that is empty, malformed or cut short, or that says that the tool failed or
        skipped a file, is never taken for a clean one. `ratchet run -- COMMAND` needs neither a rule nor a baseline.
    """
    fix = "fix what the tool reports"
    options = {"only": strings("Count only these rule ids. `*` matches any text.", minItems=1)}
    stricter = {"only": strictness.absent_or(strictness.longer)}
    required = ("artifacts",)
    endings = ("",)
    reports = True
    examples = (
        Example('artifacts = ["mypy.txt"]', base=_sample("old"), passes=_sample("old"), fails=_sample("old", "new")),
    )

    def counting(self) -> Counting:
        """`max` frees some findings of each file and rule id, whatever they say."""
        return super().counting() if self.settings.get("max") else ByMessage()

    def scan(self, source: Source) -> Iterable[Site]:
        from ratchets import reports

        report = reports.read(source.text)
        report.refuse_incomplete()
        if source.path.endswith(".sarif") and report.tools == {reports.EMPTY_LIST}:
            raise Unmeasurable("it is an empty list, which is not SARIF; run the tool again")
        if not report.tools:
            raise Unmeasurable(f"it holds neither a finding nor a total that is known; {reports.USE_A_KNOWN_FORMAT}")
        only = self.settings.get("only", ["*"])
        keys = {site.key for site in report.sites}
        wanted = {key for key in keys if any(fnmatchcase(key, glob) for glob in only)}
        return [site for site in report.sites if site.key in wanted]
