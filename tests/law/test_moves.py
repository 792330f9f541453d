"""Law 3: debt follows the code."""

import pytest

from tests.support import CAP, CASTS, SUPPRESSIONS, casts, lines

CALLS = "".join(f"result_{n} = compute('first_{n}', second, third={n})\n" for n in range(6))
WRAPPED = "".join(f'result_{n} = compute(\n    "first_{n}",\n    second,\n    third={n},\n)\n' for n in range(6))


def settles(repo):
    """No growth, and one prune makes both kinds of check pass."""
    assert repo.check().growth == []
    assert repo.prune().status == 0
    assert repo.check().status == repo.check_all().status == 0


@pytest.mark.parametrize("how", ["plain", "staged", "committed"])
def test_a_renamed_file_keeps_its_allowance(repo, how):
    body = "# ruff: noqa: E501\n" + casts("a") + lines(12)
    repo.adopt(CAP + "baseline = true\n" + CASTS + SUPPRESSIONS, {"a.py": body})
    repo.write({"a.py": None, "deep/new name.py": body.replace("item_3 =", "renamed =")})
    if how != "plain":
        repo.git("add", "--all") if how == "staged" else repo.commit()
    assert repo.check().verdict == (1, "stale error")
    settles(repo)


def test_a_file_that_is_less_than_half_alike_is_new(repo):
    repo.adopt(CAP, {"a.py": lines(20)})
    repo.write({"a.py": None, "b.py": lines(4) + lines(10, "other")})
    assert repo.check().growth == ["b.py:1"]


def test_of_two_copies_of_a_deleted_file_one_inherits(repo):
    repo.adopt(CAP + CASTS, {"a.py": casts("a") + lines(9)})
    repo.write({"a.py": None, "b.py": casts("a") + lines(9), "c.py": casts("a") + lines(9)})
    assert repo.check().growth == ["c.py:1", "c.py:2"]


def test_a_rename_to_a_stricter_cap_is_not_growth(repo):
    repo.adopt(CAP + 'baseline = true\noverrides = [{ include = ["wide/"], max = 20 }]\n', {"wide/a.py": lines(9)})
    repo.git("mv", "wide/a.py", "a.py")
    settles(repo)


@pytest.mark.parametrize("origin", ["vendor/a.py", "tests/a.py", "a.txt"])
def test_a_file_from_outside_the_scope_brings_nothing(repo, origin):
    repo.adopt('exclude = ["vendor/"]\n' + CASTS, {origin: casts("a")})
    repo.git("mv", origin, "a.py")
    assert repo.check().growth == ["a.py:2"]


def test_a_folder_moves_together_with_its_include(repo):
    repo.adopt(CASTS + 'include = ["src/"]\n', {"src/a.py": casts("a")})
    repo.git("mv", "src", "lib")
    repo.write({"ratchet.toml": CASTS + 'include = ["lib/"]\n'})
    settles(repo)


def test_a_site_moves_whatever_its_layout(repo):
    repo.adopt(CASTS, {"a.py": casts("a") + "b = cast('Size', read(1, 2))\n" + lines(9)})
    moved = 'from typing import cast\nsize = cast(\n    "Size",  # why\n    read(1, 2),\n)\n'
    repo.write({"a.py": casts("a") + lines(9), "b.py": moved})
    settles(repo)


def test_allowance_moves_once_and_leaves_its_source(repo):
    repo.adopt(CASTS, {"a.py": casts("a") + lines(9)})
    repo.write({"a.py": lines(9), "b.py": casts("a"), "c.py": casts("a")})
    assert repo.check().growth == ["c.py:2"]
    repo.write({"a.py": casts("new") + lines(9), "c.py": None})
    assert repo.check().growth == ["a.py:2"]


def test_sites_may_move_along_a_chain(repo):
    repo.adopt(CASTS, {"a.py": casts("x"), "b.py": casts("y"), "c.py": ""})
    repo.write({"a.py": "", "b.py": casts("x"), "c.py": casts("y")})
    settles(repo)


def test_a_suppression_moves_only_with_the_code_that_it_silences(repo):
    repo.adopt(SUPPRESSIONS, {"a.py": "run(first, second)  # noqa: S603\n" + lines(9)})
    repo.write({"a.py": lines(9), "b.py": "run(other)  # noqa: S603\n"})
    assert repo.check().growth == ["b.py:1"]
    repo.write({"b.py": "run(  # noqa: S603\n    first,\n    second,\n)\n"})
    settles(repo)


def test_a_definition_may_be_exported_as_it_moves(repo):
    repo.adopt(SUPPRESSIONS, {"a.ts": lines(9) + "// @ts-expect-error\nconst a = f()\n"})
    repo.write({"a.ts": lines(9), "b.ts": "// @ts-expect-error\nexport const a = f();\n"})
    settles(repo)


def test_a_file_wide_suppression_moves_only_with_a_rename(repo):
    repo.adopt(SUPPRESSIONS, {"a.py": "# ruff: noqa: E501\nx = 1\n", "b.py": "x = 1\n"})
    repo.write({"a.py": "x = 1\n", "b.py": "# ruff: noqa: E501\nx = 1\n"})
    assert repo.check().growth == ["b.py:1"]


@pytest.mark.parametrize(
    ("path", "wide", "narrow"),
    [
        ("a.py", "import os  # noqa\n", "import os  # noqa: F401, E402\n"),
        ("a.py", "# ruff: noqa\nimport os\n", "# ruff: noqa: F401\nimport os\n"),
        ("a.ts", "// eslint-disable-next-line\nrun();\n", "// eslint-disable-next-line no-undef\nrun();\n"),
        ("a.ts", "/* eslint-disable eqeqeq */\nrun();\n", "/* eslint-disable eqeqeq */\nrun();\n/* eslint-enable */\n"),
    ],
)
def test_narrowing_in_place_is_not_growth_and_widening_is(repo, path, wide, narrow):
    repo.adopt(SUPPRESSIONS, {path: wide})
    repo.write({path: narrow})
    settles(repo)
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write({path: wide})
    assert repo.check().growth == [f"{path}:1"]


@pytest.mark.parametrize(
    "changed",
    ["import os\nimport re  # noqa: F401\n", "import os  # type: ignore[import]\nimport re\n"],
    ids=["another line", "another tool"],
)
def test_a_blanket_suppression_pays_for_nothing_else(repo, changed):
    repo.adopt(SUPPRESSIONS, {"a.py": "import os  # noqa\nimport re\n"})
    repo.write({"a.py": changed})
    assert len(repo.check().growth) == 1


@pytest.mark.parametrize("cap", [5, 10])
def test_running_a_formatter_is_not_growth(repo, cap):
    repo.adopt(f"[rules.line-cap]\nmax = {cap}\nbaseline = true\n", {"a.py": CALLS})
    repo.write({"a.py": WRAPPED})
    settles(repo)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.ts", "type Mode = 'a' | 'b'\n", 'type Mode =\n  | "a"\n  | "b";\n'),
        ("a.py", "x = (\n    a,\n    '' if b else c,\n)\n", 'x = (\n    a,\n    ""\n    if b\n    else c,\n)\n'),
        ("a.rs", "f(|x| g(x));\n", "f(|x| {\n    g(x)\n});\n"),
        ("a.tsx", "x = <p>a <b>b</b></p>\n", 'x = (\n  <p>\n    a{" "}\n    <b>b</b>\n  </p>\n);\n'),
        ("a.py", "f(fr'{a}', u'b', 1., .5, 2e+3)\n", 'f(\n    rf"{a}",\n    "b",\n    1.0,\n    0.5,\n    2e3,\n)\n'),
    ],
)
def test_what_formatters_respell_is_layout_too(repo, path, before, after):
    repo.adopt(CAP, {path: before + lines(5)})
    repo.write({path: after + lines(5)})
    assert repo.check().growth == []


def test_a_formatter_run_hides_no_added_line(repo):
    repo.adopt(CAP, {"a.py": CALLS})
    repo.write({"a.py": WRAPPED + "extra = 1\n"})
    assert [(f["current"], f["allowed"]) for f in repo.check().findings()] == [(31, 30)]


def test_blank_lines_before_definitions_are_layout(repo):
    repo.adopt(CAP + 'count = "all"\n', {"a.py": "def a():\n    pass\n" * 3})
    repo.write({"a.py": "\n\n".join(["def a():\n    pass\n"] * 3)})
    assert repo.check().growth == []


@pytest.mark.parametrize("source", ["a.py", "renamed.py"])
def test_a_part_split_off_takes_the_excess_that_was_shed(repo, source):
    first, second = lines(14, "first"), lines(10, "second")
    repo.adopt(CAP + "baseline = true\n", {"a.py": first + second})
    repo.write({"a.py": None} | {source: "import part\n" + first, "part.py": "import os\n" + second})
    settles(repo)


def test_shed_excess_is_taken_once_and_only_by_its_own_code(repo):
    first, second = lines(14, "first"), lines(10, "second")
    repo.adopt(CAP, {"a.py": first + second})
    repo.write({"a.py": first, "b.py": second, "c.py": second, "unrelated.py": lines(6, "other")})
    assert repo.check().growth == ["c.py:1", "unrelated.py:1"]


def test_thousands_of_edited_files_are_renamed_at_once(repo):
    repo.git("init", "--quiet")
    repo.git("config", "diff.renameLimit", "1")
    files = {f"m{n}.py": lines(7, f"name_{n}") for n in range(1500)}
    repo.adopt(CAP, {f"old/{name}": text for name, text in files.items()})
    repo.git("branch", "--force", "main")
    repo.git("rm", "--quiet", "-r", "old")
    repo.write({f"new/x{name}": text.replace("= 0", "= -1") for name, text in files.items()})
    assert repo.check().verdict == (0, "inherited notice")


def test_lines_of_empty_literals_are_no_layout(repo):
    repo.adopt(CAP, {"a.py": lines(9) + 'rows = [\n    "a",\n]\n'})
    repo.write({"a.py": lines(9) + 'rows = [\n    "a",\n    "",\n    (),\n    "|",\n]\n'})
    assert [(f["current"], f["allowed"]) for f in repo.check().findings()] == [(15, 12)]


def test_a_rename_and_a_formatter_at_once(repo):
    repo.adopt(CAP + SUPPRESSIONS, {"a.py": "# ruff: noqa: E501\n" + CALLS})
    repo.write({"a.py": None, "b.py": "# ruff: noqa: E501\n" + WRAPPED})
    settles(repo)


def test_a_split_and_a_formatter_at_once_but_no_copy(repo):
    repo.adopt(CAP + "baseline = true\n", {"a.py": lines(9) + CALLS})
    repo.write({"a.py": lines(9), "b.py": WRAPPED})
    settles(repo)
    repo.write({"c.py": WRAPPED})
    assert repo.check().growth == ["c.py:1"]


@pytest.mark.parametrize("narrow", ["f(1, 2)  # type: ignore[arg-type]", "f(1)  # pyright: ignore[reportCallIssue]"])
def test_narrowing_with_an_edit_or_to_another_checker(repo, narrow):
    repo.adopt(SUPPRESSIONS, {"a.py": "import f\nf(1)  # type: ignore\ng()\n"})
    repo.write({"a.py": f"import f\n{narrow}\ng()\n"})
    settles(repo)
