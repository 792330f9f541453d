"""What the tests assert."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache, partial
from typing import TYPE_CHECKING

from ratchets.compare.counting.sites import Floor
from ratchets.errors import PastLimit, Unmeasurable
from ratchets.kinds.base import Example, Kind
from ratchets.languages import language_of
from ratchets.languages.source import MAX_BYTES, Source
from ratchets.sites import Measured, Site
from ratchets.trees import Tree

if TYPE_CHECKING:
    from ratchets.languages.testing.runs import Run

MAX_RUNS = 200_000
"""In a file whose assertions run more often than this, each counts once."""
MAX_TEST_WORDS = 150_000
"""Each test and assertion takes some kilobytes of memory to follow."""
_TEST_WORDS = (b"test", b"assert", b"expect")

_ASSERTION, _IMPORTED, _EXPORTED, _SUMMED = "assertion", "imported", "exported", "summed"
"""The keys of what `scan` finds. `link` leaves only the first. The last stands for all assertions that run once."""
_SEPARATOR = "\0"
_MAY_BE_HELPER = r"(?i)(?:test|spec|e2e|helper|mixin|support|assert|check|util|common|base|shared).*\.\w+$"
_ALSO_COLLECTED_PYTHON = r"(?:^|/)(?:tests|tests_[^/]*|[^/]*_tests)\.py$"
_ALSO_COLLECTED_SCRIPT = r"(?:(?:^|[/_])test|_spec|\.(?:cy|e2e|e2e-spec|tst|test-d|spec-d))\.[cm]?[jt]sx?$"
_LONGEST_SCRIPT_ENDING = len(".e2e-spec.mjsx")


class TestAssertions(Kind):
    summary = "Assertions in test files, which may not fall."
    explanation = """
        Catches a change that guts its tests to get green. In each test file it counts `assert`, `self.assert*`,
        `pytest.raises`, mock assertions, `expect(...)`, node's `assert`, type assertions and their like.

        A test that will not run holds none: one that is skipped, renamed out of collection, cut short by a `return`,
        or left out by `.only`. Nor does an assertion that cannot fail, or whose failure is swallowed.

        Tests may move to another file. An assertion counts once for each call of its helper, each class that inherits
        it and each row of its table, so folding tests into a helper, a mixin or a table passes.
    """
    noun = "assertion"
    fix = "restore it, or record why it goes with `ratchet accept --reason TEXT`"
    defaults = {"ci": "warn", "baseline": False}
    exemptible = False
    tests_only = True
    can_only_count = True
    revision = 2
    examples = (
        Example(
            "",
            base={"test_a.py": "def test_size():\n    assert size() == 1\n"},
            passes={"test_a.py": "def test_size():\n    assert size() == 2\n"},
            fails={"test_a.py": "import pytest\n\n\n@pytest.mark.skip\ndef test_size():\n    assert size() == 1\n"},
        ),
    )

    def counting(self) -> Floor:
        return Floor()

    def also_reads(self, path: str) -> bool:
        """Files that a runner collects, and that `test-files` does not name by default."""
        if "include" in self.settings:
            return False
        if path.endswith(".py"):
            return "tests" in path and re.search(_ALSO_COLLECTED_PYTHON, path) is not None
        return re.search(_ALSO_COLLECTED_SCRIPT, path[-_LONGEST_SCRIPT_ENDING:]) is not None

    def spreads(self, edited: Collection[str], added_or_deleted: Collection[str]) -> bool:
        """A helper's assertions count in the files that call it, so an edit can make their baseline entries untrue."""
        changed = (*edited, *added_or_deleted)
        return bool(self.settings["baseline"]) and any(re.search(_MAY_BE_HELPER, path) for path in changed)

    def is_plainly_kept(self, before: Source, after: Source) -> bool:
        from ratchets.languages.testing.edits import keeps_assertions

        return not _is_too_large(before) and not _is_too_large(after) and keeps_assertions(before, after)

    def scan(self, source: Source) -> Iterable[Site]:
        """What one file says by itself.

        Until `link`, a site's `weight` is how often it runs, and its `message` the name of a test that may not be
        collected. The `detail` of an export is its name, and that of an imported helper says where to find it.
        """
        if _is_too_large(source):
            raise PastLimit(f"it mentions tests and assertions over {MAX_TEST_WORDS:,} times; split it or exclude it")
        outline = source.language.assertions(source)
        if outline is None:
            return
        from ratchets.languages.testing.runs import Runs

        runs = Runs(outline)
        summed = 0
        for run in runs:
            if source.counts_only and run.times == 1 and not run.imported and not run.doubt:
                summed += 1
            else:
                yield _site_of(source, run)
        if summed:
            yield Site(source.path, _SUMMED, weight=summed)
        for name, held in runs.exports():
            yield Site(source.path, _EXPORTED, weight=held, detail=name)

    def link(self, tree: Tree, paths: list[str]) -> Measured:
        """Gives a site for each time that an assertion runs."""
        scanned = tree.scanned(paths)
        held = _held_by_helpers(tree, scanned)
        read = cache(partial(_text, tree))
        linked = {}
        for path, sites in scanned.sites.items():
            collects = cache(partial(language_of(path).collects, path, read=read))
            running = [site for site in sites if site.key != _EXPORTED and (not site.message or collects(site.message))]
            linked[path] = _one_for_each_run(running, held)
        return scanned._replace(sites=linked)


def _site_of(source: Source, run: "Run") -> Site:
    identity = _operands(source, run.start, run.end)
    if helper := run.imported:
        detail = _SEPARATOR.join((helper.name, str(helper.guess), *helper.paths))
        site = source.site(_IMPORTED, run.start, run.end, identity, detail)
    else:
        site = source.site(_ASSERTION, run.start, run.end, identity)
    return site if run.times == 1 and not run.doubt else site._replace(weight=run.times, message=run.doubt)


def _is_too_large(source: Source) -> bool:
    if not MAX_TEST_WORDS < source.size <= MAX_BYTES:
        return False
    return sum(map(source.data.count, _TEST_WORDS)) > MAX_TEST_WORDS


def _operands(source: Source, start: int, end: int) -> str:
    """What an assertion is known by after a move, so that `assertEqual(a, b)` may become `assert a == b` on its way."""
    code = source.code(start, end) or source.text[start:end]
    operands = code[len("assert ") :] if code.startswith("assert ") else code.partition("(")[2]
    return operands.replace("==", "") if len(operands) > len(")") else code


def _text(tree: Tree, path: str) -> str | None:
    source = tree.source(path) if path in tree.paths else None
    try:
        return source.text if source else None
    except Unmeasurable:
        return None


def _held_by_helpers(tree: Tree, scanned: Measured) -> dict[str, int]:
    """How many assertions each imported helper holds, by the `detail` of its calls."""
    helpers = {site.detail: site.detail.split(_SEPARATOR) for site in _with_key(scanned, _IMPORTED)}
    if not helpers:
        return {}
    files = tree.scanned(sorted({path for _, _, *paths in helpers.values() for path in paths}))
    exports = {(site.path, site.detail): site.weight for site in _with_key(files, _EXPORTED)}
    held = {}
    for detail, (name, guess, *paths) in helpers.items():
        found = (exports[path, name] for path in paths if (path, name) in exports)
        held[detail] = int(next(found, guess))
    return held


def _with_key(scanned: Measured, key: str) -> list[Site]:
    return [site for sites in scanned.sites.values() for site in sites if site.key == key]


def _one_for_each_run(sites: list[Site], held: dict[str, int]) -> list[Site]:
    once = []
    runs: Counter[Site] = Counter()
    for site in sites:
        if site.key == _SUMMED:
            once.append(site._replace(key=_ASSERTION))
        elif site.weight == 1 and not site.detail and not site.message:
            once.append(site)
        else:
            plain = site._replace(key=_ASSERTION, weight=1, detail="", message="")
            runs[plain] += int(site.weight) * held.get(site.detail, 1)
    total = sum(site.weight for site in once) + runs.total()
    repeated = runs.elements() if total <= MAX_RUNS else +runs
    return sorted([*once, *repeated])
