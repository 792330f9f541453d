"""Advice works: the commands that a check prints lead to green, exactly as they are printed."""

import random
import re
import shlex

import pytest

from tests.support import CASTS, ENV_VARS, SUPPRESSIONS, casts

CONFIG = "[rules.line-cap]\nmax = 14\nbaseline = true\n" + CASTS + SUPPRESSIONS + ENV_VARS
SITES = ["v = cast(int, f{}())", "v = g{}()  # noqa: E501", "v = h{}()  # noqa", "v = os.getenv('NAME_{}')", "v{} = 0"]
HEADER = ["import os", "from typing import cast"]
CHECKS = [("--base", "main"), ("--staged", "--base", "main"), ("--staged",)]


def advised(result):
    """The first command in the help of an error, or in a refusal."""
    errors = [] if result.err else [f["help"] for f in result.findings() if f["severity"] == "error"]
    found = re.search(r"`ratchet ((?:prune|accept)[^`]*)`", " ".join([result.err, *errors]))
    return shlex.split(found[1]) if found else None


def get_green(repo, options):
    """Growth is accepted. Anything else must come with advice that removes it."""
    for _ in range(4):
        result = repo.run("check", "--format", "json", *options)
        if result.status == 0:
            return
        command = advised(result)
        assert command or result.growth, result
        repo.run(*(command or ["accept", "--reason", "agreed", *options]))
        repo.git("add", "baselines")
    pytest.fail(f"the advice goes in circles: {result}")


def edit_at_random(repo, dice):
    files = {path.name: path.read_text().splitlines()[2:] for path in sorted(repo.root.glob("*.py"))}
    before = set(files)
    for _ in range(dice.randint(1, 3)):
        name, other = dice.choice(sorted(files)), f"m{dice.randrange(1000)}.py"
        body, action = files[name], dice.choice(["add", "add", "pay", "pay", "move", "rename"])
        if action == "add" or not body:
            body.insert(dice.randint(0, len(body)), dice.choice(SITES).format(dice.randrange(1000)))
        elif action == "pay":
            body.pop(dice.randrange(len(body)))
        elif action == "move":
            files.setdefault(dice.choice([other, *sorted(files)]), []).append(body.pop(dice.randrange(len(body))))
        else:
            files[other] = files.pop(name)
    repo.write(dict.fromkeys(before - files.keys()) | {n: "\n".join([*HEADER, *b, ""]) for n, b in files.items()})


def work_on_a_branch(repo, dice, name, fork):
    repo.git("switch", "--quiet", "--create", name, fork)
    edit_at_random(repo, dice)
    options = dice.choice(CHECKS)
    if "--staged" in options:
        changed = repo.git("ls-files", "--modified", "--others").split()
        repo.git("add", "--", *dice.sample(changed, k=(len(changed) + 1) // 2))
        get_green(repo, options)
        repo.git("commit", "--quiet", "--allow-empty", "--message", "A part")
    get_green(repo, CHECKS[0])
    repo.commit()


def merge(repo, name):
    """Where git cannot merge the sources, main's side wins."""
    repo.git("switch", "--quiet", name)
    repo.git("merge", "--no-edit", "main", check=False)
    for path in repo.git("diff", "--name-only", "--diff-filter=U").split():
        if path.endswith(".py") and not repo.git("checkout", "main", "--", path, check=False):
            repo.git("add", "--all", "--", path, check=False)
    repo.git("add", "--all", "--", "*.py")
    get_green(repo, CHECKS[0])
    repo.merge_to_main()


@pytest.mark.parametrize("seed", range(8))
def test_a_team_that_follows_the_advice_stays_green(repo, seed):
    dice = random.Random(seed)
    bodies = [[dice.choice(SITES).format(f"{n}{line}") for line in range(dice.randint(6, 15))] for n in range(3)]
    repo.adopt(CONFIG, {f"m{n}.py": "\n".join([*HEADER, *body, ""]) for n, body in enumerate(bodies)})
    for turn in range(2):
        fork = repo.git("rev-parse", "main")
        names = [f"branch-{turn}-{n}" for n in range(2)]
        for name in names:
            work_on_a_branch(repo, dice, name, fork)
        for name in names:
            merge(repo, name)
        assert repo.check_all().growth == []
        get_green(repo, ["--all"])
        repo.commit()
        repo.git("branch", "--force", "main")


def test_advice_on_inherited_debt_names_its_file(repo):
    repo.adopt(CASTS)
    repo.land({"my app/a.py": casts("a"), "other.py": casts("b")})
    repo.write({"my app/a.py": casts("a") + "x = 1\n"})
    (finding,) = repo.check().findings()
    command = "ratchet accept --reason TEXT --base main --rule type-assertions 'my app/a.py'"
    assert finding["help"] == f"fix it, or use `{command}`"
    repo.run(*shlex.split(command)[1:])
    assert (repo.check().verdict, repo.check_all().growth) == ((0, "accepted notice"), ["other.py:2"])


def test_where_no_base_can_be_found_the_advice_gives_one(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.git("branch", "--delete", "main")
    repo.write({"a.py": ""})
    assert advised(repo.check_all()) == ["prune", "--base", "HEAD"]
    get_green(repo, ["--all"])


def test_the_advice_for_artifacts_asks_for_them(repo):
    repo.adopt('[rules.file-size]\nartifacts = ["out/a.js"]\n', {".gitignore": "out/\n", "out/a.js": "a" * 900})
    repo.write({"out/a.js": "a" * 100})
    assert advised(repo.check("--artifacts")) == ["prune", "--base", "main", "--artifacts"]
    get_green(repo, ["--base", "main", "--artifacts"])
