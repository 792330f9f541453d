"""Random settings for each JavaScript tool, over one small project."""

import json
from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

from ratchets.tool_settings.javascript import compiler_options

T = TypeVar("T")
Project = dict[str, str]

FOLDERS = ("", "src/", "src/old/", "web/", "web/src/")
SOURCES = [folder + name for folder in FOLDERS for name in ("a.js", "b.ts", "c.test.js", "d.spec.ts")]
RULES = ("no-eval", "no-debugger", "no-undef", "eqeqeq", "no-unused-vars")
GLOBS = ("src/**", "**/*.ts", "*.js", "src/*", "web/**/*.js", "**/old/**", "{src,web}/*.ts", "**/*.test.*", "**/src/*")
IGNORES = (*GLOBS, "src", "old/", "web/src/", "!src/a.js", "!**/*.ts", "a.js")
PRESETS = ("recommended", "strict", "stylistic", "recommendedTypeChecked", "strictTypeChecked", "stylisticTypeChecked")


def some(chance: Random, choices: Sequence[T], least: int = 0) -> list[T]:
    return chance.sample(choices, chance.randint(least, min(3, len(choices))))


def keys(chance: Random, **table: Any) -> dict[str, Any]:
    """About half of the keys."""
    return {key: value for key, value in table.items() if chance.random() < 0.5}


def rules(chance: Random, names: Sequence[str] = RULES) -> dict[str, Any]:
    return {name: chance.choice(["off", "warn", "error", 0, 1, 2, ["error"]]) for name in some(chance, names, 1)}


def typescript(chance: Random) -> Project:
    flags = ["strict"] * 6 + ["checkJs"] * 3 + [*compiler_options.STRICT, *compiler_options.CHECKS]
    globs = ("src", "web", "**/*.ts", "src/*", "./web/**/*", "**/old", "*.ts", "**/*.spec.ts")

    def config() -> dict[str, Any]:
        options = {name: chance.random() < 0.7 for name in chance.sample(flags, 6)}
        lists = keys(chance, include=some(chance, globs, 1), exclude=some(chance, globs))
        return {"compilerOptions": options} | lists

    main = config() | {"files": ["b.ts"], "extends": some(chance, ["./one", "./two.json"])}
    return {"tsconfig.json": json.dumps(main), "one.json": json.dumps(config()), "two.json": json.dumps(config())}


def flat(chance: Random) -> Project:
    items = ["js.configs.recommended", f"ts.configs.{chance.choice(PRESETS)}", json.dumps({"rules": rules(chance)})]
    items.append(f"globalIgnores({json.dumps(some(chance, IGNORES, 1))})")
    for _ in range(3):
        scope = keys(chance, files=some(chance, GLOBS, 1), ignores=some(chance, IGNORES))
        items.append(json.dumps(scope | {"rules": rules(chance)}))
    items.append(f"{{ files: {json.dumps(some(chance, GLOBS, 1))}, extends: [ts.configs.{chance.choice(PRESETS)}] }}")
    return {
        "eslint.config.mjs": 'import js from "@eslint/js"; import ts from "typescript-eslint";'
        'import { defineConfig, globalIgnores } from "eslint/config";'
        f'export default defineConfig({{ files: ["**/*.ts"] }}, {", ".join(chance.sample(items, 5))});'
    }


def legacy(chance: Random) -> Project:
    def config() -> dict[str, Any]:
        scope = {"files": some(chance, GLOBS, 1)} | keys(chance, excludedFiles=some(chance, GLOBS, 1))
        overrides = [scope | {"rules": rules(chance)}]
        return keys(chance, rules=rules(chance), overrides=overrides, ignorePatterns=some(chance, IGNORES)[:1])

    return {
        ".eslintrc.json": json.dumps(
            config() | {"root": True, "extends": some(chance, ["./a.json", "eslint:recommended"])}
        ),
        "a.json": json.dumps(config()),
        "web/.eslintrc.js": f"module.exports = {json.dumps(config() | keys(chance, root=True))};",
        ".eslintignore": "\n".join(some(chance, IGNORES)[:2]),
    }


def oxlint(chance: Random) -> Project:
    names = ("no-eval", "eslint/no-debugger")

    def config() -> dict[str, Any]:
        overrides = [{"files": some(chance, GLOBS, 1), "rules": rules(chance, names)}]
        return keys(chance, rules=rules(chance, names), overrides=overrides, ignorePatterns=some(chance, IGNORES))

    main = config() | keys(chance, extends=["a.json"]) | {"categories": {"correctness": "off"}}
    return {".oxlintrc.json": json.dumps(main), "a.json": json.dumps(config())}


def biome(chance: Random) -> Project:
    def linter() -> dict[str, Any]:
        return {"rules": {"suspicious": {"noDebugger": chance.choice(["off", "warn", "error"])}}}

    def includes() -> list[str]:
        return ["**", *(chance.choice(["!", "!", ""]) + glob for glob in some(chance, (*GLOBS, "src", "**/old")))]

    override = {"includes": some(chance, GLOBS, 1), "linter": chance.choice([linter(), {"enabled": False}])}
    main = keys(chance, files={"includes": includes()}, overrides=[override], linter=keys(chance, includes=includes()))
    return {"biome.json": json.dumps(main | {"extends": ["./a.json"]}), "a.json": json.dumps({"linter": linter()})}


def jest(chance: Random) -> Project:
    ways: list[dict[str, Any]] = [
        {},
        {"testRegex": r"\.spec\.ts$"},
        {"testMatch": ["<rootDir>/src/**/*.test.js", "**/*.ts", "!**/old/**"]},
    ]
    ignored = some(chance, ["/old/", "<rootDir>/src/", r"\.js$", "web/src"])
    config = chance.choice(ways) | keys(
        chance, testPathIgnorePatterns=ignored, roots=some(chance, ["<rootDir>/src", "web", "."], 1)
    )
    return {"jest.config.js": f"module.exports = {json.dumps(config)};"}


def vitest(chance: Random) -> Project:
    def test() -> dict[str, Any]:
        return keys(chance, include=some(chance, GLOBS[:2] + GLOBS[3:], 1), exclude=some(chance, (*GLOBS, "web")))

    projects = [{"extends": chance.random() < 0.5 or None, "test": test() | {"name": name}} for name in "ab"]
    config = {"test": test() | keys(chance, projects=projects)}
    return {"vitest.config.mjs": f"export default {json.dumps(config)};"}
