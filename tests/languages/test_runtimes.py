"""The environment of Bun and of Deno."""

from tests.languages.marks import assert_sites
from tests.support import ENV_VARS


def test_bun(repo):
    source = """
        import { env as settings } from "bun";
        const a = Bun.env.A, { B } = Bun.env, c = globalThis.Bun.env["C"], d = settings.D;  <- A B C D
        Bun.env.E = "1"; Bun.file("env");
        function f(Bun) { return Bun.env.F; }
    """
    assert_sites(repo, ENV_VARS, "a.ts", source)


def test_deno(repo):
    source = """
        const KEY = "B", { env } = Deno;
        const a = Deno.env.get("A")!, b = Deno.env.has(KEY), c = env.get("C");  <- A B C
        const d = Deno.env.toObject().D, { E } = Deno.env.toObject();           <- D E
        const all = Deno.env.toObject(), f = all["F"];                          <- F
        const g = globalThis.Deno?.env.get("G");                                <- G
        Deno.env.set("H", "1"); Deno.env.delete("I"); Deno.env.get(name); cache.get("J");
    """
    assert_sites(repo, ENV_VARS, "a.ts", source)


def test_a_name_that_deno_sets_is_no_literal_with_the_prefix(repo):
    source = 'Deno.env.set("ACME_A", "1");\nread("ACME_B");  <- ACME_B'
    assert_sites(repo, ENV_VARS + 'prefix = "ACME_"\n', "a.ts", source)
