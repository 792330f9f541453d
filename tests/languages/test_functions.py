"""Which functions a file has, and their figures. `python -m tools.oracles.functions` holds them to the real tools."""

import random

import pytest

from ratchets.errors import Unmeasurable
from ratchets.languages.ecmascript.functions import statements
from ratchets.languages.source import Source
from ratchets.rules import Rule, Shared


def figures(kind, path, text):
    sites = Rule(kind, {}, Shared(None, {})).kind.inventory(Source(path, text.encode()))
    return {site.key: site.weight for site in sites}


def indented(body):
    return "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize(
    ("body", "complexity"),
    [
        ("return a and b or (c if d else [e for e in f if e])", 1),
        ("return [\ne\nfor e in f\nif e]", 1),
        ("x = 1 \\\nif a else 2", 1),
        ("x = '''\nif a:\n'''", 1),
        ("if a: b\nelif c: d\nelse: e", 3),
        ("for a in b: c\nelse: d\nwhile e: f\nelse: g", 3),
        ("async with a:\n  async for b in c: d", 2),
        ("try: a\nfinally: b", 1),
        ("try: a\nexcept* B: b\nexcept* C: c\nelse: d", 4),
        ("try: a\nexcept B:\n  if c: d\n  else: e", 3),
        ("match a:\n  case 1: b\n  case _: c", 2),
        ("match a:\n  case 1: b\n  case (other): c", 2),
        ("match a:\n  case 1: b\n  case 2 | _ as c: d", 2),
        ("match a:\n  case b if b: c\n  case None: d\n  case E(1 | _): f\n  case (g,): h", 5),
        ("case = 1\ncase: int = 2\nmatch(a)", 1),
        ("class B:\n  if a: b", 2),
    ],
)
def test_python_complexity_is_ruffs(body, complexity):
    assert figures("complexity", "a.py", f"def f():\n{indented(body)}if x: y\n") == {"f": complexity}


def test_an_inner_python_function_counts_for_the_outer_one_too():
    text = "class A:\n\tdef f(self):\n\t\tdef g():\n\t\t\tif a: b\n# aside\n\t\treturn g\n"
    assert figures("complexity", "a.py", text) == {"A.f": 3, "A.f.g": 2}
    assert figures("function-length", "a.py", text) == {"A.f": 4, "A.f.g": 2}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_python_length_leaves_out_decorators_and_prose(ending):
    text = (
        '\ufeff@cache\ndef f(\n    a,\n):\n    """One.\n\n    Two."""\n\n    # Why.\n    return """\n\nx"""\n\n# End.\n'
    )
    assert figures("function-length", "a.py", text.replace("\n", ending)) == {"f": 5}


@pytest.mark.parametrize(
    ("body", "complexity"),
    [
        ("if (a) {} else if (b) {} else {}", 3),
        ("for (;;) {} for (a in b) {} for (a of b) {} while (a) {} do {} while (a);", 6),
        ("switch (a) { case 1: case 2: break; default: }", 3),
        ("try {} catch {} finally {}", 2),
        ("a &&= b; a ||= b; a ??= b; return a && b || (c ?? d);", 7),
        ("return a?.b?.[0]?.() ? .5 : a?.5:1;", 6),
        ("const { a = 1, b: [c = 2] = [] } = d;", 4),
        ("let a: T extends U ? 1 : 2, b: { c?: 1 }; p.catch(q).if; return { case: 'a && b' };", 1),
        ("return `${a && b} || c`;", 2),
    ],
)
def test_ecmascript_complexity_is_eslints(body, complexity):
    assert figures("complexity", "a.ts", f"if (x) y;\nfunction f() {{ {body} }}\nx && y;") == {"f": complexity}


def test_each_ecmascript_function_has_its_own_branches():
    text = """
        function f(a = 1) { return a.map((b) => b ? 1 : 2) || c; }
        class A { plain = 1; x = a ?? b; y = (c = 1) => c; static { if (a) {} } @Get(a ?? b) [c ? d : e]() {} }
    """
    expected = {"f": 3, "f.map()": 2, "A.x": 2, "A.y": 2, "A.static": 2, "A.[c ? d : e]": 1}
    assert figures("complexity", "a.ts", text) == expected


def test_ecmascript_length_has_decorators_and_inner_functions_but_no_overloads():
    text = "class A {\n  @Get()\n  m(a) {\n    // Why.\n\n    run(() => {\n    });\n  }\n}\nfunction f(a: 1): 1;\n"
    assert figures("function-length", "a.ts", text) == {"A.m": 5, "A.m.run()": 2}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("export default function () {}", ["default"]),
        ("const a = (() => {}) as B; module.exports.c = function () {};", ["a", "module.exports.c"]),
        ("x = { a() {}, 'b': () => {}, get c() {} };", ["a", "b", "c"]),
        ("const Row = memo(() => <a onClick={() => {}} />);", ["Row", "Row.onClick"]),
        ("describe('a', () => { it.each(b)(\"it's\", () => {}); });", ["describe(a)", "describe(a).each(its)"]),
        ("(() => {})(); new Promise(() => {});", ["(anonymous)", "Promise()"]),
        ("useEffect(() => {}); useEffect(() => a && b);", ["useEffect() #2", "useEffect()"]),
    ],
)
def test_names(text, names):
    assert list(figures("complexity", "a.tsx", text)) == names


def test_flow_types_are_no_functions_and_no_branches():
    text = """
type Call = (Row => Row) & {|+a: ?string|};
function f(a: Row => void, b: {c: ?number, ...}, d: (void) => {||}): Row {
  return a ? 1 : 2;
}
"""
    assert figures("complexity", "a.js", text) == {"f": 2}


def script(generator, depth=0):
    """Random statements, with functions inside functions."""
    forms = ["if (a) { @ } else { @ }", "function f() { @ }", "g(() => { @ });", "switch (a) { case 1: @ }"]
    forms += ["class C { m(b = 1) { @ } }", "do { @ } while (a);", "if (a) b; else c;", "x = { k(): T { @ } };"]
    if depth > 2:
        return generator.choice(["a && b;", "run();\n", "const c = d ? e : f;"])
    parts = "\n".join(generator.choices(forms, k=3)).split("@")
    return "".join(part + script(generator, depth + 1) for part in parts[:-1]) + parts[-1]


@pytest.mark.parametrize("seed", range(10))
def test_a_large_statement_gives_the_same_figures_in_parts(seed, monkeypatch):
    text = f"(function () {{ {script(random.Random(seed))} }})();"
    whole = [figures(kind, "a.ts", text) for kind in ("complexity", "function-length")]
    monkeypatch.setattr(statements, "_LARGE", 40)
    assert [figures(kind, "a.ts", text) for kind in ("complexity", "function-length")] == whole


@pytest.mark.parametrize("kind", ["complexity", "function-length"])
@pytest.mark.parametrize("seed", range(10))
def test_a_scan_has_every_function_above_the_cap_under_the_same_key(kind, seed):
    source = Source("a.ts", script(random.Random(seed)).encode())
    rule = Rule(kind, {"max": 3}, Shared(None, {}))
    assert list(rule.kind.scan(source)) == [site for site in rule.kind.inventory(source) if site.weight >= 3]


def test_functions_that_nest_too_deep_are_refused():
    with pytest.raises(Unmeasurable, match="nest more than 100 deep"):
        figures("complexity", "a.js", "f(() => " * 101 + "1" + ")" * 101)
