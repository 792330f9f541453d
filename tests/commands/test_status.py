"""`status` by owner, key, folder and path, and its list of sites."""

import pytest
from jsonschema import validate

from ratchets import validation
from tests.support import CAP, CASTS, ENV_VARS, SUPPRESSIONS, casts, lines

TEAMS = {".github/CODEOWNERS": "/pay/ @acme/pay\n/web/ @acme/web\n"}


def status(repo, *args, **options):
    document = repo.run("status", "--format", "json", *args, **options).json
    validate(document, validation.schema("status"))
    return document


def groups(repo, by, *args, **options):
    rules = status(repo, "--by", by, *args, **options)["rules"]
    return {label: {group["name"]: group["count"] for group in rule["groups"]} for label, rule in rules.items()}


def owners_by_file(repo, codeowners, paths):
    repo.git("init", "--quiet")
    repo.write({"ratchet.toml": CASTS, "CODEOWNERS": codeowners} | dict.fromkeys(paths, casts("a")))
    sites = status(repo, "--sites", "--by", "owner")["rules"]["type-assertions"]["sites"]
    return {site["path"]: " ".join(site["groups"]) for site in sites}


def reads(*names):
    return "import os\n" + "".join(f"os.getenv('{name}')\n" for name in names)


@pytest.mark.parametrize(
    ("pattern", "owned", "others"),
    [
        ("*", ["a.py", "x/y/a.py", ".hidden/a.py"], []),
        ("*.py", ["a.py", "x/a b.py"], []),
        ("/*", ["a.py"], ["x/a.py"]),
        ("docs/*", ["docs/a.py", "docs/a b.py"], ["docs/deep/a.py", "x/docs/a.py"]),
        ("docs/**", ["docs/a.py", "docs/deep/a.py"], ["x/docs/a.py"]),
        ("apps/", ["apps/a.py", "x/apps/y/a.py"], ["apps.py", "myapps/a.py"]),
        ("/build/logs/", ["build/logs/a.py", "build/logs/x/a.py"], ["x/build/logs/a.py", "build/logs2/a.py"]),
        ("**/logs", ["logs/a.py", "deeply/nested/logs/x/a.py"], ["catalogs/a.py"]),
        ("/src/**/db.py", ["src/db.py", "src/x/y/db.py"], ["src/mydb.py"]),
        ("src/a.py", ["src/a.py"], ["x/src/a.py", "src/a.pyi.py"]),
        ("/src/a?.py", ["src/ab.py"], ["src/a.py", "src/a/.py"]),
        ("/Docs/", [], ["docs/a.py"]),
        (r"/my\ docs/", ["my docs/a.py"], ["my/a.py"]),
        (r"/app/\[id\]/", ["app/[id]/a.py"], ["app/i/a.py"]),
        ("/app/(shop)/c++/", ["app/(shop)/c++/a.py"], ["app/shop/c/a.py"]),
    ],
)
def test_patterns_match_as_on_github(repo, pattern, owned, others):
    expected = dict.fromkeys(owned, "@a") | dict.fromkeys(others, "(no owner)")
    assert owners_by_file(repo, f"{pattern} @a\n", expected) == expected


def test_the_last_line_that_matches_decides(repo):
    text = "/apps/x/ @early\n* @all\n/apps/ @a @Org/Team dev@example.com @A # ask @b\n/apps/free\nlate.py @org/team\n"
    expected = {
        "a.py": "@all",
        "apps/x/a.py": "@a @Org/Team dev@example.com",
        "apps/free/a.py": "(no owner)",
        "apps/free/late.py": "@Org/Team",
    }
    assert owners_by_file(repo, text, expected) == expected
    windows = "\ufeff" + text.replace("\n", " \r\n\r\n  ").replace(" @", "\t@")
    assert owners_by_file(repo, windows, expected) == expected


@pytest.mark.parametrize("line", ["!a.py @b", "[a].py @b", "a[.py @b", r"\#a.py @b", "a.py b", "a.py @b, @c", "a.py @"])
def test_an_invalid_line_is_skipped_with_a_note(repo, line):
    expected = dict.fromkeys(["a.py", "!a.py", "#a.py", "[a].py"], "@a")
    assert owners_by_file(repo, f"* @a\n{line}\n", expected) == expected
    (note,) = status(repo, "--by", "owner")["notes"]
    assert note.startswith("CODEOWNERS:2 is skipped")


def test_only_the_first_location_counts(repo):
    repo.adopt(CASTS, {"a.py": casts("a"), "x/CODEOWNERS": "* @nested\n"})
    assert "there is no CODEOWNERS" in repo.run("status", "--by", "owner").out
    for path, text, owner in [
        ("docs/CODEOWNERS", "* @docs\n", "@docs"),
        ("CODEOWNERS", "* @root\n", "@root"),
        (".github/CODEOWNERS", "/other/ @github\n", "(no owner)"),
    ]:
        repo.write({path: text})
        assert groups(repo, "owner", cwd="x") == {"type-assertions": {owner: 1}}


def test_a_file_of_three_megabytes_is_not_loaded(repo):
    assert owners_by_file(repo, "* @a\n#".ljust(2_999_999, "-"), ["a.py"]) == {"a.py": "@a"}
    assert owners_by_file(repo, "* @a\n#".ljust(3_000_000, "-"), ["a.py"]) == {"a.py": "(no owner)"}
    assert "under 3 MB" in repo.run("status", "--by", "owner").out


def test_a_link_is_no_codeowners_file(repo, tmp_path):
    repo.adopt(CASTS, {"a.py": casts("a")})
    (tmp_path / "outside").write_text("* @outside\n")
    (repo.root / "CODEOWNERS").symlink_to(tmp_path / "outside")
    assert groups(repo, "owner") == {"type-assertions": {"(no owner)": 1}}


def test_the_text_by_owner(repo):
    files = {"pay/a.py": casts("a", "b"), "pay/b.py": casts("c"), "web/c.py": casts("d"), "d.py": casts("e")}
    repo.adopt(CASTS, files | {"CODEOWNERS": "/pay/ @acme/pay\n/web/ @acme/pay @web\n"})
    assert repo.run("status", "--by", "owner").out == (
        "type-assertions: 5 sites, in 4 of 4 files\n"
        "  4  @acme/pay   in 3 files\n"
        "  1  (no owner)  in 1 file\n"
        "  1  @web        in 1 file\n\n"
    )


def test_every_way_to_count_by_owner_and_by_path(repo):
    config = f"""{CAP}{ENV_VARS}[rules.test-assertions]
[rules.unique]\nkind = "names"\nregex = 'id: (\\w+)'\nunique = true\ninclude = ["*.txt"]
[rules.bounded]\nkind = "text"\nregex = "TODO"\nmin = 1\nmax = 2
[rules.missing]\nkind = "text"\nregex = "NOWHERE"\nmin = 2
"""
    files = {
        "pay/a.py": reads("A", "B") + lines(5),
        "pay/b.py": reads("A"),
        "web/c.py": reads("A") + lines(4),
        "web/test_c.py": "def test_c():\n    assert c()\n    assert d()\n",
        "pay/ids.txt": "id: x TODO\nid: x TODO\nid: x TODO\nid: y\n",
        "web/ids.txt": "id: x TODO\nid: z\n",
    }
    repo.adopt(config, files | TEAMS)
    assert groups(repo, "owner") == {
        "line-cap": {"@acme/pay": 3, "@acme/web": 1},
        "env-vars": {"@acme/pay": 2, "@acme/web": 1},
        "test-assertions": {"@acme/web": 2},
        "unique": {"@acme/pay": 3, "@acme/web": 1},
        "bounded": {"@acme/pay": 2, "@acme/web": 1},
        "missing": {"(no owner)": 2},
    }
    totals = {label: rule["total"] for label, rule in status(repo, "web")["rules"].items()}
    assert totals == {"line-cap": 1, "env-vars": 1, "test-assertions": 2, "unique": 1, "bounded": 1, "missing": 0}
    assert groups(repo, "folder")["env-vars"] == {"pay": 2, "web": 1}
    assert groups(repo, "key")["env-vars"] == {"A": 1, "B": 1}


def test_by_key(repo):
    repo.adopt(SUPPRESSIONS, {"a.py": "a = 1  # noqa: E501, F401\n", "b.py": "b = 1  # noqa: E501\n"})
    assert groups(repo, "key") == {"suppressions": {"noqa:E501": 2, "noqa:F401": 1}, "blanket-suppressions": {}}


def test_sites_are_the_debt_to_pay(repo):
    files = {
        "pay/a.py": casts("a", "b").rstrip() + "  # SAFETY: parsed\n" + lines(4),
        "pay/near.py": lines(5),
        "pay/test_a.py": "def test_a():\n    assert a()\n",
        "web/b.py": casts("c"),
    }
    repo.adopt(CASTS + CAP + "[rules.test-assertions]\n", files | TEAMS)
    assert repo.run("status", "--sites", "pay").out == (
        "pay/a.py:2:5: type-assertions: unchecked cast\npay/a.py:1:1: line-cap: long file at 7: 2 lines above the cap\n"
    )
    listed = repo.run("status", "--sites", "--by", "owner", ".", cwd="web")
    assert listed.out == "web/b.py:2:5: type-assertions: unchecked cast [@acme/web]\n"
    assert repo.run("status", "--sites", "--rule", "test-assertions").out.startswith("pay/test_a.py:2:5: ")


def test_named_paths(repo):
    repo.adopt(CASTS, {"pay/a.py": casts("a"), "payroll/b.py": casts("b"), "docs/a.md": ""})
    repo.write({"broken.py": casts("c") + "def (:\n"})
    named = repo.run("status", "pay/")
    assert (named.status, named.out.split("\n")[0]) == (0, "type-assertions: 1 site, in 1 of 1 file")
    assert repo.run("status", "docs").out == "No rule of this run has a file in docs.\n"
    misspelt = repo.run("status", "pya")
    assert misspelt.status == 2 and "no such file or folder" in misspelt.err
    broken = repo.run("status", "--sites")
    assert (broken.status, broken.out.count("\n")) == (2, 2) and "not measured: broken.py" in broken.err


def test_a_named_file_has_the_debt_that_other_files_give_it(repo):
    repo.adopt("[rules.imports]\ncycles = true\n", {"a.py": "import b\n", "b.py": "import a\n"})
    assert repo.run("status", "--sites", "a.py").out == "a.py:1:1: imports: import on a cycle: a.py -> b.py -> a.py\n"


def test_packages_are_listed_and_summed(repo):
    files = {"pay/ratchet.toml": CASTS, "pay/a.py": casts("a", "b"), "web/ratchet.toml": CASTS, "web/b.py": casts("c")}
    repo.adopt('exclude = ["*.md"]\n[rules.env-vars]\n', files | {"CODEOWNERS": "* @all\n/web/ @all @web\n"})
    by_owner = status(repo, "--by", "owner")
    (summed,) = by_owner["across_packages"]
    assert (summed["rule"], summed["packages"], summed["total"]) == ("type-assertions", 2, 3)
    assert summed["groups"] == [{"name": "@all", "count": 3, "files": 2}, {"name": "@web", "count": 1, "files": 1}]
    assert "type-assertions, in 2 packages: 3 sites\n  3  @all" in repo.run("status", "--by", "owner").out
    assert list(status(repo, "web")["rules"]) == ["env-vars", "web/type-assertions"]
    assert groups(repo, "owner", cwd="web") == {"type-assertions": {"@all": 1, "@web": 1}}


def test_a_rule_on_artifacts_by_owner_and_key(repo):
    report = "pay/a.py:1:1: F821 undefined x\npay/a.py:2:1: F821 undefined y\nweb/b.py:1:1: E501 long\n"
    files = {".gitignore": "out/\n", "pay/a.py": "x\ny\n", "web/b.py": "x\n", "out/r.txt": report}
    repo.adopt('[rules.lint]\nartifacts = ["out/r.txt"]\n', files | TEAMS)
    for options in ([], ["--artifacts"]):
        assert groups(repo, "owner", *options) == {"lint": {"@acme/pay": 2, "@acme/web": 1}}
        assert groups(repo, "key", "pay", *options) == {"lint": {"F821": 2}}
    assert repo.run("status", "--sites", "--artifacts", "web").out.startswith("web/b.py:1:1: lint: ")
    assert "Skipped without --artifacts" in repo.run("status", "--sites").err


def test_source_that_no_rule_reads_is_named(repo):
    repo.adopt(CASTS, {"a.py": "", "x.ipynb": "{}", "y.ipynb": "{}"})
    assert status(repo)["unread"] == {"notebooks": 2}
    assert repo.run("status").out.endswith("No rule reads these as code: notebooks (2 files).\n")


def test_functions_above_and_close_to_their_cap(repo):
    def function(name, branches):
        return f"def {name}(n):\n" + "".join(f"    if n == {n}:\n        step()\n" for n in range(branches))

    files = {
        "pay/a.py": function("small", 1) + function("near", 4) + function("parse", 7),
        "web/b.py": function("b", 6),
    }
    repo.adopt("[rules.complexity]\nmax = 5\n[rules.function-length]\nmax = 14\n", files | TEAMS)
    assert groups(repo, "owner") == {
        "complexity": {"@acme/pay": 3, "@acme/web": 2},
        "function-length": {"@acme/pay": 1},
    }
    assert groups(repo, "key", "pay")["complexity"] == {"parse": 3}
    listed = repo.run("status", "--sites", "--rule", "complexity", "pay").out
    assert listed == "pay/a.py:13:1: complexity: function `parse` at 8: 3 branches above the cap\n"
    assert "close to the cap\n    5/5  pay/a.py:4: near\n" in repo.run("status").out
    assert status(repo)["rules"]["complexity"]["close_to_cap"][0]["key"] == "near"
