import pytest

from tests.languages.marks import assert_sites, sites
from tests.support import GITHUB

RULE = "[rules.type-escapes]\n"

SOURCES = {
    "any.ts": """
        let a: any, b: Map<string, any>[];                          <- any any
        const c = (d as any) satisfies any, e = <any>f;             <- any any any
        function g<T = any>(...rest: any[]): Promise<any> {}        <- any any any
        type H = T extends any ? any : keyof any;                   <- any any any
        await load<any>(url);                                       <- any
        interface I<in out T> { [key: string]: any }                <- any
        const j = `any ${k as any}`;                                <- any
        const l = "any", many = company, m = /any/; // any
        Promise.any([expect.any(Number), z?.any(), { any: true }]);
        interface N { any: boolean; any(): void; each: (any) => void }
        enum O { any }
        /** @param {any} p */
        function q(any: unknown, p) { return [any, { any }, p < any, ...any]; }
    """,
    "bang.ts": """
        a!.b; c()!; d[0]![1]; e!(f);                                <- non-null non-null non-null non-null
        const g = h! + i! / 2, j = k! as L;                         <- non-null non-null non-null
        let m!: number;                                             <- non-null
        class N { o!: string; readonly!: boolean; #p!: P }          <- non-null non-null non-null
        q!! === r;                                                  <- non-null non-null
        s /* sure */ !.t;                                           <- non-null
        u = v!                                                      <- non-null
        !w && x != y && x !== y && !!z && a!=b;
        if (a) !b && c(); else !d;
        function e() { return !f, typeof !g, "h!", `${!i}!`; } !j();
        k = l
        !m
    """,
    "view.tsx": """
        const a = <p title="any!" hidden={!b}>Hello! Pick any: {c!.d}</p>;      <- non-null
        const e = <List<any> any rows={f} />;                                   <- any
    """,
    "modifier.ts": """
        interface A {
            abstract?: any                                          <- any
        }
    """,
    "unclosed.js": """
        /**
         * @param {{onChange: () => any} handler                    <- jsdoc-any
         * It handles any change.
         */
    """,
    "globals.d.ts": "type Loose = any;   <- any",
    "doc.js": """
        const a = /** @type {Row} */ (load());                      <- jsdoc-cast
        const b = /** @type {any} */ (load());                      <- jsdoc-cast jsdoc-any
        const c = /** @type Row[] */ ([]);                          <- jsdoc-cast
        /** @type any */ let d;                                     <- jsdoc-any
        /**
         * Takes any row, as in `@type {any}`. Mail me@type {any}.
         * @template [T=any]                                        <- jsdoc-any
         * @param {*} e - any value                                 <- jsdoc-any
         * @param f {Array<?>}                                      <- jsdoc-any
         * @param {...any} g                                        <- jsdoc-any
         * @param {?string} any - see {@link any}
         * @returns {{
         *   any: "any" | "*",
         *   rest: Record<string, any>,                             <- jsdoc-any
         * }}
         */
        function h(e, f, g, any) { return !any; }
        const i = /** @type {const} */ ([1]), j = /** @type {unknown} */ (i), k = /** @satisfies {Row} */ (j);
        const l = /** @type {Handler} */ (m) => m, n = /* @type {any} */ (l), o = call /** @type {Row} */ (n);
        /** @type {Row} */
        const p = (load());
    """,
    "code.py": """
        import typing as t, typing_extensions
        from typing import Any, Any as Loose
        def a(b: Any, *c: t.Any) -> dict[str, Loose]: ...           <- Any Any Any
        d = t.cast(typing_extensions.Any, e)                        <- Any
        class F(Any): ...                                           <- Any
        g = mock.Any, any(h), "Any", Company  # Any
        i = kind is Any or kind in (t.Any, object)
        def j(Any): return Any
    """,
    "aliases.py": """
        from typing import Any, TypeAlias
        Json = Any                                                  <- Any
        Payload: TypeAlias = Json                                   <- Any
        type Body = Any                                             <- Any
        def a(b: Json, c: "Payload", d: Body): ...                  <- Any Any Any
        try:
            from big import Model
        except ImportError:
            Model = Any                                             <- Any
        def e(f: Model, Json, kind=Any):                            <- Any
            local = Any                                             <- Any
            return Json, kind, local
    """,
    "quoted.py": """
        import typing as t
        from typing import Annotated, Any, Literal, Literal as L, TypeAlias, TypeVar, cast
        a: "dict[str, t.Any]" = {}                                  <- Any
        def b(c: list["Any"], d: t.Optional["Any"] = "Any") -> "Any | None": ...    <- Any Any Any
        e = cast("list[Any]", "Any")                                <- Any
        T = TypeVar("Any", bound="Any")                             <- Any
        F: TypeAlias = "list[Any]"                                  <- Any
        G = t.Dict[str, "Any"]                                      <- Any
        class H(Base["Any"]): ...                                   <- Any
        i: Annotated["Any", "Any", Field(title="Any")]              <- Any
        j: "list['Any']"                                            <- Any
        k: Literal["Any"] | L["Any"] | t.Literal["Any"] | "Literal['Any']" | "mock.Any" | "AnyStr"
        l: str = table["Any"]
        __all__ = ["Any"]
    """,
    "comments.py": """
        from typing import *
        a = []  # type: List[Any]                                   <- Any
        def b(c, *d):
            # type: (Any, *Any) -> None                             <- Any Any
            pass
        e = 1  # type: ignore[misc]  # Any
        f = 1  # type: int  # not Any
        # type: Any of these will do
    """,
    "other.py": "import typing\nfrom mock import Any\na: Any\nb: 'Any'  # type: Any",
    "stub.pyi": "from typing import Any\ndef a() -> Any: ...    <- Any",
}


@pytest.mark.parametrize("path", SOURCES)
def test_sites(repo, path):
    assert_sites(repo, RULE, path, SOURCES[path])


def test_only_picks_forms_and_tests_are_free(repo):
    files = {"a.ts": "let a: any = b!;\n", "a.py": "from typing import Any\na: Any\n", "a.test.ts": "b!;\n"}
    assert sites(repo, RULE + 'only = ["non-null"]\n', files) == [(1, "non-null")]


def test_an_unknown_form_is_refused(repo):
    repo.adopt(None)
    repo.write({"ratchet.toml": RULE + 'only = ["nonnull"]\n'})
    result = repo.check()
    assert result.status == 2
    assert "non-null" in result.err


def test_one_form_does_not_pay_for_another(repo):
    repo.adopt(RULE + "baseline = false\n", {"a.ts": "const a = load()!.id;\n"})
    repo.write({"a.ts": "const a = (load() as any).id;\n"})
    assert repo.check().growth == ["a.ts:1"]
    assert repo.check(env=GITHUB).verdict == (0, "growth warning")


def test_an_escape_moves_with_its_code(repo):
    header, function = "from typing import Any\n", "def load(path: str) -> Any:\n    return read(path)\n"
    repo.adopt(RULE + "baseline = false\n", {"a.py": header + "first = 1\nsecond = 2\n" + function})
    repo.write({"a.py": "first = 1\nsecond = 2\n", "b.py": header + function + "other: Any = 3\n"})
    assert repo.check().growth == ["b.py:4"]


def test_an_escape_in_a_comment_pays_for_no_other(repo):
    repo.adopt(RULE + "baseline = false\n", {"a.js": "/** @param {any} row */\nfunction save(row) {}\n"})
    repo.write({"a.js": "function save(row) {}\n", "b.js": "/** @returns {any} */\nfunction load() {}\n"})
    assert repo.check().growth == ["b.js:1"]


def test_a_signature_may_be_wrapped_and_edited_as_it_moves(repo):
    header, rest = "from typing import Any\n", "first = 1\nsecond = 2\nthird = 3\n"
    repo.adopt(RULE + "baseline = false\n", {"a.py": header + rest + "def load(a: Any, b: int) -> Any: ...\n"})
    wrapped = "def {}(\n    a: Any,\n    b: str,\n) -> Any: ...\n"
    repo.write({"a.py": header + rest, "b.py": header + wrapped.format("load")})
    assert repo.check().growth == []
    repo.write({"b.py": header + wrapped.format("save")})
    assert repo.check().growth == ["b.py:3", "b.py:5"]
