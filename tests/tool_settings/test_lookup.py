"""Looking entries up by the start of a path finds what asking each of them would."""

import random

import pytest

from ratchets.tool_settings.javascript.globs import Glob, any_choice
from ratchets.tool_settings.javascript.reading.values import Value
from ratchets.tool_settings.model import ByPath
from ratchets.tool_settings.python import globs

NAMES = ["a", "ab", "a.py", "b.py", "a b", "@a"]
SEGMENTS = [*NAMES, "*", "a*", "**", ".", "..", "", "{a,ab}", "{../b.py,a}", "[ab]", "a?", "+(a|b)", "a\\b"]


def script_glob(folder, pattern):
    glob = Glob(Value(pattern, "eslint.config.js", 1), folder)
    scope = any_choice([[glob]])
    if ".." not in pattern:
        glob.start = folder  # So that `matches` does not lean on the start that is under test.
    return scope


@pytest.mark.parametrize(
    "scope_of",
    [
        globs.shell,
        globs.anchored,
        globs.below,
        lambda folder, pattern: globs.or_folder(globs.shell(folder, pattern, braces=True), folder),
        script_glob,
        lambda folder, pattern: script_glob(folder, f"!{pattern}"),
    ],
)
@pytest.mark.parametrize("folder", ["", "a/", "a b/"])
def test_no_entry_is_missed_and_their_order_stays(scope_of, folder):
    chance = random.Random(1)
    scopes = [scope_of(folder, "/".join(chance.choices(SEGMENTS, k=chance.randint(1, 3)))) for _ in range(150)]
    by_path = ByPath(enumerate(scopes))
    matched = set()
    for _ in range(100):
        path = chance.choice(["", folder]) + "/".join(chance.choices(NAMES, k=chance.randint(1, 3)))
        numbers = [number for number, scope in enumerate(scopes) if scope.matches(path)]
        assert list(by_path.matching(path)) == numbers
        matched.update(numbers)
    assert len(matched) > 20
