import pytest

from tests.languages.marks import assert_sites, marked, sites
from tests.support import ENV_VARS

READS = {
    "reads.py": """
        import os as system
        from os import environ, getenv as read
        NAME: Final = "D"
        env, other = None, {}
        short = system.environ
        get = environ.get
        a = system.environ["A"], read(key="B"), "C" not in environ  <- A B C
        b = environ.get(NAME), short.pop("E"), get("F")             <- D E F
        environ["G"] = other["H"]
        del environ["I"]
        environ["J"] += ":x"                                        <- J
        c = read(f"K_{a}"), read(unknown)  # environ["L"]
        d = [*system.environ.get("N").split()]                      <- N
        FIRST = SECOND = "O"
        def load(env=environ):
            return env[FIRST]                                       <- O
        class Client:
            KEY = "M"
            def token(self, NAME):
                return read(self.KEY), read(NAME)                   <- M
    """,
    "reads.ts": """
        const NAME = "C" as const, Names = { d: "D" };
        const a = process.env.A!, b = process.env?.["B"];       <- A B
        const c = process.env[NAME] ?? process.env[Names.d];    <- C D
        const { E, F: f = "1", ["G"]: g, H = "2", ...rest } = process.env;  <- E F G H
        const i = "I" in process.env || Object.hasOwn(process.env, "J");    <- I J
        const k = import.meta.env.K, l = (globalThis.process.env as Env).L; <- K L
        process.env.M = process.env.N;                          <- N
        delete process.env.O;
        process.env.P ??= "1";                                  <- P
        process.env.hasOwnProperty("Q");                        <- Q
        const r = "process.env.R", s = job.process.env.S, t = process.env[`T_${a}`]; // process.env.U
        type W = typeof process.env.W;                          <- W
        function v(process) { return process.env.V; }
    """,
    "aliases.mjs": """
        import { env as imported } from "node:process";
        import proc from "process";
        const { env } = process, whole = process.env ?? {};
        const { env: { A } } = require("process");      <- A
        f(imported.B, proc.env.C, env.D, whole.E);      <- B C D E
        function g(env) { return env.F; }
        function h(settings = process.env) { return settings.G; }   <- G
        function i(settings) { return settings.H; }
    """,
    "flow.js": """
        #!/usr/bin/env node
        // @flow
        import type { Node } from "react";
        export default function App(props: {| id: ?string |}): Node {
          return <p title={process.env.A}>process.env.B isn't read</p>;     <- A
        }
    """,
}
PREFIXED = {
    "a.py": """
        import os
        a = settings.get("ACME_A"), os.getenv("HOME"), "ACME_", "set ACME_B"    <- ACME_A
        os.environ["ACME_C"] = "1"  # "ACME_D"
        del os.environ["ACME_E"]
    """,
    "a.ts": """
        const a = read("ACME_A"), b = config.ACME_B, c = { ACME_C: 1 };     <- ACME_A ACME_B ACME_C
        const ACME_D = process.env.HOME, e = `ACME_E ${a}`; // "ACME_F"
        process.env.ACME_G = process.env["ACME_H"] = "1";
    """,
}
REFERENCES = {
    "a.py": """
        import time as clock
        from time import sleep as nap
        clock.sleep(1); later(nap)      <- time.sleep time.sleep
        other.sleep(1); "time.sleep"
        def f(nap):
            nap(1)
    """,
    "a.tsx": """
        import { createDb as open, type Row } from "./db";
        import * as db from "./db";
        import { other as Legacy } from "./other";
        import { readFileSync as slurp } from "node:fs";
        export { createDb } from "./db";
        open(); db.createDb(); f({ open });             <- createDb createDb createDb
        window.setTimeout(f); f({ setTimeout });        <- setTimeout setTimeout
        const a: Row = slurp("a"), b: db.Row = 1;       <- Row fs.readFileSync Row
        const c = <db.Legacy>text</db.Legacy>;          <- Legacy
        const d = <Legacy />, e = { setTimeout: 1 }, g = timer.setTimeout; // setTimeout
        const Clock = Date, h = Clock.now(), i = Date.parse(now);   <- Date.now
        function j(setTimeout) { setTimeout(); }
    """,
    "a.cjs": """
        const { createDb: open } = require("./db"), fs = require("fs");
        const make = require("./db").createDb;
        open(); make(); fs.readFileSync("a");           <- createDb createDb fs.readFileSync
        require("./db").createDb();                     <- createDb
        const { now } = Date;                           <- Date.now
    """,
}
ASSERTIONS = {
    "test_a.py": """
        import pytest
        def test_one(self):
            assert a                            <- x
            assert True
            self.assertEqual(a, b)              <- x
            with pytest.raises(Error): ...      <- x
        @pytest.mark.skip(reason="later")
        def test_two():
            assert a
        @pytest.mark.skipif(WINDOWS, reason="paths")
        def test_three():
            assert a                            <- x
            pytest.skip("later")
            assert b
        class Later(TestCase):
            def test_four(self):
                assert a
            def setUp(self):
                self.skipTest("later")
        class Sometimes(TestCase):
            def setUp(self):
                if WINDOWS:
                    self.skipTest("paths")
            def test_five(self):
                assert a                        <- x
    """,
    "a.test.ts": """
        it("one", () => {
          expect(a).toEqual(expect.any(Number));    <- x
          assert(a); assert.equal(a, b);            <- x x
          unexpected(a); // expect(a)
        });
        it.skip("two", () => { expect(a).toBe(1); });
        it["skip"]("two", () => { expect(a).toBe(1); });
        test.failing("two", () => { expect(a).toBe(1); });
        it("bare", async () => { expect(a); await expect(b); });
        it("kept", () => { const that = expect(a); that.toBe(1); });    <- x
        xit("three", () => { expect(a).toBe(1); });
        describe.skip.each([1])("four", () => { it("five", () => { assert(a); }); });
        test.todo("six", () => { assert(a); });
        test("seven", { skip: true }, () => { assert(a); });
        it.skipIf(windows)("eight", function () {
          assert(a);                                <- x
          this.skip();
          assert(b);
        });
    """,
}


@pytest.mark.parametrize("path", READS)
def test_environment_reads(repo, path):
    assert_sites(repo, ENV_VARS, path, READS[path])


@pytest.mark.parametrize("path", PREFIXED)
def test_a_prefix_adds_literals(repo, path):
    assert_sites(repo, ENV_VARS + 'prefix = "ACME_"\n', path, PREFIXED[path])


@pytest.mark.parametrize("path", REFERENCES)
def test_references(repo, path):
    names = ["time.sleep", "createDb", "setTimeout", "Row", "Legacy", "Date.now", "fs.readFileSync"]
    assert_sites(repo, f"[rules.references]\nnames = {names}\n", path, REFERENCES[path])


@pytest.mark.parametrize("path", ASSERTIONS)
def test_assertions(repo, path):
    text, expected = marked(ASSERTIONS[path])
    found = sites(repo, "[rules.test-assertions]\n", {path: text})
    assert [line for line, _ in found] == [line for line, _ in expected]
