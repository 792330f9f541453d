"""The environment of Bun, Deno, SvelteKit and Astro."""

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


def test_sveltekit(repo):
    source = """
        import { env } from "$env/dynamic/private";
        import { env as shown } from "$env/dynamic/public";
        import { A, B as renamed, type C } from "$env/static/private";  <- A B
        import type { D } from "$env/static/public";
        import * as all from "$env/static/public";
        import { E } from "$app/env/private";                           <- E
        import { dev } from "$app/env";
        export { F } from "$env/static/public";                         <- F
        const g = env.G, { H } = shown, i = all.I, used = A;            <- G H I
        const { J } = await import("$env/static/private");              <- J
    """
    assert_sites(repo, ENV_VARS, "a.ts", source)


def test_a_script_may_import_nothing_but_variables(repo):
    assert_sites(repo, ENV_VARS, "a.js", 'import { A } from "$env/static/private";  <- A')


def test_astro(repo):
    source = """
        import { A, getSecret } from "astro:env/server";    <- A
        import * as client from "astro:env/client";
        import { envField } from "astro/config";
        const b = getSecret("B"), c = client.C;             <- B C
    """
    assert_sites(repo, ENV_VARS, "a.ts", source)
