"""Every configuration of the recipes page, read from the page."""

import json
import re
import subprocess
import sys

from tests.imports.support import messages, package
from tests.support import GITHUB, PROJECT, lines

RECIPES = re.findall(r"```toml\n(.*?)```", (PROJECT / "docs/recipes.md").read_text(encoding="utf-8"), re.DOTALL)
APART, ONLY_TYPES, LIGHT_START, BUNDLE, NOTHING_PRIVATE, *_REST = RECIPES
SCAFFOLDING, ONE_CONNECTION, TABLES, SETTINGS, WORKFLOWS, NO_SLEEP, SARIF, FIGURES = _REST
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
    assert repo.check().verdict == (0, "accepted notice")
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
    repo.write({"apps/cli/__tests__/fixtures/package.json": '{"type": "module"}'})
    repo.write({"apps/web/package.json": package("web", private=True, dependencies={"@acme/db": "*"})})
    assert repo.check().verdict == (0,)
    repo.write({"apps/cli/package.json": package("cli", dependencies={"ws": "8", "@acme/db": "workspace:*"})})
    result = repo.check()
    assert result.growth == ["apps/cli/package.json:5"]
    assert "@acme/db, which is private" in messages(result)
    repo.write(
        {"apps/web/package.json": package("web"), "packages/db/package.json": package("@acme/db", private=False)}
    )
    assert [f["path"] for f in repo.check("--rule", "private-packages").findings()] == [
        "apps/web/package.json",
        "packages/db/package.json",
    ]


def test_no_scaffolding_words(repo):
    repo.adopt(SCAFFOLDING, {".gitignore": "local/\n", "README.md": "The phases of the moon.\n"})
    repo.write({"local/notes": "do not commit\n"})
    assert repo.check().verdict == (0,)
    repo.commit({"README.md": "Intro.\nSee Phase 2.\n"})
    repo.write({"untracked.css": "/* Lorem ipsum */\n"})
    assert repo.check().growth == ["README.md:2", "untracked.css:1"]


def test_only_one_module_opens_the_database(repo):
    opens = 'import { createDb as open } from "orm";\nexport const db = open(url);\n'
    repo.adopt(ONE_CONNECTION)
    repo.write({"src/db/connection.ts": opens, "src/db/a.test.ts": opens, "src/b.ts": "// createDb(url)\n"})
    assert repo.check().verdict == (0,)
    repo.write({"src/b.ts": opens, "src/job.py": "from sqlite3 import connect\nconnect(path)\n"})
    assert repo.check().growth == ["src/b.ts:2", "src/job.py:2"]


ORM = """\
import { sql } from 'drizzle-orm';
import { index, integer, pgEnum, pgTable, serial, text, timestamp, uuid, varchar } from 'drizzle-orm/pg-core';

export const role = pgEnum('role', ['owner', 'guest']);

export const shoppers = pgTable('shoppers', {
  id: text('id').primaryKey(),
  // nickname: text('nickname'),
  role: role('role').default('guest').notNull(),
  email: varchar({ length: 255 }).default('none'),
  joinedAt: timestamp('joined_at', { withTimezone: true }).default(sql`now()`),
});

export const carts = shop.table(
  'carts',
  (t) => ({
    id: t.serial().primaryKey(),
    shopperId: t
      .uuid('shopper_id')
      .references(() => shoppers.id, { onDelete: 'cascade' }),
    key: t.numeric('key', { precision: 10, scale: 2 }).$type<{ cents: number }>(),
    tags: t.text('tags').array(),
  }),
  (table) => ({ byShopper: index('carts_by_shopper').on(table.shopperId) }),
);
"""
DDL = """\
-- CREATE TABLE old (id text);
CREATE TYPE "public"."role" AS ENUM('owner', 'guest');--> statement-breakpoint
CREATE TABLE IF NOT EXISTS "shoppers" (
\t"id" text PRIMARY KEY NOT NULL, -- never reused, unlike names (see above);
\t/* "nickname" text, */
\t"role" "role" DEFAULT 'guest' NOT NULL,
\temail varchar(255) DEFAULT 'none; yet, here',
\t`joined_at` timestamp with time zone DEFAULT now(),
\tCONSTRAINT "one_email" UNIQUE("email", "role")
);
create table shop.carts (id serial, shopper_id uuid, key numeric(10, 2) CHECK (key IN (1, 2) OR key IS NULL),
  tags text[], FOREIGN KEY (shopper_id) REFERENCES shoppers(id));
CREATE INDEX "carts_by_shopper" ON "carts" ("shopper_id", "id");
"""


def test_the_orm_matches_the_ddl(repo):
    repo.adopt(TABLES, {"src/schema.ts": ORM, "schema.sql": DDL})
    assert (repo.check_all().verdict, repo.run("report").json["rules"]["tables-match"]["total"]) == ((0,), 0)
    drifted = ORM.replace("// nickname", "nickname").replace("'shopper_id'", "'owner_id'").replace("email:", "mail:")
    repo.write({"src/schema.ts": drifted, "schema.sql": DDL + "CREATE TABLE logs (at INTEGER);\n"})
    assert sorted((f["path"], f["key"]) for f in repo.check().findings()) == [
        ("schema.sql", "carts.shopper_id"),
        ("schema.sql", "logs"),
        ("schema.sql", "logs.at"),
        ("schema.sql", "shoppers.email"),
        ("src/schema.ts", "carts.owner_id"),
        ("src/schema.ts", "shoppers.mail"),
        ("src/schema.ts", "shoppers.nickname"),
    ]


def test_settings_grow_only_through_accept(repo):
    def schema(server, plugins):
        parts = {
            "server": {"$ref": "#/$defs/server"},
            "plugins": {"items": {"properties": dict.fromkeys(plugins, True)}},
        }
        document = {"properties": parts, "$defs": {"server": {"properties": dict.fromkeys(server, True)}}}
        return {"config.schema.json": json.dumps(document, indent=1)}

    repo.adopt(SETTINGS, schema(["port"], ["name", "path"]))
    repo.write(schema(["port", "host"], ["name"]))
    assert [(f["key"], f["current"], f["allowed"]) for f in repo.check().findings("growth")] == [("server.host", 2, 1)]
    repo.prune()
    pruned = repo.read("baselines/settings.toml")
    repo.write({"baselines/settings.toml": pruned + '"server.host" = 1\n'})
    assert repo.check().verdict == (1, "baseline-raised error", "growth error")
    assert (repo.accept().status, repo.check().verdict) == (0, (0, "accepted notice"))


def test_workflow_files_stay_small_in_ci_too(repo):
    repo.adopt(WORKFLOWS)
    for size, status in ((480_000, 0), (480_001, 1)):
        repo.write({".github/workflows/ci.yml": "#" * size, "big.yml": "#" * 500_000})
        assert repo.check(env=GITHUB).status == status


def test_no_new_waits_in_tests(repo):
    repo.adopt(NO_SLEEP, {"tests/test_old.py": "import time\ntime.sleep(1)\n"})
    waits = "import time as t\nfrom asyncio import sleep as nap\nt.sleep(1)\nnap(1)\nclock.sleep(1)\n"
    timers = 'import { setTimeout as wait } from "node:timers/promises";\nawait wait(5);\n'
    browser = 'test("a", async ({ page }) => {\n  test.setTimeout(9000);\n  await page.waitForTimeout(500);\n});\n'
    repo.write({"tests/test_new.py": waits, "app.py": waits, "a.test.ts": timers, "e2e/a.spec.ts": browser})
    assert repo.check().growth == ["a.test.ts:2", "e2e/a.spec.ts:3", "tests/test_new.py:3", "tests/test_new.py:4"]


def test_a_new_lint_rule_on_old_code(repo):
    def report(*unused):
        command = re.search(r"```sh\n(.*)\n", (PROJECT / "docs/recipes.md").read_text(encoding="utf-8"))[1]
        places = [{"artifactLocation": {"uri": "api.ts"}, "region": {"startLine": line}} for line in unused]
        results = [{"ruleId": "no-unused-exports", "locations": [{"physicalLocation": place}]} for place in places]
        repo.write({"reports/exports.sarif": json.dumps({"runs": [{"results": results}]})})
        subprocess.run([sys.executable, "-m", *command.split(), "--no-cache"], cwd=repo.root, check=True)

    repo.write({".gitignore": "reports/\n", "my app.py": "print(1)\n", "api.ts": "export const a = 1;\n"})
    report(1)
    repo.adopt(SARIF)
    assert repo.check("--artifacts").verdict == (0,)
    repo.write({"my app.py": "print(0)\nprint(1)\n", "api.ts": "export const a = 1;\nexport const b = 2;\n"})
    report(1, 2)
    assert repo.check("--artifacts").growth == ["api.ts:2", "my app.py:1"]
    repo.write({"my app.py": "pass\n"})
    report(1)
    assert (repo.prune("--artifacts").status, "T201" in repo.read("baselines/no-print.toml")) == (0, False)


def test_bundle_size_and_coverage(repo):
    def build(name, size, covered):
        for old in repo.root.glob("dist/*"):
            old.unlink()
        coverage = json.dumps({"totals": {"percent_covered": covered}})
        repo.write(
            {f"dist/main.{name}.js": lines(size), "dist/vendor.js": lines(50), "reports/coverage.json": coverage}
        )

    build("aaaa", 1000, 91.25)
    repo.adopt(FIGURES, {".gitignore": "dist/\nreports/\n"})
    build("bbbb", 1005, 90.8)
    assert repo.check("--artifacts").verdict == (0,)
    build("cccc", 1100, 90.7)
    assert [(f["rule"], f["code"]) for f in repo.check("--artifacts").findings()] == [
        ("bundle-size", "growth"),
        ("coverage", "growth"),
    ]
