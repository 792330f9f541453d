"""Scripts are read as far as they are literal."""

import subprocess
import sys

import pytest

from tests.tool_settings.javascript.support import CODE, places
from tests.tool_settings.support import RULE

FLAT = "eslint.config.ts"
STRICT = {FLAT: 'export default [{ rules: { "no-eval": "error" } }];\n'}
RULES = '{ rules: { "no-eval": LEVEL } }'


@pytest.mark.parametrize(
    "script",
    [
        f"module.exports = [{RULES}];",
        f"const config = [{RULES}] satisfies Config[]; export {{ config as default }};",
        f"export default defineConfig([{RULES}] as const);",
        f"export default tseslint.config({{ extends: [{RULES}] }});",
        'const name = "eval", rules = { [`no-${name}`]: LEVEL }; export default [{ rules }];',
        'const { rules } = { rules: { ["no-" + "eval"]: LEVEL } }; export default [{ rules: { ...rules } }];',
        'const of = (level = 0) => ({ rules: { "no-eval": level } }); export default [of(LEVEL)];',
        f"export default async function make() {{ const all = [{RULES}]; return all; }}",
        f'const all = [{{ rules: {{ "no-eval": 2 }} }}]; all.push({RULES}); export default all;',
        'const one = { rules: { "no-eval": 2 } }; one.rules["no-eval"] = LEVEL; export default [one];',
        'export default [{ rules: Object.fromEntries(["no-eval"].map((name) => [name, LEVEL])) }];',
        f"export default [false && other, true ? {RULES} : other].filter(Boolean).concat([]);",
        f"\ufeff// naïve\r\nexport default [\r\n\r\n  {RULES},\r\n];\r\n",
    ],
)
def test_forms(repo, script):
    assert places(repo, STRICT, {FLAT: script.replace("LEVEL", "2")}) == []
    repo.write({FLAT: script.replace("LEVEL", '"off"')})
    assert repo.check().verdict == (1, "growth error")


@pytest.mark.parametrize(
    ("importer", "path", "shared"),
    [
        ('import all from "./lib/a.js"; export default all;', "lib/a.ts", f"\nexport default [{RULES}];"),
        ('import { one as b } from "./lib"; export default [b];', "lib/index.mjs", f"\nexport const one = {RULES};"),
        ('module.exports = [require("./lib/a").one];', "lib/a.cjs", f"\nexports.one = {RULES};"),
        ('export { default } from "@acme/lint";', "lint/main.js", f"\nmodule.exports = [{RULES}];"),
        ('import a from "./a.js"; export default [{ rules: a }];', "a.js", "\nexport default { eqeqeq: LEVEL };"),
        ('import a from "./a.json"; export default [a];', "a.json", '{"rules":\n{"no-eval": LEVEL}}'),
    ],
)
def test_imported_files(repo, importer, path, shared):
    package = {"lint/package.json": '{"name": "@acme/lint", "main": "main.js"}'}
    before = {FLAT: importer, path: shared.replace("LEVEL", "2")} | package
    assert places(repo, before, {path: shared.replace("LEVEL", '"off"')}) == [f"{path}:2"]


def doubling(times):
    return "const a0 = [1];" + "".join(f"const a{n + 1} = [a{n}, a{n}];" for n in range(times))


@pytest.mark.parametrize(
    "script",
    [
        'const all = [{ rules: { "no-eval": 2 } }]; for (const one of all) delete one.rules; export default all;',
        'export default [{ rules: { "no-eval": 2, ...computed() } }];',
        'import all from "../outside.js"; export default all;',
        'import all from "./eslint.config.ts"; export default all;',
        'const all = [{ rules: { "no-eval": 2 } }]; const last = all.pop(); export default all;',
        "const plugin = { all: [] }; Object.assign(plugin, made()); export default plugin.all;",
        "const a = b, b = a; export default a;",
        'export default [{ ignores: ["' + "{a,b}" * 40 + '"] }];',
        "export default [{",
    ],
    ids=lambda script: script[:40],
)
def test_what_cannot_be_told_is_a_notice(repo, script):
    (repo.root.parent / "outside.js").write_text("export default [];\n")
    found = places(repo, STRICT, {FLAT: script})
    assert set(found) == {f"?{FLAT}:1"}


@pytest.mark.parametrize(
    "script",
    [
        "const again = () => again(); export default again();",
        "const twice = (a) => [twice(a), twice(a)]; export default twice(1);",
        doubling(60) + "export default a60;",
        "export default " + "[" * 5000 + "]" * 5000,
    ],
    ids=lambda script: script[:40],
)
def test_what_passes_a_limit_is_a_finding(repo, script):
    assert set(places(repo, STRICT, {FLAT: script})) == {f"{FLAT}:1"}


def test_an_unchanged_unknown_is_not_mentioned(repo):
    script = 'const level = pick("a"); export default [{ rules: { "no-eval": level } }];'
    assert places(repo, {FLAT: script}, {FLAT: script.replace('"', "'").replace("; ", ";\n// why\n")}) == []
    repo.write({FLAT: script.replace('"a"', '"b"')})
    assert repo.check().verdict[0] == 0
    assert len(repo.check().findings()) == 1


def test_other_edits_load_no_tool(repo):
    repo.adopt(None, {"ratchet.toml": RULE, "package.json": '{"version": "1"}', **CODE, **STRICT})
    repo.write({"package.json": '{"version": "2"}', "src/tax.ts": "export const rate = 19;\n", "data.json": "[]"})
    command = [sys.executable, "-X", "importtime", "-m", "ratchets", "check", "--base", "main"]
    done = subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, text=True, check=True)
    assert "javascript.fragments" in done.stderr
    assert "javascript.reading" not in done.stderr
