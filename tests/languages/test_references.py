"""The ways to reach a retired name, and the near misses."""

from textwrap import dedent

import pytest

from tests.languages.marks import assert_sites
from tests.support import lines

OLD = "pkg.util.old"
PYTHON = {
    "relative": (
        [OLD],
        "src/pkg/a.py",
        """
        from .util import old, old as o
        from . import util
        from .other import old as unrelated
        old(); o(); util.old(); unrelated()     <- pkg.util.old pkg.util.old pkg.util.old
        """,
    ),
    "relative, in a function": (
        [OLD],
        "src/pkg/inner/a.py",
        """
        def f():
            from ..util import old
            from .. import util
            old(); util.old()                   <- pkg.util.old pkg.util.old
        def g(old, util):
            old(); util.old()
        """,
    ),
    "a folder named like a standard module": (["time.sleep"], "pkg/time/a.py", "from . import sleep\nsleep(1)"),
    "bare": (
        ["requests", "old", "print"],
        "a.py",
        """
        import requests, clock
        from requests.auth import Basic
        from pkg.util import old
        from .util import old as o
        requests.get(); print()                 <- requests print
        def f():
            Basic(); o()                        <- requests old
        old(); clock.old()                      <- old
        def g(old, requests):
            old(); requests.get()
        """,
    ),
    "bare, and defined here": (["old"], "a.py", "def old(): ...\nold()"),
    "from a module": (
        ["os.path"],
        "a.py",
        """
        from os.path import join
        from os.pathlike import split
        def f():
            join(); split()                     <- os.path
        """,
    ),
    "in its own module": (
        [OLD, "pkg.util.Box.open"],
        "src/pkg/util.py",
        """
        def old(): ...
        def f(then=old):                        <- pkg.util.old
            return old(), Box.open, Box.close   <- pkg.util.old pkg.util.Box.open
        def g(old):
            return old(), lambda: old()
        def h():
            def old(): ...
            old()
        everything = [old for old in items]
        class Box:
            def old(self):
                return old(), self.old()        <- pkg.util.old
            other = old
        """,
    ),
    "in another module": ([OLD], "src/pkg/other.py", "def old(): ...\nold()"),
    "an alias of the module": (
        ["time.sleep"],
        "a.py",
        """
        import time, clock
        t, c = None, clock
        t = time
        nap = time.sleep                        <- time.sleep
        def f():
            t.sleep(1); nap(1); c.sleep(1)      <- time.sleep
        """,
    ),
}


def rule(names):
    return f"[rules.references]\nnames = {names}\n"


@pytest.mark.parametrize("padding", [0, 400])
@pytest.mark.parametrize("case", PYTHON)
def test_python(repo, case, padding):
    names, path, source = PYTHON[case]
    assert_sites(repo, rule(names), path, dedent(source) + "\n" + lines(padding))


@pytest.mark.parametrize("path", ["a.ts", "a.js"])
def test_parameters_and_loaded_modules(repo, path):
    source = """
        test("a", async ({ page }) => {
          await page.waitForTimeout(1); other.waitForTimeout(1);    <- page.waitForTimeout
        });
        function f(createDb) { const page = open(); page.waitForTimeout(createDb()); }  <- page.waitForTimeout
        import("./db").then(({ createDb }) =>
          createDb());                                              <- createDb
        import("./db").then(db => db.createDb());                   <- createDb
        import("./db").then(function (db) { db.createDb(); });      <- createDb
        load("./db").then(({ createDb }) => createDb());
        import("./db").catch(({ createDb }) => createDb());
    """
    assert_sites(repo, rule(["page.waitForTimeout", "createDb"]), path, source)
