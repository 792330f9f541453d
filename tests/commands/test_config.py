"""Finding, reading and validating the configuration."""

import subprocess
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from ratchets import validation
from ratchets.patterns import Patterns
from tests.support import CAP, CASTS, Repo, casts, lines


def refusal(repo, config, name="ratchet.toml"):
    repo.adopt(None)
    repo.write({name: config})
    result = repo.check()
    assert (result.status, result.out) == (2, "")
    return [line.removeprefix("error:").strip() for line in result.err.splitlines()]


def test_every_mistake_is_reported_with_its_file_its_key_and_the_nearest_right_one(repo):
    config = """
        test_files = []
        [rules.line-cap]
        MAX = 5
        ci = "blok"
        include = "src/"
        overrides = [{ include = ["a"], maxi = 1 }]
        [rules.supressions]
        [rules.mine]
        kind = "txt"
        [rules.words]
        kind = "text"
        regex = "("
    """
    assert refusal(repo, config) == [
        "ratchet.toml: test_files: unknown key; did you mean `test-files`?",
        "ratchet.toml: rules.line-cap.MAX: unknown key; did you mean `max`?",
        "ratchet.toml: rules.line-cap.ci: `blok` is not allowed; did you mean `block`?",
        'ratchet.toml: rules.line-cap.include: must be a list; write ["src/"]',
        "ratchet.toml: rules.line-cap.overrides[0].maxi: unknown key; did you mean `max`?",
        "ratchet.toml: rules.line-cap.overrides[0]: 'max' is a required property.",
        "ratchet.toml: rules.supressions: a rule with a name of its own needs `kind`; did you mean `suppressions`?",
        "ratchet.toml: rules.mine.kind: there is no kind `txt`; did you mean `text`?",
        "ratchet.toml: rules.words.regex: not a valid regex (missing ) at position 1); correct it",
    ]


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("[rules\n", "not valid TOML"),
        ("rules = 3\n", "rules: 3 is not of type"),
        ("rules.line-cap = true\n", "rules.line-cap: True is not of type"),
        ("[rules.line-cap]\nmax = 0\n", "minimum of 1"),
        ("[rules.line-cap]\nmax = true\n", "rules.line-cap.max"),
        ("[rules.line-cap]\nmax = 2020-01-01\n", "rules.line-cap.max"),
        ("[rules.line-cap]\nmin = nan\n", "rules.line-cap.min"),
        ('[rules."../../out"]\nkind = "env-vars"\n', "a rule's name is also a file's"),
        ('[rules.env-vars]\n[rules.Env-Vars]\nkind = "env-vars"\n', "differs only in case"),
        ("[rules.test-assertions]\nmax = 1\n", "a floor has no cap"),
        ('[rules.metric]\nartifacts = ["a"]\npointer = ""\ndirection = "higher"\nmax = 1\n', "a floor has no cap"),
        ("[rules.env-vars]\nmin = 2\nmax = 1\n", "above `max`"),
        ('exclude = ["src\\\\gen\\\\"]\n', "write `/` between folders"),
        ('[rules.line-cap]\ninclude = ["../other/"]\n', "cannot leave"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (CAP.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_configurations(repo, config, words):
    (line,) = refusal(repo, config)
    assert line.startswith("ratchet.toml") and words in line


def test_keys_in_pyproject_are_named_in_full(repo):
    (line,) = refusal(repo, "[tool.ratchet.rules.line-cap]\nmaks = 1\n", "pyproject.toml")
    assert line.startswith("pyproject.toml: tool.ratchet.rules.line-cap.maks: unknown key")


def test_the_nearest_configuration_wins_and_a_pyproject_without_one_is_passed_over(repo):
    repo.adopt(CAP, {"pkg/pyproject.toml": '[project]\nname = "uses-ratchet"\n', "other/pyproject.toml": "broken ["})
    repo.write({"pkg/a.py": lines(6)})
    assert repo.check(cwd="pkg").growth == repo.check(cwd="other").growth == ["pkg/a.py:1"]


@pytest.mark.parametrize("save", [lambda t: "\ufeff" + t, lambda t: t.replace("\n", "\r\n"), lambda t: f"\n\n{t}\n \n"])
def test_files_as_people_save_them(repo, save):
    repo.adopt(CAP + CASTS, {"a.py": casts("a") + lines(3)})
    repo.write({name: save(repo.read(name)) for name in ("ratchet.toml", "baselines/type-assertions.toml", "a.py")})
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    assert "need no change" in repo.prune().out


@pytest.mark.parametrize(
    ("config", "valid"),
    [
        (
            CAP + CASTS + '[rules.mine]\nkind = "text"\nregex = "x"\n[rules.theirs]\nkind = "plugged-in"\nown = 1\n',
            True,
        ),
        ('[rules.line-cap]\nkind = "text"\nregex = "x"\n', True),
        (CAP + "maks = 1\n", False),
        ('[rules.mine]\nkind = "text"\n', False),
        ("[rules.mine]\n", False),
    ],
)
def test_editors_get_the_same_verdict_from_the_shipped_schema(config, valid):
    assert Draft7Validator(validation.schema("config")).is_valid(tomllib.loads(config)) == valid


NAMES = ["a", "b.py", "ab", "*x"]
FILES = [f"{a}{b}{name}" for a in ("", "d/", "ad/") for b in ("", "d/", "e.py/") for name in NAMES]
segment = st.sampled_from(["a", "d", "*", "**", "*.py", "a*", "?", "[ab]*", "[!a]*", "[^d]", "\\*x", "e.py"])
pattern = st.builds(
    lambda start, parts, end: start + "/".join(parts) + end,
    st.sampled_from(["", "/"]),
    st.lists(segment, min_size=1, max_size=3),
    st.sampled_from(["", "/", " "]),
)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("patterns"))
    repo.git("init", "--quiet")
    return repo


@settings(max_examples=150)
@given(patterns=st.lists(pattern, min_size=1, max_size=3))
def test_patterns_match_what_git_ignores(tree, patterns):
    tree.write({".gitignore": "\n".join(patterns)})
    command = ["git", "check-ignore", "--no-index", "-z", "--stdin"]
    ignored = subprocess.run(
        command, input="\0".join(FILES), cwd=tree.root, env=tree.env, capture_output=True, text=True
    )
    assert list(filter(Patterns(patterns), FILES)) == ignored.stdout.split("\0")[:-1]


def test_a_negation_reaches_into_a_matched_folder():
    matches = Patterns(["vendor/", "!vendor/ours/", "*.gen.py", "!keep.gen.py"], "pkg/")
    paths = ["pkg/vendor/a.py", "pkg/vendor/ours/a.py", "pkg/vendor/ours/a.gen.py", "pkg/keep.gen.py", "vendor/a.py"]
    assert list(filter(matches, paths)) == ["pkg/vendor/a.py", "pkg/vendor/ours/a.gen.py"]
