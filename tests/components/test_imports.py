"""Imports of components, in them and through them."""

from tests.imports.support import messages, package, rule, sites

CHAIN = {"forbid": ["heavy"], "transitive": True}
HEAVY = 'import "heavy";\n'


def test_a_chain_leads_through_each_kind_of_component(repo):
    files = {
        "main.ts": 'import "./A.vue";\n',
        "A.vue": '<script src="./a.ts"></script>\n',
        "a.ts": 'import "./B.svelte";\n',
        "B.svelte": '{#await import("./C.astro")}{/await}\n',
        "C.astro": '<script src="./c.js"></script>\n<script is:inline src="/gone.js"></script>\n',
        "c.js": "",
    }
    repo.adopt(rule(include=["main.ts"], **CHAIN), files).write({"c.js": HEAVY})
    result = repo.check()
    assert result.growth == ["main.ts:1"]
    assert all(path in messages(result) for path in files)


def test_a_cycle_between_components(repo):
    files = {"A.vue": '<script setup>\nimport B from "./B.vue";\n</script>\n', "B.vue": "<template><p /></template>\n"}
    repo.adopt(rule(cycles=True), files)
    repo.write({"B.vue": '<template><p>import "./A.vue"</p></template>\n<!-- import "./A.vue" -->\n'})
    assert repo.check().verdict == (0,)
    repo.write({"B.vue": '<template><A /></template>\n<script setup>\nimport A from "./A";\n</script>\n'})
    assert "B.vue:3" in repo.check().growth


def test_the_import_in_a_type_parameter_is_type_only(repo):
    files = {"A.svelte": """<script lang="ts"\n generics="T extends import('heavy').Row"></script>\n"""}
    assert sites(repo, files, forbid=["heavy"]) == ["A.svelte:2 heavy"]
    assert sites(repo, files, forbid=["heavy"], allow=["type-only"]) == []


def imports(*specifiers):
    return "<script>\n" + "".join(f'import "{specifier}";\n' for specifier in specifiers) + "</script>\n"


def test_svelte_kit(repo):
    made = ("$app/state", "$env/static/private", "./$types", "~icons/mdi/home")
    files = {
        "web/svelte.config.js": 'kit = { alias: {\n// old: "gone",\n"$ui/*": "src/ui/*", db: "../db" } };',
        "web/tsconfig.json": '{"extends": "./.svelte-kit/tsconfig.json"}',
        "web/src/routes/+page.svelte": imports("$lib/a", "$ui/b", "db", "kit", *made),
        "web/src/lib/a.ts": HEAVY,
        "web/src/ui/b.ts": HEAVY,
        "db/index.ts": HEAVY,
        "package.json": package("root", workspaces=["kit"]),
        "kit/package.json": package("kit", exports={".": {"svelte": "./dist/index.js"}}),
        "kit/src/lib/index.ts": HEAVY,
    }
    page = "web/src/routes/+page.svelte"
    assert sites(repo, files, include=["routes/"], **CHAIN) == [f"{page}:{line} heavy" for line in (2, 3, 4, 5)]
    assert sites(repo, {}, forbid=["$env/static/private"]) == [f"{page}:7 $env/static/private"]


def test_nuxt(repo):
    made = ("#imports", "#app/composables", "#build/ui", "#auth")
    files = {
        "nuxt.config.ts": 'export default { alias: { "#ui": fileURLToPath(new URL("./ui", import.meta.url)) } };',
        "package.json": package("app", private=True, dependencies={"heavy": "1"}),
        "app/pages/a.vue": imports("~/a", "@/a", "~~/server/b", "#shared/c", "#ui", *made),
        **dict.fromkeys(("app/a.ts", "server/b.ts", "shared/c.ts", "ui/index.ts"), HEAVY),
    }
    assert sites(repo, files, include=["pages/"], **CHAIN) == [f"app/pages/a.vue:{n} heavy" for n in range(2, 7)]
    assert sites(repo, {}, kind="dependencies") == []


def test_nitro(repo):
    files = {"api/nitro.config.ts": "", "api/routes/a.ts": 'import "~/utils/b";\n', "api/utils/b.ts": HEAVY}
    assert sites(repo, files, include=["routes/"], **CHAIN) == ["api/routes/a.ts:1 heavy"]


def test_an_alias_that_a_branch_bends_changes_the_chain(repo):
    files = {"svelte.config.js": 'x = { alias: { $db: "a" } }', "A.svelte": imports("$db"), "a.ts": "", "b.ts": HEAVY}
    repo.adopt(rule(include=["A.svelte"], **CHAIN), files).write({"svelte.config.js": 'x = { alias: { $db: "b" } }'})
    assert repo.check().growth == ["A.svelte:2"]


def test_a_missing_file_behind_a_frameworks_alias_is_unmeasured(repo):
    repo.adopt(rule(**CHAIN), {"nuxt.config.ts": "", "a.ts": ""}).write({"A.vue": imports("#shared/gone")})
    assert repo.check().verdict == (2, "unmeasured error")


def test_undeclared_packages(repo):
    code = '---\nimport "astro:content";\nimport "zod";\n---\n<script>import "lodash";</script>\n'
    files = {"package.json": package("app", dependencies={"zod": "3"}), "src/a.astro": code}
    assert sites(repo, files, kind="dependencies") == ["src/a.astro:5 lodash"]
