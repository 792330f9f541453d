"""Resolution of JavaScript and TypeScript specifiers."""

import pytest

from tests.imports.support import messages, package, rule, sites, unmeasured

HEAVY = 'import "heavy";\n'
ALIASES = '{\n// a comment\n"compilerOptions": {"paths": {"@/*": ["./none/*", "./src/*",], /* "x" */},},\n}'
WORKSPACE = {"package.json": package("root", workspaces=["packages/*"])}
BRANCHES = package("db", exports={"types": "./x.d.ts", "browser": "./browser.js", "default": "./node.js"})
SETTINGS = {"forbid": ["heavy"], "transitive": True, "include": ["/src/a.ts"]}


def db(**fields):
    return {**WORKSPACE, "packages/db/package.json": package("@acme/db", **fields)}


@pytest.mark.parametrize(
    ("specifier", "target", "others"),
    [
        ("./b", "src/b.tsx", {"src/b/index.ts": ""}),
        ("./b/", "src/b/index.js", {"src/b.ts": ""}),
        (".", "src/index.ts", {"src.ts": ""}),
        ("./b.js", "src/b.ts", {"src/b.js": ""}),
        ("./b.mjs", "src/b.mts", {}),
        ("./b.js", "src/b.js", {"src/b.d.ts": ""}),
        ("./b.service", "src/b.service.ts", {}),
        ("./b?worker", "src/b.ts", {}),
        ("../lib", "lib/start.js", {"lib/package.json": '{"main": "start"}'}),
        ("@/b", "src/b.ts", {"tsconfig.json": "\ufeff" + ALIASES}),
        ("@/b", "src/b.ts", {"jsconfig.json": ALIASES}),
        (
            "@/b",
            "src/b.ts",
            {"src/tsconfig.json": '{"extends": ["@tsconfig/node22", "../base"]}', "base.json": ALIASES},
        ),
        ("@/b", "src/b.ts", {"tsconfig.json": '{"references": [{"path": "./app.json"}]}', "app.json": ALIASES}),
        ("lib/b", "src/lib/b.ts", {"tsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}'}),
        ("./b", "made/b.ts", {"tsconfig.json": '{"compilerOptions": {"rootDirs": ["src", "made"]}}'}),
        (
            "~/b",
            "src/b.ts",
            {
                **db(),
                "tsconfig.json": '{"extends": "@acme/db/base.json"}',
                "packages/db/base.json": '{"compilerOptions": {"paths": {"~/*": ["${configDir}/src/*"]}}}',
            },
        ),
        ("#lib/b", "lib/b.ts", {"package.json": package("app", imports={"#lib/*": "./lib/*.js"})}),
        ("app/b", "src/b.ts", {"package.json": package("app", exports={"./b": "./dist/b.js"})}),
        ("@acme/db", "packages/db/index.js", db()),
        ("@acme/db", "packages/db/src/main.ts", db(main="dist/esm/main.js")),
        ("@acme/db/src/b", "packages/db/src/b.ts", db()),
        ("@acme/db/tiers", "packages/db/src/tiers/index.ts", db(exports={"./tiers": {"import": "./dist/tiers.mjs"}})),
        ("@acme/db/x/b", "packages/db/src/y/b.ts", db(exports={"./*": "./none/*", "./x/*": "./build/y/*.js"})),
        (
            "@acme/db",
            "packages/db/code/b.ts",
            {
                **db(main="made/b.js"),
                "packages/db/tsconfig.json": '{"compilerOptions": {"outDir": "made", "rootDir": "code"}}',
            },
        ),
        (
            "db",
            "libs/db/index.ts",
            {"pnpm-workspace.yaml": "packages: ['libs/**']", "libs/db/package.json": package("db")},
        ),
        ("db", "db/node.js", {"db/package.json": BRANCHES, "db/browser.js": "", "db/x.d.ts": ""}),
        (
            "store",
            "examples/db/index.js",
            {
                "package.json": package("app", dependencies={"store": "file:examples/db"}),
                "examples/db/package.json": package("db"),
            },
        ),
    ],
)
def test_a_specifier_leads_to_its_file(repo, specifier, target, others):
    repo.adopt(rule(**SETTINGS), {"src/a.ts": f'import "{specifier}";\n', target: "", **others})
    repo.write({target: HEAVY})
    result = repo.check()
    assert result.growth == ["src/a.ts:1"]
    assert f"src/a.ts -> {target} -> heavy" in messages(result)


def test_conditions_choose_one_branch(repo):
    files = {"src/a.ts": 'import "db";\n', "db/package.json": BRANCHES, "db/browser.js": "", "db/node.js": HEAVY}
    assert sites(repo, files, conditions=["browser"], **SETTINGS) == []
    assert sites(repo, files, conditions=["node"], **SETTINGS) == ["src/a.ts:1 heavy"]


def test_assets_end_a_chain_and_need_not_exist(repo):
    code = 'import "./a.css";\nimport "./gone.svg";\nimport "./data.json";\nimport "./b.ts?raw";\nimport "virtual:x";\n'
    assert sites(repo, {"src/a.ts": code, "src/a.css": "", "src/data.json": "{}", "src/b.ts": HEAVY}, **SETTINGS) == []


@pytest.mark.parametrize("specifier", ["./gone", "@/b", "#b", "@acme/db", "./view.mdx"])
def test_what_cannot_be_followed_is_unmeasured(repo, specifier):
    repo.adopt(rule(**SETTINGS), {"src/a.ts": "", "src/b.ts": "", "src/view.mdx": "", **db(main="dist/x.js")})
    repo.write({"src/a.ts": f'\nimport "{specifier}";\n'})
    assert unmeasured(repo.check()) == ["src/a.ts:2"]
    assert sites(repo, {}, generated=[specifier.replace("./", "src/")], **SETTINGS) == []


def test_aliases_stand_in_for_a_bundlers(repo):
    files = {"src/a.ts": 'import "@/b";\n', "src/b.ts": HEAVY}
    assert sites(repo, files, aliases={"@": "src"}, **SETTINGS) == ["src/a.ts:1 heavy"]


@pytest.mark.parametrize(
    ("entry", "key", "hits", "misses"),
    [
        ("fs", "fs", ["fs", "node:fs", "fs/promises"], ["fs-extra", "./fs"]),
        ("node:fs", "node:fs", ["fs", "node:fs/promises"], ["node:path"]),
        ("node:*", "node:os", ["os", "node:os"], ["react"]),
        ("lodash/fp", "lodash/fp", ["lodash/fp", "lodash/fp/get"], ["lodash", "lodash/fpx"]),
        ("@aws/*", "@aws/s3", ["@aws/s3", "@aws/s3/x"], ["@awsx/s3"]),
        ("@aws", "@aws/s3", ["@aws/s3"], ["aws"]),
        ("*", "react", ["react", "react/x.css", "npm:react@18"], ["fs", "node:test", "./gone", "@/x", "@acme/db"]),
        ("@acme/db", "@acme/db", ["@acme/db", "@acme/db/x", "../packages/db/index"], ["@acme/dbx"]),
        ("packages/db/**", "packages/db/**", ["@acme/db", "../packages/db"], ["db"]),
        (
            "src/server/",
            "src/server/",
            ["./server", "./server/gone", "../src/server/index.js"],
            ["./servers", "server"],
        ),
        ("server", "server", ["./server", "server"], ["./x/server/a"]),
        ("*.css", "*.css", ["./a.css"], ["./css"]),
    ],
)
def test_what_an_entry_forbids(repo, entry, key, hits, misses):
    code = "".join(f'import "{specifier}";\n' for specifier in hits + misses)
    files = {"src/a.ts": code, "src/server/index.ts": "", "packages/db/index.ts": "", **db()}
    assert sites(repo, files, forbid=[entry]) == [f"src/a.ts:{line + 1} {key}" for line in range(len(hits))]


def test_a_folder_named_after_a_package_is_not_that_package(repo):
    files = {
        "src/a.ts": 'import "./redis";\nimport "./fs";\n',
        "src/fs/index.ts": "",
        "src/redis/index.ts": 'import "redis";\n',
    }
    files["package.json"] = package("app", dependencies={"redis": "5"})
    assert sites(repo, files, forbid=["redis", "fs"]) == ["src/redis/index.ts:1 redis"]


def test_an_entry_can_be_taken_back(repo):
    code = 'import "react";\nimport "vue";\nimport "./server/types";\nimport "./server/db";\n'
    files = {"a.ts": code, "server/types.ts": "", "server/db.ts": ""}
    found = sites(repo, files, forbid=["*", "server/", "!react", "!server/types.ts"])
    assert found == ["a.ts:2 vue", "a.ts:4 server/"]


def test_a_package_outside_the_workspace_is_not_first_party(repo):
    files = {"a.ts": 'import "react";\n', "demos/react/package.json": package("react"), **WORKSPACE}
    assert sites(repo, files, forbid=["*"]) == ["a.ts:1 react"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("tsconfig.json", "{ compilerOptions"),
        ("tsconfig.json", '{"extends": "./gone.json"}'),
        ("tsconfig.json", '{"compilerOptions": {"paths": []}}'),
        ("package.json", "[]"),
        ("package.json", '{"dependencies": ["a"]}'),
        ("packages/db/package.json", "{"),
        ("pnpm-workspace.yaml", "packages: ["),
    ],
)
def test_a_broken_manifest_is_named(repo, path, content):
    repo.adopt(rule(forbid=["heavy"]), {"src/a.ts": 'import "@acme/db";\n', **db()})
    repo.write({path: content})
    result = repo.check()
    assert unmeasured(result) == ["src/a.ts:1"]
    assert path in messages(result, "unmeasured")
