"""A function's allowance follows its code."""

import random

import pytest

from tests.support import lines

LENGTH = "[rules.function-length]\nmax = 10\n"
COMPLEXITY = "[rules.complexity]\nmax = 5\n"
KEPT = "baseline = true\n"
REST = lines(40)
either_rule = pytest.mark.parametrize("rule", [LENGTH, COMPLEXITY], ids=["length", "complexity"])


def function(name, *steps, indent=""):
    """With a branch and two lines for each of `range(*steps)`."""
    body = "".join(f"{indent}    if value == {n}:\n{indent}        step_{n}()\n" for n in range(*steps))
    return f"{indent}def {name}(value):\n{body}"


def klass(name, *steps):
    return f"class {name}:\n{function('run', *steps, indent='    ')}"


def callback(call, *steps):
    body = "".join(f"  if (value === {n}) {{\n    count++;\n  }}\n" for n in range(*steps))
    return f"{call}() => {{\n{body}}});\n"


def errors(result):
    return [(finding["path"], finding["key"]) for finding in result.findings() if finding["severity"] == "error"]


PARSE, OTHER = function("parse", 12), function("other", 100, 120)
INNOCENT = {
    "renamed": (PARSE, {"a.py": function("read", 12)}),
    "moved": (PARSE + REST, {"a.py": REST, "b.py": PARSE}),
    "moved, renamed and shortened": (PARSE + REST, {"a.py": REST, "b.py": function("read", 11)}),
    "moved behind a wrapper": (PARSE + REST, {"a.py": "def parse(v):\n    return b(v)\n" + REST, "b.py": PARSE}),
    "file renamed": (PARSE, {"a.py": None, "b.py": PARSE}),
    "split in two": (PARSE, {"a.py": function("parse", 6) + function("rest", 6, 12)}),
    "split in three": (
        function("f", 24),
        {"a.py": function("a", 8) + function("b", 8, 16), "b.py": function("c", 16, 24)},
    ),
    "reordered": (PARSE + OTHER, {"a.py": OTHER + PARSE}),
    "names swapped": (PARSE + OTHER, {"a.py": function("other", 12) + function("parse", 100, 120)}),
    "class renamed": (klass("A", 12) + klass("B", 50, 70), {"a.py": klass("B", 12) + klass("C", 50, 70)}),
    "made a method": (function("run", 12), {"a.py": klass("A", 12)}),
    "variable renamed": (PARSE, {"a.py": PARSE.replace("value", "item")}),
    "neighbour edited": (PARSE + function("b", 1), {"a.py": function("b", 3) + "x = 1\n" + PARSE}),
    "overloads added": (PARSE, {"a.py": "@overload\ndef parse(value: int): ...\n" * 2 + PARSE}),
    "namesakes change rank": (PARSE + function("parse", 50, 70), {"a.py": PARSE + function("parse", 50, 60)}),
}
GUILTY = {
    "grown": (PARSE + REST, {"a.py": function("parse", 13)}, ("a.py", "parse")),
    "grown from below the cap": (function("f", 1), {"a.py": function("f", 6)}, ("a.py", "f")),
    "moved and grown": (PARSE + REST, {"a.py": REST, "b.py": function("parse", 13)}, ("b.py", "parse")),
    "copied": (PARSE, {"b.py": PARSE}, ("b.py", "parse")),
    "copied and shortened": (PARSE, {"a.py": function("parse", 11), "b.py": PARSE}, ("b.py", "parse")),
    "copied under its name": (PARSE, {"a.py": PARSE + PARSE}, ("a.py", "parse #2")),
    "moved twice": (PARSE + REST, {"a.py": REST, "b.py": PARSE, "c.py": PARSE}, ("c.py", "parse")),
    "replaced": (PARSE, {"a.py": function("other", 100, 111)}, ("a.py", "other")),
    "replaced under its name": (PARSE, {"a.py": function("parse", 100, 111)}, ("a.py", "parse")),
    "its name reused": (PARSE, {"a.py": function("read", 12) + function("parse", 100, 111)}, ("a.py", "parse")),
    "paid by a neighbour": (
        PARSE + OTHER,
        {"a.py": function("parse", 13) + function("other", 100, 106)},
        ("a.py", "parse"),
    ),
    "paid by a namesake": (
        klass("A", 12) + klass("B", 50, 70),
        {"a.py": klass("A", 13) + klass("B", 50, 56)},
        ("a.py", "A.run"),
    ),
    "fed by a neighbour": (
        PARSE + function("b", 12, 30),
        {"a.py": function("parse", 14) + function("b", 14, 30)},
        ("a.py", "parse"),
    ),
    "split into more excess": (function("f", 20), {"a.py": function("f", 12) + function("g", 12, 26)}, ("a.py", "g")),
    "nested": (function("f", 4), {"a.py": function("f", 4) + function("g", 4, 7, indent="    ")}, ("a.py", "f")),
}


@either_rule
@pytest.mark.parametrize("name", INNOCENT)
def test_innocent_branches_pass_and_their_entries_follow(repo, rule, name):
    base, changes = INNOCENT[name]
    repo.adopt(rule + KEPT, {"a.py": base}).write(changes)
    assert repo.check().growth == []
    assert repo.prune().status == 0
    assert repo.check().verdict == repo.check_all().verdict == (0,)


@either_rule
@pytest.mark.parametrize("kept", ["", KEPT], ids=["no baseline", "baseline"])
@pytest.mark.parametrize("name", GUILTY)
def test_growth_is_named_and_can_be_accepted(repo, rule, kept, name):
    base, changes, expected = GUILTY[name]
    repo.adopt(rule + kept, {"a.py": base}).write(changes)
    assert repo.prune().status == 1
    assert errors(repo.check()) == [expected]
    assert repo.accept().status == 0
    assert errors(repo.check()) == errors(repo.check_all()) == []


@either_rule
def test_a_callback_is_followed_through_titles_and_places(repo, rule):
    repo.adopt(rule, {"a.test.ts": callback("it('adds', ", 8) + callback("run(", 20, 28) + callback("run(", 40, 46)})
    repo.write({"a.test.ts": callback("run(", 40, 46) + callback("run(", 20, 28) + callback("it('sums', ", 8)})
    assert errors(repo.check()) == []
    repo.write({"a.test.ts": callback("it('adds', ", 8) + callback("run(", 20, 26) + callback("run(", 40, 48)})
    assert [finding["current"] > finding["allowed"] for finding in repo.check().findings("growth")] == [True]
    repo.write({"a.test.ts": callback("it('adds', ", 60, 68)})
    assert errors(repo.check()) == [("a.test.ts", "it(adds)")]


@either_rule
def test_an_inner_function_that_moves_out_and_grows_has_grown(repo, rule):
    repo.adopt(rule, {"a.py": function("outer", 50, 60) + function("parse", 12, indent="    ")})
    repo.write({"a.py": function("outer", 50, 60) + PARSE})
    assert errors(repo.check()) == []
    repo.write({"a.py": function("outer", 50, 60) + function("parse", 14)})
    assert errors(repo.check()) == [("a.py", "parse")]


def test_a_callback_may_take_the_branches_that_its_function_shed(repo):
    repo.adopt(COMPLEXITY, {"a.ts": callback("run(", 16)})
    kept = callback("run(", 8).removesuffix("});\n")
    repo.write({"a.ts": kept + callback("rows.forEach(", 8, 16) + "});\n"})
    assert errors(repo.check()) == []
    repo.write({"a.ts": kept + callback("rows.forEach(", 8, 21) + "});\n"})
    assert errors(repo.check()) == [("a.ts", "run().forEach()")]


def test_a_function_in_a_component_counts(repo):
    repo.adopt(COMPLEXITY, {"a.ts": callback("run(", 8) + REST})
    component = "<template><p /></template>\n<script>\n{}</script>\n"
    repo.write({"a.ts": REST, "A.vue": component.format(callback("run(", 8))})
    assert errors(repo.check()) == []
    repo.write({"A.vue": component.format(callback("run(", 9))})
    assert repo.check().growth == ["A.vue:3"]


def test_findings_name_the_function_both_figures_and_the_cap(repo):
    repo.adopt(LENGTH + COMPLEXITY, {"a.py": "x = 1\n" + klass("A", 1) + PARSE})
    repo.write({"a.py": "x = 1\n" + klass("A", 6) + function("parse", 13), "b.py": OTHER})
    assert [(f["line"], f["message"]) for f in repo.check("--rule", "complexity").findings()] == [
        (3, "`A.run` has a complexity of 7, up from 2 at the base (the cap is 5)"),
        (16, "`parse` has a complexity of 14, up from 13 at the base (the cap is 5)"),
        (1, "`other` has a complexity of 21, and counts as new (the cap is 5)"),
    ]
    (length,) = [f for f in repo.check("--rule", "function-length").findings() if f["key"] == "parse"]
    assert (length["message"], length["end_line"]) == (
        "`parse` has 27 lines, up from 25 at the base (the cap is 10)",
        16,
    )


def calls(name, numbers, wrapped=False):
    form = (
        "    step_{0}(\n        first,\n        second_{0},\n    )\n"
        if wrapped
        else "    step_{0}(first, second_{0})\n"
    )
    return f"def {name}():\n" + "".join(map(form.format, numbers))


@pytest.mark.parametrize("name", ["f", "g"])
@pytest.mark.parametrize("steps", [4, 12])
def test_a_formatter_is_not_growth_and_hides_none(repo, steps, name):
    repo.adopt(LENGTH + KEPT, {"a.py": calls("f", range(steps))})
    repo.write({"a.py": calls(name, range(steps), wrapped=True) + "    more()\n"})
    assert [(f["current"], f["allowed"]) for f in repo.check().findings("growth")] == [(4 * steps + 2, 4 * steps + 1)]
    repo.write({"a.py": calls(name, range(steps), wrapped=True)})
    assert repo.prune().status == 0
    assert repo.entries("function-length") == {f"a.py {name}": 4 * steps + 1}
    assert repo.check().verdict == (0,)


def test_parts_may_be_reformatted(repo):
    repo.adopt(LENGTH, {"a.py": calls("f", range(20))})
    repo.write({"a.py": calls("f", range(12), wrapped=True) + calls("g", range(12, 20), wrapped=True)})
    assert errors(repo.check()) == []


@pytest.mark.parametrize(("path", "form"), [("a.py", "def f():\n{}"), ("a.ts", "function f() {{\n{}}}\n")])
def test_packing_does_not_pay_for_length(repo, path, form):
    body = "".join(f"    step_{n}()\n" for n in range(12))
    repo.adopt(LENGTH, {path: form.format(body)})
    repo.write({path: form.format(body.replace("step_0()\n   ", "step_0();"))})
    assert errors(repo.check()) == []
    repo.write({path: form.format(body.replace("step_0()", "step_0(); more()"))})
    assert errors(repo.check()) == [(path, "f")]


@pytest.mark.parametrize("kept", ["", KEPT], ids=["no baseline", "baseline"])
def test_a_record_follows_its_function_and_goes_with_its_debt(repo, kept):
    repo.adopt(COMPLEXITY + kept, {"a.py": REST}).write({"a.py": PARSE + REST})
    repo.accept()
    repo.write({"a.py": function("read", 12) + REST})
    assert repo.check().growth == []
    repo.prune()
    repo.merge_to_main()
    assert repo.records() == [("agreed in review", "complexity a.py read", 13, 0)]
    repo.write({"a.py": REST, "b.py": function("load", 12)})
    repo.prune()
    assert repo.records() == [("agreed in review", "complexity b.py load", 13, 0)]
    assert repo.check_all().verdict == (0,)
    repo.write({"b.py": function("load", 13)})
    assert repo.check().growth == ["b.py:1"]
    repo.write({"b.py": function("load", 2)})
    repo.prune()
    assert repo.records() == []


def test_an_exemption_frees_no_room(repo):
    allow = "# ratchet: allow[complexity] one branch for each opcode\n"
    repo.adopt(COMPLEXITY, {"a.py": PARSE}).write({"a.py": allow + function("parse", 14)})
    assert repo.check().verdict == (0, "accepted notice")
    repo.write({"b.py": PARSE})
    assert errors(repo.check()) == [("b.py", "parse")]


@pytest.mark.parametrize("rule", [LENGTH, COMPLEXITY, "[rules.line-cap]\nmax = 5\n"])
def test_forbid_inherits_nothing(repo, rule):
    repo.adopt(rule + 'mode = "forbid"\n', {"a.py": PARSE}).write({"a.py": function("parse", 11)})
    assert repo.check().growth == ["a.py:1"]


def test_a_broken_file_has_no_verdict_and_can_be_repaired(repo):
    repo.adopt(COMPLEXITY, {"a.py": PARSE}).write({"a.py": "x = (\n" + PARSE})
    assert repo.check().verdict == (2, "unmeasured error")
    repo.merge_to_main()
    repo.write({"a.py": "x = ()\n" + PARSE})
    assert errors(repo.check()) == []


def test_overrides_give_other_caps(repo):
    repo.adopt(COMPLEXITY + 'overrides = [{ include = ["tests/"], max = 13 }]\n')
    repo.write({"tests/a.py": PARSE, "b.py": PARSE})
    assert repo.check().growth == ["b.py:1"]


def test_report_status_and_history(repo):
    repo.adopt(COMPLEXITY, {"a.py": function("small", 1) + PARSE, "a.pyi": PARSE})
    files = repo.run("report").json["rules"]["complexity"]["files"]
    sites = [(site["key"], site["line"], site["end_line"], site["weight"]) for site in files.pop("a.py")["sites"]]
    assert (sites, files) == ([("small", 1, 3, 2), ("parse", 4, 28, 13)], {})
    assert repo.run("status", "--format", "json").json["rules"]["complexity"]["total"] == 8
    repo.commit({"a.py": function("parse", 8)})
    commits = repo.run("history", "topic", "--format", "json").json["commits"]
    assert [commit["totals"]["complexity"] for commit in commits] == [8, 4]


@pytest.mark.parametrize("seed", range(8))
def test_only_what_grew_is_named_however_functions_are_shuffled(repo, seed):
    generator = random.Random(seed)
    sizes = {100 * index: generator.randint(6, 15) for index in range(8)}

    def files():
        texts = {"a.py": "", "b.py": "", "c.py": ""}
        for first in generator.sample(sorted(sizes), len(sizes)):
            texts[generator.choice(sorted(texts))] += function(generator.choice("fgh"), first, first + sizes[first])
        return texts

    repo.adopt(COMPLEXITY + KEPT, files())
    sizes = {first: size - generator.randint(0, 1) for first, size in sizes.items() if first} | {0: sizes[0] + 1}
    repo.write(files())
    assert [(f["current"], f["allowed"]) for f in repo.check().findings("growth")] == [(sizes[0] + 1, sizes[0])]
    repo.accept()
    assert errors(repo.check()) == errors(repo.check_all()) == []


@either_rule
def test_line_ends_and_odd_titles_change_nothing(repo, rule):
    text = callback('it("a = {\u00e9} #2 \\" ]", ', 8)
    repo.adopt(rule + KEPT, {"a.ts": text, "a.py": PARSE})
    repo.write({"a.ts": "\ufeff" + text.replace("\n", "\r\n"), "a.py": PARSE.replace("\n", "\r\n\r\n")})
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    assert "need no change" in repo.prune().out


def test_frozen_follows_a_function_and_admits_no_reason(repo):
    repo.adopt(COMPLEXITY + 'mode = "frozen"\n', {"a.py": PARSE}).write({"a.py": function("read", 12)})
    assert errors(repo.check()) == []
    repo.write({"a.py": "# ratchet: allow[complexity] please\n" + function("read", 13)})
    assert (repo.accept().status, errors(repo.check())) == (1, [("a.py", "read")])


def test_a_lower_cap_is_free(repo):
    repo.adopt(COMPLEXITY + KEPT, {"a.py": function("small", 3)})
    repo.write({"ratchet.toml": COMPLEXITY.replace("5", "2") + KEPT})
    assert repo.prune().status == 0
    assert (repo.entries("complexity"), repo.check().verdict) == ({"a.py small": 4}, (0,))


def test_entries_and_records_follow_a_rename_that_main_did_not_prune(repo):
    repo.adopt(COMPLEXITY + KEPT, {"a.py": PARSE}).write({"a.py": function("parse", 13)})
    repo.accept()
    repo.merge_to_main()
    repo.land({"a.py": function("read", 13)})
    assert repo.prune().status == 0
    assert repo.entries("complexity") == {"a.py read": 13}
    assert repo.records() == [("agreed in review", "complexity a.py read", 1, 0)]
    assert repo.check().verdict == repo.check_all().verdict == (0,)


@either_rule
def test_an_outer_function_does_not_pay_for_a_copy_of_its_inner_one(repo, rule):
    repo.adopt(rule, {"a.py": "def outer():\n" + function("parse", 12, indent="    ") + "    return parse\n"})
    repo.write({"a.py": PARSE})
    assert errors(repo.check()) == []
    repo.write({"a.py": PARSE + function("copy", 12)})
    assert errors(repo.check()) == [("a.py", "copy")]


def test_a_wrapper_may_be_split_between_its_long_inner_functions(repo):
    first, second = callback("it('a', ", 8), callback("it('b', ", 20, 28)
    third = callback("it('c', ", 40, 48)
    group = "describe('{}', () => {{\n{}}});\n"
    repo.adopt(LENGTH, {"a.ts": group.format("all", first + second + third)})
    repo.write({"a.ts": group.format("some", first + second) + group.format("rest", third)})
    assert errors(repo.check()) == []


@either_rule
def test_a_parameter_may_get_another_name_too(repo, rule):
    def passing_on(name, *steps):
        return function(name, *steps).replace("()", "(value)")

    repo.adopt(rule, {"a.py": passing_on("parse", 24)})
    repo.write({"a.py": passing_on("read", 24).replace("value", "item")})
    assert errors(repo.check()) == []
    repo.write({"a.py": passing_on("parse", 14) + passing_on("rest", 14, 24).replace("value", "item")})
    assert errors(repo.check()) == []
    repo.write({"a.py": passing_on("parse", 14) + passing_on("rest", 114, 124).replace("value", "item")})
    assert errors(repo.check()) == [("a.py", "rest")]


def test_two_functions_cannot_be_merged_into_a_larger_one(repo):
    repo.adopt(COMPLEXITY, {"a.py": PARSE + function("b", 12, 24)})
    repo.write({"a.py": function("parse", 2) + function("b", 22, 24) + function("c", 2, 22)})
    assert errors(repo.check()) == [("a.py", "c")]


def packed_calls(statements, to_a_line):
    calls = [f"step_{n}()" for n in range(statements)]
    return "def f():\n" + "".join(
        f"    {'; '.join(calls[n : n + to_a_line])}\n" for n in range(0, statements, to_a_line)
    )


@pytest.mark.parametrize("kept", ["", KEPT], ids=["no baseline", "baseline"])
@pytest.mark.parametrize(("before", "after", "to_a_line"), [(9, 12, 2), (21, 30, 30), (0, 27, 3), (0, 33, 3)])
def test_packing_does_not_keep_a_function_within_its_cap(repo, kept, before, after, to_a_line):
    repo.adopt(LENGTH + kept, {"a.py": packed_calls(before, 1) if before else ""})
    repo.write({"a.py": packed_calls(after, to_a_line)})
    (finding,) = repo.check().findings("growth")
    assert "for statements packed onto shared lines" in finding["message"]
    repo.accept()
    assert errors(repo.check()) == []
    repo.merge_to_main()
    assert repo.prune().status == repo.check_all().status == 0


def test_a_part_keeps_what_was_packed_in_its_source(repo):
    text = packed_calls(80, 2)
    repo.adopt(LENGTH, {"a.py": text}).write({"a.py": text.replace("    step_62(", "def g():\n    step_62(")})
    assert errors(repo.check()) == []
