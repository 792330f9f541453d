"""Law 8: no verdict without a measurement."""

import os

import pytest

from tests.support import CAP, CASTS, ENV_VARS, GITHUB, casts, lines

BASELINE = "baselines/type-assertions.toml"
BROKEN = casts("a", "b") + "def (:\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (BROKEN, "not valid Python"),
        (casts("a").encode("utf-16"), "UTF-16"),
        (casts("a").encode("utf-16-le"), "binary data or UTF-16"),
        (bytes(range(256)), "binary"),
        (casts("a").encode() + b"# \xe9\n", "encoding"),
        ("# coding: nonsense\n" + casts("a"), "encoding"),
        (casts("a") + "#" * 10_000_000, "limit is 10,000,000"),
    ],
    ids=["syntax", "utf-16", "no mark", "binary", "latin-1", "cookie", "size"],
)
@pytest.mark.parametrize("staged", [(), ("--staged",)])
def test_a_touched_file_that_cannot_be_read_is_never_progress(repo, content, cause, staged):
    repo.adopt(CASTS, {"a.py": casts("a", "b"), "b.py": casts("c")})
    repo.write({"a.py": content, "b.py": ""})
    repo.git("add", "--all")
    (finding,) = repo.check(*staged, env=GITHUB).findings("unmeasured")
    assert (finding["path"], finding["severity"], cause in finding["message"]) == ("a.py", "error", True)
    assert repo.check(*staged, env=GITHUB).status == repo.prune(*staged).status == repo.accept().status == 2
    assert repo.entries("type-assertions") == {"a.py cast": 2}


def test_a_coding_cookie_is_honoured(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": ("# coding: latin-1\n" + casts("é")).encode("latin-1")})
    assert repo.check().growth == ["a.py:3"]


def test_a_broken_file_of_the_base_fails_only_the_whole_tree_check(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b")})
    repo.land({"a.py": BROKEN})
    assert repo.check().verdict == (0,)
    assert (repo.prune().status, repo.check_all().status) == (0, 2)
    assert "cast = 2" in repo.read(BASELINE)
    repo.git("mv", "a.py", "b.py")
    assert repo.check().verdict == (0, "unmeasured notice")


def test_a_broken_file_may_be_repaired_up_to_its_entry(repo):
    repo.adopt(CASTS + CAP, {"a.py": casts("a", "b") + lines(9)})
    repo.land({"a.py": BROKEN + lines(9)})
    repo.write({"a.py": casts("a", "b") + lines(9)})
    assert repo.check().growth == []
    repo.write({"a.py": casts("a", "b", "c") + lines(8)})
    assert repo.check().growth == ["a.py:4"]


def test_names_that_a_broken_file_may_read_are_kept(repo):
    read = "import os\nos.getenv('{}')\n".format
    repo.adopt(ENV_VARS, {"a.py": read("A"), "b.py": read("B")})
    repo.land({"a.py": read("A") + "def (:\n"})
    repo.write({"b.py": ""})
    assert repo.prune().status == 0
    assert repo.entries("env-vars") == {"A": 1}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "is missing"),
        ("", "'version' is a required property"),
        ("version = 1\n[files\n", "not valid TOML"),
        ("version = 3\nother = 1\n", "upgrade ratchet"),
        ("version = 2\ncounter = 99\n", "counts more; upgrade ratchet"),
        ('version = 1\n[files]\n"a.py" = { cast = "many" }\n', "files.a.py.cast"),
        ('version = 1\n[files]\n"a.py" = { cast = inf }\n', "inf is not a count"),
        ('version = 1\n[files]\n"a.py" = { cast = -1 }\n', "-1 is not a count"),
        ('version = 1\n[files]\n"\\u0000.py" = { cast = 1 }\n', "is not a path"),
        ('version = 1\n[[accepted]]\nkey = "cast"\ncount = 1\nreason = " "\n', "accepted[0].reason"),
        ("version = 1\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_broken_baseline_is_named_and_left_alone(repo, content, words):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({BASELINE: content})
    before = repo.git("diff")
    for result in (repo.check(env=GITHUB), repo.check_all(), repo.prune(), repo.accept()):
        assert (result.status, BASELINE in result.err, words in result.err) == (2, True, True), result
    assert repo.git("diff") == before


def test_a_branch_may_mend_the_bases_baseline_and_still_not_grow(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.land({BASELINE: "nonsense"})
    for names, growth in (("a", []), ("ab", ["a.py:3"])):
        repo.write({BASELINE: None, "a.py": casts(*names)})
        repo.run("init")
        assert (repo.check().growth, repo.check().status) == (growth, len(growth))


def test_an_include_that_went_empty_stops_check_and_prune(repo):
    repo.adopt(CASTS + 'include = ["src/"]\n', {"src/a.py": casts("a"), "src/README.md": ""})
    repo.git("mv", "src/a.py", "a.py")
    assert repo.check().status == repo.prune().status == 2
    assert "src/a.py" in repo.read(BASELINE)


def test_an_include_that_never_matched_is_reported(repo):
    repo.adopt(CASTS + 'include = ["scr/"]\n', {"src/a.py": ""})
    assert repo.check().verdict == repo.check_all().verdict == (0, "unmeasured warning")


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() == 0, reason="root can read any file")
@pytest.mark.parametrize("locked", ["src/a.py", "src"])
def test_an_unreadable_file(repo, locked):
    repo.adopt(CASTS, {"src/a.py": casts("a")})
    repo.write({"src/a.py": casts("a", "b")})
    (repo.root / locked).chmod(0)
    verdict = repo.check().verdict
    (repo.root / locked).chmod(0o700)
    assert verdict == (2, "unmeasured error")


CHAIN = '[rules.imports]\ninclude = ["cli.py"]\nforbid = ["torch"]\ntransitive = true\n'


def test_an_old_import_that_leads_nowhere_hides_no_new_chain(repo):
    repo.adopt(CHAIN, {"cli.py": "from . import absent_module\nfrom .gone import x\nimport model\n", "model.py": ""})
    repo.write({"model.py": "import torch\n"})
    assert repo.check().verdict == (1, "growth error", "unmeasured notice")


def test_a_broken_link_of_a_chain_lowers_nothing_and_may_be_repaired(repo):
    repo.adopt(CHAIN, {"cli.py": "import model\n", "model.py": "import torch\n"})
    repo.land({"model.py": "import torch\ndef (:\n"})
    repo.prune()
    assert repo.git("status", "--porcelain") == ""
    repo.write({"model.py": "import torch\n"})
    assert repo.check().verdict == (0,)


@pytest.mark.parametrize("moved", [False, True])
def test_an_include_that_is_mistyped_or_left_with_excluded_files(repo, moved):
    config = 'exclude = ["vendor/"]\n' + CASTS + 'include = ["{}/"]\n'
    repo.adopt(config.format("src"), {"src/a.py": casts("a"), "vendor/src/v.py": ""})
    repo.git("mv", "src", "lib") if moved else repo.write({"ratchet.toml": config.format("scr")})
    assert repo.check().status == repo.prune().status == 2
    assert "src/a.py" in repo.read(BASELINE)


def test_a_repair_vouches_only_for_the_names_that_it_shows(repo):
    read = "import os\nos.getenv('{}')\n".format
    repo.adopt(ENV_VARS, {"a.py": read("A"), "b.py": read("SLACK")})
    repo.land({"a.py": read("A") + "def (:\n", "b.py": ""})
    repo.write({"c.py": read("A")})
    assert repo.check().status == 0
    repo.write({"a.py": read("A"), "c.py": read("NEW")})
    assert repo.check().growth == ["c.py:2"]


def test_a_broken_file_takes_its_entry_along(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b")})
    repo.land({"a.py": BROKEN})
    repo.git("mv", "a.py", "b.py")
    assert (repo.prune().status, repo.check().status) == (0, 0)
    assert repo.entries("type-assertions") == {"b.py cast": 2}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "'version' is a required property"),
        ('version = 2\nid = "a"\nreason = " "\n', "reason"),
        ('version = 2\nid = "a"\nreason = "why"\nscope.r.k.added = -1\n', "minimum of 0"),
        ('version = 2\nid = "a"\nreason = "why"\nscope.r.k.added = inf\n', "inf is not an amount"),
        ('version = 2\nid = "a"\nreason = "why"\nfiles.r."".k.added = 1\n', "is not a path"),
    ],
)
def test_a_broken_record_is_named_and_left_alone(repo, content, words):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"baselines/accepted/x.toml": content})
    for result in (repo.check(), repo.prune()):
        assert (result.status, "baselines/accepted/x.toml" in result.err, words in result.err) == (2, True, True), (
            result
        )
    assert repo.read("baselines/accepted/x.toml") == content


def test_an_include_of_files_that_the_kind_cannot_read_says_so(repo):
    repo.adopt(CASTS + 'include = ["*.rb"]\n', {"a.rb": "x = 1\n"})
    (finding,) = repo.check().findings()
    assert finding["message"] == "`include` of type-assertions matches no file that the rule reads, only such as a.rb"
    assert finding["help"].startswith("the kind type-assertions reads .py, ")


def test_after_a_repair_the_site_on_the_new_line_is_named(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b")})
    repo.land({"a.py": BROKEN})
    repo.write({"a.py": casts("new", "a", "b")})
    assert repo.check().growth == ["a.py:2"]
