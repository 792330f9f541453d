"""What counts as an import, and which imports are type-only or lazy."""

import pytest

from tests.imports.support import lines_of

EAGER, LAZY, TYPE_ONLY, NONE = "eager", "lazy", "type-only", "no import"

PYTHON = {
    "import heavy": EAGER,
    "import os, heavy.sub as s": EAGER,
    "from heavy . sub import (\n    a,\n    b,\n)": EAGER,
    "from heavy import *": EAGER,
    "class A:\n    import heavy": EAGER,
    "try:\n    import heavy\nexcept ImportError:\n    pass": EAGER,
    "import importlib\nimportlib.import_module('heavy.sub')": EAGER,
    "from importlib import import_module as load\nload(name='.sub', package='heavy')": EAGER,
    "__import__('heavy')": EAGER,
    "def f(a=__import__('heavy')): ...": EAGER,
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    pass\nelse:\n    import heavy": EAGER,
    "from typing import TYPE_CHECKING\nif not TYPE_CHECKING:\n    import heavy": EAGER,
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING or DEBUG:\n    import heavy": EAGER,
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    pass\nelif DEBUG:\n    import heavy": EAGER,
    "import flags\nif flags.TYPE_CHECKING:\n    import heavy": EAGER,
    "TYPE_CHECKING = True\nif TYPE_CHECKING:\n    import heavy": EAGER,
    "lazy import json\nimport heavy": EAGER,
    "class A[T = int]:\n    import heavy": EAGER,
    "def f():\n    import heavy": LAZY,
    "class A:\n    async def f(self):\n        if x: from heavy import y": LAZY,
    "import importlib\nload = lambda: importlib.import_module('heavy')": LAZY,
    "lazy import heavy": LAZY,
    "lazy from heavy import a": LAZY,
    "def f[T = int]():\n    import heavy": LAZY,
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import heavy": TYPE_ONLY,
    "from typing import TYPE_CHECKING as T\nif T:\n    import heavy": TYPE_ONLY,
    "import typing as t\nif x:\n    pass\nelif t.TYPE_CHECKING and y:\n    import heavy": TYPE_ONLY,
    "import typing\nif not (typing.TYPE_CHECKING):\n    pass\nelse:\n    import heavy": TYPE_ONLY,
    "TYPE_CHECKING = False\nif TYPE_CHECKING:\n    import heavy": TYPE_ONLY,
    "import typing\nlazy import os\nif typing.TYPE_CHECKING:\n    import heavy": TYPE_ONLY,
    "# import heavy\ns = 'import heavy'": NONE,
    "import heavyweight, not_heavy, other.heavy": NONE,
    "from other import heavy": NONE,
    "from loader import import_module\nimport_module('heavy')": NONE,
    "import importlib\nimportlib.import_module(f'heavy{n}')": NONE,
}
ECMASCRIPT = {
    'import "heavy"': EAGER,
    "import a, * as b from 'heavy/sub'": EAGER,
    'import {\n  a, // from "x"\n  type B,\n} from "heavy"': EAGER,
    'import a, { type B } from "heavy"': EAGER,
    'import {} from "heavy"': EAGER,
    'import type from "heavy"': EAGER,
    'import { type as alias } from "heavy"': EAGER,
    'import data from "heavy" with { type: "json" }': EAGER,
    'import{a}from"he\\u0061vy"': EAGER,
    'export * from "heavy"': EAGER,
    'export * as all from "heavy"': EAGER,
    'export { a as default, type B } from "heavy"': EAGER,
    'export import a = require("heavy")': EAGER,
    "const all = { ...require(`heavy`) }": EAGER,
    '(function () { require("heavy") })()': EAGER,
    'const load = createRequire(import.meta.url)\nload("heavy")': EAGER,
    'var a = __toESM(__require("heavy"))': EAGER,
    'await import(/* a chunk */ "heavy")': LAZY,
    'import("heavy").then(run)': LAZY,
    'import defer * as a from "heavy"': LAZY,
    'const load = () => require("heavy")': LAZY,
    'class A { load() { return require("heavy") } }': LAZY,
    'run(function () { require("heavy") })': LAZY,
    'import type A from "heavy"': TYPE_ONLY,
    'import type { A } from "heavy"': TYPE_ONLY,
    'import { type A, type B as C, } from "heavy"': TYPE_ONLY,
    'import type A = require("heavy")': TYPE_ONLY,
    'export type * from "heavy"': TYPE_ONLY,
    'export { type A } from "heavy"': TYPE_ONLY,
    'let a: import("heavy").A': TYPE_ONLY,
    'load<typeof import("heavy")>()': TYPE_ONLY,
    '// import "heavy"\nconst s = `import "heavy"`, r = /require("heavy")/': NONE,
    'import "heavyweight"; import "heavy.js"; import "@scope/heavy"; import "./heavy"': NONE,
    'loader.require("heavy"); unrequire("heavy"); loader.import("heavy")': NONE,
    "import(`heavy${n}`); require('heavy' + n)": NONE,
}


@pytest.mark.parametrize(
    ("path", "code", "form"),
    [("a.py", *case) for case in PYTHON.items()]
    + [("a.ts", *case) for case in ECMASCRIPT.items()]
    + [("a.pyi", "import heavy", TYPE_ONLY), ("a.d.ts", 'import { A } from "heavy"', TYPE_ONLY)]
    + [("a.jsx", 'const a = <p>import "heavy"</p>', NONE)],
)
def test_each_form_is_freed_only_by_its_own_word(repo, path, code, form):
    for allow in (LAZY, TYPE_ONLY):
        found = lines_of(repo, {path: code + "\n"}, forbid=["heavy"], allow=[allow])
        assert len(found) == (form not in (allow, NONE)), allow


def test_a_site_is_one_import_at_its_first_line(repo):
    files = {
        "a.py": "import os\nfrom heavy import (\n    a,\n    b,\n)\nimport heavy.c\n",
        "b.ts": 'export { a }\nimport {\n  b,\n} from "heavy"\nrequire("heavy")\n',
    }
    assert lines_of(repo, files, forbid=["heavy"]) == [2, 6, 2, 5]
