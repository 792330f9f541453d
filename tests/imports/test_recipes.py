"""Guards that repositories write by hand, as configuration."""

from tests.imports.support import messages, package

APART = """
[rules.browser-stays-apart]
kind = "imports"
include = ["src/browser/"]
forbid = ["src/server/"]

[rules.server-stays-apart]
kind = "imports"
include = ["src/server/"]
forbid = ["src/browser/"]
"""
ONLY_TYPES = """
[rules.database-types-only]
kind = "imports"
include = ["apps/web/"]
forbid = ["@acme/db"]
allow = ["type-only"]
"""
LIGHT_START = """
[rules.light-start]
kind = "imports"
include = ["src/main.ts"]
forbid = ["src/catalog/", "monaco-editor"]
transitive = true
allow = ["type-only", "lazy"]
"""
BUNDLE = """
[rules.bundle-externals]
kind = "dependencies"
artifacts = ["apps/cli/dist/**/*.js"]
optional = ["fsevents", "@opentelemetry/*"]
"""
NOTHING_PRIVATE = """
[rules.installable]
kind = "dependencies"
include = ["package.json"]
"""
WORKSPACE = {
    ".gitignore": "dist/\n",
    "package.json": package("root", private=True, workspaces=["apps/*", "packages/*"]),
    "packages/db/package.json": package("@acme/db", private=True, exports={".": "./dist/index.js"}),
    "packages/db/src/index.ts": "export const db = {};\n",
    "apps/cli/package.json": package("cli", dependencies={"ws": "8"}, devDependencies={"@acme/db": "*"}),
}


def test_server_and_browser_stay_apart(repo):
    crossing = '// ratchet: allow[server-stays-apart] rendered on the server too\nimport "../browser/page";\n'
    repo.adopt(APART, {"src/browser/page.ts": "", "src/server/db.ts": "", "src/shared.ts": ""})
    repo.write({"src/server/render.ts": crossing, "src/browser/page.ts": 'import "../shared";\n'})
    assert repo.check().verdict == (0,)
    repo.write(
        {
            "src/browser/page.ts": 'export * from "../server/db";\nconst load = () => import("../server/db.js");\n',
            "src/server/render.ts": crossing + 'require("../browser/page");\n',
        }
    )
    assert repo.check().growth == ["src/browser/page.ts:1", "src/browser/page.ts:2", "src/server/render.ts:3"]


def test_the_browser_takes_only_types_from_the_database(repo):
    repo.adopt(ONLY_TYPES, {**WORKSPACE, "apps/web/a.ts": ""})
    repo.write({"apps/web/a.ts": 'import type { Row } from "@acme/db";\nimport { type Id } from "@acme/db";\n'})
    assert repo.check().verdict == (0,)
    repo.write({"apps/web/a.ts": 'import { type Row, db } from "@acme/db";\nimport "../../packages/db/src";\n'})
    assert repo.check().growth == ["apps/web/a.ts:1", "apps/web/a.ts:2"]


def test_the_entry_point_loads_nothing_heavy(repo):
    files = {"src/main.ts": 'import "./app";\n', "src/app.ts": 'import "./shop";\n', "src/catalog/index.ts": ""}
    repo.adopt(LIGHT_START, {**files, "src/shop.ts": ""})
    repo.write({"src/shop.ts": 'export const open = () => import("./catalog");\n'})
    assert repo.check().verdict == (0,)
    repo.write({"src/shop.ts": 'export * from "./catalog";\n'})
    result = repo.check()
    assert result.growth == ["src/main.ts:1"]
    assert "src/main.ts -> src/app.ts -> src/shop.ts -> src/catalog/index.ts" in messages(result)


def test_a_bundle_loads_only_what_is_installed_with_it(repo):
    fine = 'require("ws"),require("node:fs"),require("./chunk.js"),import("@opentelemetry/api"),require("fsevents");\n'
    aliases = '{"compilerOptions": {"paths": {"@acme/*": ["./packages/*/src"]}}}'
    repo.adopt(BUNDLE, {**WORKSPACE, "tsconfig.json": aliases, "apps/cli/dist/cli.js": fine})
    assert repo.check("--artifacts").verdict == (0,)
    repo.write({"apps/cli/dist/cli.js": fine + '__require("@acme/db");\nfunction f(){import("chalk")}\n'})
    assert repo.check("--artifacts").growth == ["apps/cli/dist/cli.js:2", "apps/cli/dist/cli.js:3"]


def test_the_public_package_needs_no_private_one(repo):
    repo.adopt(NOTHING_PRIVATE, WORKSPACE)
    repo.write({"apps/web/package.json": package("web", private=True, dependencies={"@acme/db": "*"})})
    assert repo.check().verdict == (0,)
    repo.write({"apps/cli/package.json": package("cli", dependencies={"ws": "8", "@acme/db": "workspace:*"})})
    result = repo.check()
    assert result.growth == ["apps/cli/package.json:5"]
    assert "@acme/db, which is private" in messages(result)
