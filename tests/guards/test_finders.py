"""`pattern`, `text`, `paths`, `schema` and `names`, with floors and exemptions."""

import json

import pytest

from ratchets.matching import regexes
from tests.support import CASTS, SUPPRESSIONS, casts, lines


def rule(kind, *keys):
    return "\n".join(("[rules.mine]", f'kind = "{kind}"', *keys, ""))


TODO = rule("text", 'regex = "TODO"')


@pytest.mark.parametrize(
    ("language", "pattern", "path", "source"),
    [
        ("python", "eval($$$)", "a.py", "x.eval(1)  # eval(2)\neval(\n    3,\n)\n"),
        ("python", "def $F($$$)", "a.py", "f = 1\ndef f(a): pass\n"),
        ("TS", "createDb($$$)", "a.tsx", "const s = 'createDb()';\nconst v = <p>{createDb(url)}</p>;\n"),
        ("typescript", "<$T>$X", "a.ts", "f<T>(x);\nconst v = <T>x;\n"),
        ("javascript", "import { $$$ } from $M", "a.mjs", "import a from 'a';\nimport { b } from 'b';\n"),
        ("go", "fmt.Println($A)", "a.go", "package a\nfunc f() { fmt.Println(1) }\n"),
        ("c", "gets($A)", "a.c", "/* gets(a) */\nvoid f() { if (gets(a)) {} }\n"),
        ("c++", "std::move($A)", "a.cpp", "int move;\nvoid f() { x = std::move(a); }\n"),
        ("java", "new Date()", "A.java", "class A {\n  Object d = new Date();\n}\n"),
        ("kotlin", "$X!!", "a.kt", "val a = b\nval c = d!!\n"),
        ("ruby", "puts $A", "a.rb", "# puts 1\nputs 2\n"),
    ],
)
def test_patterns(repo, language, pattern, path, source):
    config = rule("pattern", f'language = "{language}"', f'pattern = "{pattern}"')
    assert repo.sites(config, {path: source}) == [(2, "match")]


@pytest.mark.parametrize(
    ("pattern", "found"), [("f($A, $$$)", [2, 3]), ("f($$$REST, b)", [3]), ("f($A)", [2]), ("f($$$, a, $$$)", [2, 3])]
)
def test_any_number_of_arguments_may_be_none(repo, pattern, found):
    config = rule("pattern", 'language = "typescript"', f'pattern = "{pattern}"')
    assert [line for line, _ in repo.sites(config, {"a.ts": "f();\nf(a);\nf(a, b);\n"})] == found


def test_repeats_side_by_side_do_not_multiply(repo):
    assert repo.sites(rule("text", f"regex = '{'(a){20}' * 5}'"), {"a.txt": "a" * 100}) == [(1, "match")]


def test_a_rule_with_constraints(repo):
    keys = (
        'rule = { pattern = "$F()", inside = { kind = "for_statement", stopBy = "end" } }',
        'constraints.F.regex = "^q"',
    )
    source = "query()\nfor x in y:\n    other()\n    query()\n"
    assert repo.sites(rule("pattern", 'language = "python"', *keys), {"a.py": source}) == [(4, "match")]


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (
            rule("pattern", 'language = "pyton"', 'pattern = "x"'),
            "mine.language: the scanner has no language `pyton`; did",
        ),
        (rule("pattern", 'language = "rust"', 'pattern = "f(("'), "mine.pattern: it is not valid rust"),
        (rule("pattern", 'language = "python"', 'pattern = "x = = 1"'), "mine.pattern: it is not valid python"),
        (rule("pattern", 'language = "python"', 'pattern = "a; b"'), "mine.pattern: ast-grep rejects it"),
        (rule("pattern", 'language = "python"', 'rule.kind = "nope"'), "mine.rule: ast-grep rejects it"),
        (rule("pattern", 'language = "python"', 'rule.knd = "call"'), "mine.rule: ast-grep rejects it"),
        (rule("pattern", 'language = "python"'), "mine.pattern: give"),
        (rule("text", 'regex = "a*"'), "mine.regex: it matches empty text"),
        (rule("text", 'regex = "((a{999}){999}){999}"'), "mine.regex: its counted repeats"),
        (rule("schema", 'include = ["*"]', 'schema.type = "nope"'), "mine.schema: not a valid JSON Schema"),
        (rule("schema", 'include = ["*"]', 'schema.pattern = "("'), "mine.schema: not a valid regex"),
        (rule("schema", 'include = ["*"]', 'schema = "missing.json"'), "mine.schema: missing.json is not a file"),
        (rule("schema", 'include = ["*"]', 'schema = "https://example.invalid/s.json"'), "nothing is fetched"),
        (rule("schema", 'include = ["*"]', 'schema.items."$ref" = "https://example.invalid/s"'), "nothing is fetched"),
        (rule("names"), "mine.regex: give exactly one"),
        (rule("names", 'regex = "a"', 'same-as.regex = "("'), "mine.same-as.regex: not a valid regex"),
        (rule("names", 'language = "python"', 'pattern = "f($A, $B)"'), "mine.capture"),
        (rule("file-size"), "mine.max"),
        (rule("metric", 'artifacts = ["a"]', 'pointer = "total"'), "mine.pointer"),
    ],
)
def test_a_bad_setting_names_its_rule(repo, config, words):
    repo.adopt(None)
    repo.write({"ratchet.toml": config})
    result = repo.check()
    assert (result.status, words in result.err, len(result.err.splitlines())) == (2, True, 1), result.err


def test_text_reads_any_text_file_but_not_binaries_or_the_policy(repo):
    files = {
        "Makefile": "\ufeffa\r\nTODO\r\n",
        "broken.py": "def (: TODO",
        "a.png": b"\x89\0\xffTODO",
        "baselines/x.toml": "TODO",
    }
    assert repo.sites(TODO, files) == [(2, "match"), (1, "match")]


@pytest.mark.parametrize(
    ("where", "regex", "found"), [("comments", "TODO", [1, 1, 1]), ("strings", "^.TODO", [2, 2, 2])]
)
def test_text_in_comments_or_strings(repo, where, regex, found):
    files = {
        "a.py": "TODO = 1  # TODO\nx = 'TODO'\n",
        "a.go": 'package TODO // TODO\nvar x = "TODO"\n',
        "a.yml": 'TODO_: 1 # TODO\nx: "TODO"\n',
        "a.txt": "# TODO\n'TODO'\n",
    }
    assert [line for line, _ in repo.sites(rule("text", f"regex = '{regex}'", f'in = "{where}"'), files)] == found


@pytest.mark.parametrize(
    "config",
    [
        rule("text", 'regex = "(a|aa)+$"'),
        rule("names", 'regex = "(a|aa)+$"'),
        rule("schema", 'include = ["*.json"]', 'schema.propertyNames.pattern = "(a|aa)+$"'),
        rule(
            "schema",
            'include = ["*.json"]',
            'schema = { patternProperties."(a|aa)+$" = {}, additionalProperties = false }',
        ),
    ],
)
def test_a_runaway_regex_is_stopped(repo, monkeypatch, config):
    monkeypatch.setattr(regexes, "SECONDS", 0.1)
    repo.adopt(config)
    repo.write({f"{n}.json": json.dumps({"a" * 60 + "!": n}) for n in range(50)})
    result = repo.check()
    assert (result.status, "ran out of time" in result.findings()[0]["message"]) == (2, True)


def test_a_forbidden_path_may_be_renamed_and_not_replaced(repo):
    repo.adopt(rule("paths", 'include = ["*.js", "migrations/"]'), {"a.js": lines(5)})
    repo.git("mv", "a.js", "b.js")
    assert repo.check().growth == []
    repo.write({"b.js": lines(5, "other"), "app/migrations/1.sql": b"\0"})
    assert repo.check().growth == ["app/migrations/1.sql:1", "b.js:1"]
    repo.write({"b.js": None, "app/migrations/1.sql": None})
    assert repo.check().verdict == (1, "stale error")


def test_exactly_once(repo):
    repo.adopt(TODO + "min = 1\nmax = 1\n", {"z.md": "TODO\n"})
    repo.write({"z.md": "", "moved.md": "TODO\n"})
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    repo.write({"z.md": "TODO\n"})
    assert repo.check().growth == ["moved.md:1"]
    repo.write({"z.md": "", "moved.md": None})
    for result in (repo.check(), repo.check_all()):
        assert [(f["code"], f["current"], f["allowed"]) for f in result.findings()] == [("growth", 0, 1)]


def test_a_file_must_exist_and_a_shortfall_of_the_base_is_inherited(repo):
    repo.adopt(rule("paths", 'include = ["LICENSE*"]', "min = 2"), {"LICENSE": "Terms.\n"})
    assert (repo.check().verdict, repo.check_all().verdict) == ((0, "inherited notice"), (0, "inherited warning"))
    assert repo.check_all().findings()[0]["message"] == "1 found in the rule's scope, and at least 2 wanted"
    repo.write({"LICENSE": None})
    assert repo.check().verdict == (1, "growth error")


@pytest.mark.parametrize(
    ("path", "source", "rules"),
    [
        ("a.py", "TODO = 1  # ratchet: allow[mine] a name of the protocol\n", ["suppressions"]),
        ("a.ts", "// ratchet: allow[other, mine] a name of the protocol\nTODO;\n", ["suppressions"] * 2),
        ("a.yml", "a: TODO # ratchet: allow[mine] a value of the protocol\n", ["suppressions"]),
        ("a.toml", "a = 'TODO' # ratchet: allow[mine] a value of the protocol\n", ["suppressions"]),
        ("a.sql", "-- ratchet: allow[mine] a state\nSELECT 'TODO';\n", ["suppressions"]),
        ("Dockerfile", "# ratchet: allow[mine] a target\nRUN make TODO\n", ["suppressions"]),
        ("a.toml", 'a = """\nTODO # ratchet: allow[mine] only a string\n"""\n', ["mine"]),
        ("a.py", "TODO = 1  # ratchet: allow[mine]\n", ["mine", "suppressions"]),
        ("a.py", "TODO = 1  # ratchet: allow[other] another rule\n", ["mine", "suppressions"]),
        ("a.py", "TODO = '# ratchet: allow[mine] only a string'\n", ["mine"]),
    ],
)
def test_an_exemption_needs_a_reason_and_is_itself_counted(repo, path, source, rules):
    repo.adopt(TODO + SUPPRESSIONS)
    repo.write({path: source})
    assert sorted(f["rule"] for f in repo.check().findings("growth")) == rules


@pytest.mark.parametrize("config", [TODO + 'mode = "frozen"\n', TODO + 'mode = "forbid"\n', CASTS])
def test_some_rules_honour_no_exemption(repo, config):
    repo.adopt(config)
    repo.write({"a.py": casts("TODO").rstrip() + "  # ratchet: allow[mine, type-assertions] please\n"})
    assert {*repo.check().growth} == {"a.py:2"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{\n"on": "push",\n"jobs": [{"size": 1},\n{"size": "x"}]}'),
        ("tsconfig.json", '{ // Why.\n"on": "push",\n"jobs": [{"size": 1},\n{"size": "x",},]}'),
        ("a.toml", 'on = 2020-01-01\n\njobs = [{size = 1},\n{size = "x"}]'),
        ("a.yaml", "on: !Ref push\njobs:\n- size: 1\n- size: no\n"),
    ],
)
def test_a_schema_over_each_format(repo, path, text):
    schema = "{ required = ['on'], properties = { on.type = 'string', jobs.items.properties.size.type = 'integer' } }"
    config = rule("schema", f'include = ["{path}"]', f"schema = {schema}")
    assert repo.sites(config, {path: text}) == [(4, "/jobs/*/size:type")]


def test_each_breach_is_a_site_of_its_own_file(repo):
    schema = '{"required": ["a", "b"], "additionalProperties": false, "properties": {"a": {}, "b": {}}}'
    config = rule("schema", 'include = ["data/"]', 'schema = "schema.json"')
    repo.adopt(config, {"schema.json": schema, "data/x.json": '{"a": 1, "old": 1}'})
    repo.write({"data/x.json": '{"b": 1, "old": 1, "new": 1}', "data/y.json": '{"a": 1}'})
    assert [(f["path"], f["key"]) for f in repo.check().findings("growth")] == [
        ("data/x.json", "/a:required"),
        ("data/x.json", "/new:additionalProperties"),
        ("data/y.json", "/b:required"),
    ]
    repo.write({"schema.json": "{}"})
    assert len(repo.check().findings("policy-loosened")) == 3


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", ""),
        ("a.json", "[" * 9999),
        ("a.toml", "a ="),
        ("a.yml", "a: [\n"),
        ("a.yml", ALIASES),
        ("a.jsonc", "/* " * 100_000),
        ("a.jsonc", '"' + '\\"' * 100_000),
    ],
    ids=lambda value: value[:10],
)
def test_a_broken_or_endless_document_is_unmeasured(repo, path, text):
    repo.adopt(rule("schema", 'include = ["a.*"]', "schema = {}"))
    repo.write({path: text})
    assert repo.check().verdict == (2, "unmeasured error")


def test_names_from_a_pattern_and_from_a_document(repo):
    config = rule("names", 'language = "python"', 'pattern = "flag($KEY, $$$)"')
    assert repo.sites(config, {"a.py": "flag('dark', 1)\n# flag('no', 1)\n"}) == [(1, "dark")]
    config = rule("names", 'settings = "document"', 'include = ["app.yml"]')
    text = "db:\n  host: a\n  ports: [1]\njobs:\n- name: b\n"
    assert repo.sites(config, {"app.yml": text}) == [(2, "db.host"), (3, "db.ports"), (5, "jobs.*.name")]


def test_a_repeat_names_the_new_place(repo):
    repo.adopt(
        rule("names", "regex = 'route (\\w+)'", "unique = true"), {"z.txt": "route home\nroute old\nroute old\n"}
    )
    repo.write({"a.txt": "route fresh\n"})
    assert repo.check().status == repo.check_all().status == 0
    repo.write({"a.txt": "route fresh\nroute home\n"})
    assert repo.check().growth == ["a.txt:2"]


def test_every_event_has_exactly_one_handler(repo):
    other = "same-as = { include = ['handlers/'], regex = 'on (\\w+)', unique = true }"
    config = rule("names", 'include = ["events.txt"]', "regex = 'event (\\w+)'", other)
    repo.adopt(config, {"events.txt": "event a\nevent b\nevent b\n", "handlers/a": "on a\n", "handlers/b": "on b\n"})
    assert repo.check_all().verdict == (0,)
    repo.write({"handlers/b": "on a\non c\n"})
    assert repo.check().growth == ["events.txt:2", "handlers/b:1", "handlers/b:2"]


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("a.json", '{"x": {\n"size": 1},\n"size": "x",\n"jobs": [{"size": 1},\n{}]}', [3, 5]),
        (".toolrc", '{ // Why.\n"size": "x"}', [2]),
        (
            ".toolrc",
            "x:\n  size: 1\nsize: 22:22\njobs:\n- size: 1\n- other: 1\n---\nsize: 1e3\n---\nsize: x\n",
            [3, 6, 10],
        ),
    ],
)
def test_a_breach_is_named_on_its_own_line(repo, path, text, found):
    schema = "schema.properties = { size.type = 'number', jobs.items.required = ['size'] }"
    assert [line for line, _ in repo.sites(rule("schema", f'include = ["{path}"]', schema), {path: text})] == found


def test_mending_one_demand_does_not_pay_for_breaking_another(repo):
    schema = "schema.properties.lint.allOf = [{ pattern = 'server/' }, { pattern = 'web/' }]"
    repo.adopt(rule("schema", 'include = ["a.json"]', schema), {"a.json": '{"lint": "eslint server/"}'})
    repo.write({"a.json": '{"lint": "eslint web/"}'})
    assert repo.check().growth == ["a.json:1"]


def test_text_in_other_encodings_is_searched(repo):
    files = {"a.txt": "a\nTODO".encode("utf-16"), "b.py": b"# \xe9\n\n# TODO", "c.bin": b"\xff\xfe\0\0TODO"}
    assert repo.sites(TODO, files) == [(2, "match"), (3, "match")]


def test_a_cpp_pattern_reads_headers(repo):
    config = rule("pattern", 'language = "cpp"', 'pattern = "std::move($A)"')
    assert repo.sites(config, {"a.h": "class A {\n  void f() { g(std::move(a)); }\n};\n"}) == [(2, "match")]


def test_max_is_the_budget_of_distinct_names(repo):
    repo.adopt(rule("names", "regex = 'flag (\\w+)'", "max = 2"))
    for text, status in (("flag a flag b", 0), ("flag a flag b flag c", 1)):
        repo.write({"a.txt": text})
        assert repo.check().status == status
