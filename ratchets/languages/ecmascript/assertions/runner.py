"""Which files the runners collect."""

import re

from ratchets.folders import folder_of, upwards
from ratchets.languages.testing.outline import FileReader

_TEST_FILE = re.compile(
    r"(?:^|[/._-])(?:tests?|specs?|Spec|Test|cy|e2e|tst|test-d|spec-d|bench)\.[cm]?[jt]sx?$|[a-z]Spec\.[jt]s$"
    r"|\.(?:test|spec)\.(?:d|browser|node|client|server|unit|e2e|int|integration|types?)\.[cm]?[jt]sx?$"
    r"|(?:^|/)test-(?!util|helper|setup)[^/]*$"
)
_SWITCHED_OFF = re.compile(r"(?i)(?:^|[._-])(?:disabled?|skip|skipped|bak|old|off|ignored?|wip|todo)[._-]")
_INPUT = re.compile(r"(?:^|/)_*(?:\w*data|fixtures?|samples?|snapshots?|resources|examples?)_*/")
_TAKES_ANY_NAME = re.compile(r'"(?:mocha|ava|tap|tape|qunit|uvu|jasmine|karma|@hapi/lab|tsd)"')
_WANTS_A_MARK = re.compile(r'"(?:vitest|jest|@playwright/test)"')


def is_test_file(path: str) -> bool:
    """By its name alone, such as `a.test.js`, `a_test.ts` or `a.cy.js`."""
    return _TEST_FILE.search(path) is not None


def is_type_test(path: str) -> bool:
    return any(mark in path for mark in (".test-d.", ".spec-d.", ".tst."))


def is_input(path: str) -> bool:
    """Whether a file that is no test file is likely to be what a test reads, and no helper."""
    return _INPUT.search(path) is not None


def collects(path: str, read: FileReader) -> bool:
    """Whether a file with tests runs although its name has no `.test` or `.spec`.

    Jest takes all of `__tests__`, and node all of `test`. Mocha and its like take whatever they are pointed at.
    """
    folder = folder_of(path)
    if is_input(path) or _SWITCHED_OFF.search(path[len(folder) :]):
        return False
    if "/__tests__/" in f"/{folder}":
        return True
    for above in upwards(folder):
        manifest = read(f"{above}package.json") or ""
        if _TAKES_ANY_NAME.search(manifest):
            return True
        if _WANTS_A_MARK.search(manifest):
            return False
    return "/test/" in f"/{folder}"
