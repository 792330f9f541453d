"""Sources that say, at the end of each line, which keys are found on it."""

import re
from textwrap import dedent

NO_BASELINE = "baseline = false\n"


def marked(source):
    """The source without its `<- key key` marks, and the `(line, key)` pairs that they stand for."""
    lines = [re.fullmatch(r"(.*?)(?: +<- (.*))?", line) for line in dedent(source).strip("\n").split("\n")]
    expected = [(number, key) for number, line in enumerate(lines, 1) for key in (line[2] or "").split()]
    return "".join(f"{line[1]}\n" for line in lines), expected


def sites(repo, config, files):
    return repo.sites(config + NO_BASELINE, files)


def assert_sites(repo, config, path, source):
    text, expected = marked(source)
    assert sorted(sites(repo, config, {path: text})) == sorted(expected)


def assert_suppressions(repo, path, source):
    """A key with a colon belongs to `suppressions`, and one without to `blanket-suppressions`."""
    text, expected = marked(source)
    named = sites(repo, "[rules.suppressions]\n", {path: text})
    blanket = sites(repo, "[rules.blanket-suppressions]\n", {path: text})
    assert sorted(named + blanket) == sorted(expected)
    assert [":" in key for _, key in named + blanket] == [True] * len(named) + [False] * len(blanket)


def report(repo, config, files):
    repo.git("init", "--quiet")
    repo.write({"ratchet.toml": config + NO_BASELINE, **files})
    return repo.run("report")


def counts(repo, config, files):
    """The count of each file under the one rule of `config`. It is `None` where the file cannot be measured."""
    (rule,) = report(repo, config, files).json["rules"].values()
    return {path: entry["count"] for path, entry in rule["files"].items()}
