import pytest

from tests.languages.marks import assert_sites, counts, report, sites
from tests.support import CASTS

SOURCES = {
    "plain.ts": """
        import { a as b, type C as D } from "x";
        import * as fs from "fs";
        export { b as e };
        export * as f from "x";
        const g = x as Shape, h = <Shape>x;                     <- cast cast
        const i = [1] as const, j = x as unknown, k = <const>["a"], l = x as (unknown);
        const m = x as unknown as Shape;                        <- cast
        const n = x as unknown[], o = x as unknown | null;      <- cast cast
        const p = `${x as Shape} as Shape`, q = / as Shape/;    <- cast
        type R = { [K in keyof T as `get${K}`]: T[K] };
        const s = x satisfies Shape, t = a < b, u = f()<T>(x), v = (a) << 2 > b;
        const as = list.as(1), w = as as Shape;                 <- cast
        for (const item of x as Shape[]) {}                     <- cast
        for (const key in x as Shape) {}                        <- cast
    """,
    "angles.ts": """
        const a = <T>(x: T) => x, b = <T>(x) => x, c = <T>(x): T => x;
        const d = ready ? <Shape>(x) : y;   <- cast
        <any>x.run();                       <- cast
        if (ready) <any>x.run();            <- cast
        function e() { return<Shape>x; }    <- cast
        class F { static of<T>(x) {} delete<T>(x): void {} }
        interface G { <T>(x); new <T>(x): G }
    """,
    "stumbles.ts": """
        export type * from "./types"
        interface Box<in out A, out B> {
          <C>(f: (a: A) => C): C
          <C, D>(f: (a: A) => C, d: D): D
        }
        type Hint<T extends string> = `use \\`${T}<Self>()(${T})\\``
        const make = <A>(a: A) =>
          <B>(b: B): Box<A, B> => pair(a, b) as Box<A, B>   <- cast
        const mod = (await load<typeof import("./x")>()) as Shape   <- cast
        ;<any>mod.run()                                             <- cast
        for (const key in mod as Shape) {}                          <- cast
    """,
    "exempt.ts": """
        const a = x as Shape; // SAFETY: parsed above
        const b = x as Shape; // SAFETY:            <- cast
        /* SAFETY: the schema
           says so */
        const c = x as Shape;
        const d = f("// SAFETY: text") as Shape;    <- cast
        const e = x as Outer.Inner.Shape<
          string
        >; // SAFETY: on the line where the cast ends
        // SAFETY: too far away

        const f = x as Shape;                       <- cast
    """,
    "view.tsx": """
        const A = () => <Box as="p" id={x as Id}>such as Text</Box>;    <- cast
        const B = <T,>(x: T) => <>{x as Node}</>;                       <- cast
        const C = <p>
          {/* SAFETY: checked by the caller */}
          {x as Node}
        </p>;
    """,
    "script.js": "const a = x as Shape;",
    "types.d.ts": "declare const a = x as Shape;",
    "aliases.py": """
        import typing, typing_extensions as te
        from typing import cast as force
        from sqlalchemy import cast
        short = typing.cast
        a = te.cast(int, x), force(typ=int, val=x), short(int, x)   <- cast cast cast
        b = cast(x, Integer), column.cast(Integer), force(object, x), force("object", x)
        c = f"{force(int, x)}"                                      <- cast
        d = [*force(list, x)], [*typing.cast(dict, x).keys()]       <- cast cast
        e = force(Callable, x)(1)                                   <- cast
    """,
    "scopes.py": """
        from typing import *
        def one(cast):
            return cast(int, x)
        class Column:
            def cast(self):
                return cast(int, self)      <- cast
        def two():
            from ctypes import cast
            return cast(x, int)
    """,
    "newer.py": """
        from typing import cast
        class Box[T: (int, str) = int, U = list[T]]:
            size = cast(int, load())        <- cast
        type Pair[*Ts = *tuple[int, ...]] = tuple[*Ts]
        text = t"{cast(str, x["a"])}"       <- cast
    """,
}


@pytest.mark.parametrize("path", SOURCES)
def test_casts(repo, path):
    assert_sites(repo, CASTS, path, SOURCES[path])


def test_broken_source_has_no_count(repo):
    broken = {
        "bracket.ts": "f(x as A;\n",
        "string.ts": "const a = 'x as A;\n",
        "template.ts": "const a = `${x as A};\n",
        "comment.ts": "/* x as A;\n",
        "conflict.ts": "<<<<<<< ours\nx as A;\n=======\n>>>>>>> theirs\n",
        "swallowed.ts": "const a = x as + + ;\n",
        "deep.ts": "`${" * 300 + "x as A" + "}`" * 300,
        "syntax.py": "from typing import cast\na = = cast(int, x)\n",
        "chain.py": "import typing\na = " + " + ".join(["typing.cast(int, x)"] * 4000),
    }
    assert counts(repo, CASTS, broken) == dict.fromkeys(broken)


def test_long_and_deep_source_is_counted(repo):
    files = {
        "line.ts": "a = x as A;" * 3000,
        "chain.ts": "a = " + " || ".join(["x as A"] * 3000),
        "nest.ts": "a = " + "(" * 5000 + "x as A" + ")" * 5000,
        "chain.py": "from typing import cast\ndef f(cast): ...\na = " + " + ".join(["cast(int, x)"] * 500),
    }
    assert counts(repo, CASTS, files) == {"line.ts": 3000, "chain.ts": 3000, "nest.ts": 1, "chain.py": 500}


def test_a_long_module_keeps_its_line_numbers(repo):
    filler = "".join(f"def f{number}(a):\n    return a\n" for number in range(300))
    source = f"from typing import cast\n{filler}def g(a):\n    return cast(int, a)\n{filler}b = cast(int, c)\n"
    assert sites(repo, CASTS, {"a.py": source}) == [(603, "cast"), (1204, "cast")]
    assert counts(repo, CASTS, {"a.py": source + "d = (1\n"}) == {"a.py": None}


@pytest.mark.parametrize(("value", "growth"), [("row", []), ("other", ["b.py:2", "b.py:2"])])
def test_a_moved_cast_may_change_its_spelling(repo, value, growth):
    repo.adopt(CASTS, {"a.py": "from typing import cast\nsize = cast(int, cast(str, row))\n", "b.py": "b = 1\n"})
    repo.write({"a.py": "a = 1\n", "b.py": f"import typing as t\nsize = t.cast(int, t.cast(str, {value}))\n"})
    assert repo.check().growth == growth


def test_safety_may_stand_at_the_as_of_a_long_cast(repo):
    source = """
        const above = load(
          id,
          // SAFETY: the schema checked it
        ) as {
          id: number;
        };
        const beside = load(
          id,
        ) as { // SAFETY: the schema checked it
          id: number;
        };
        const inside = load(    <- cast
          // SAFETY: this is about the argument
          id,
        ) as {
          id: number;
        };
    """
    assert_sites(repo, CASTS, "a.ts", source)


def test_an_exempt_cast_keeps_its_fingerprint(repo):
    files = {"a.ts": "load(\n  id,\n) as Row;\n", "b.ts": "load(\n  id,\n  // SAFETY: checked\n) as Row;\n"}
    found = report(repo, CASTS, files).json["rules"]["type-assertions"]["files"]
    (plain,), (exempt,) = (found[path]["sites"] for path in files)
    assert (plain["exemption"], exempt["exemption"]) == (None, "checked")
    assert plain["fingerprint"] == exempt["fingerprint"]
