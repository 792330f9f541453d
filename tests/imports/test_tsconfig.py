"""`extends` and `verbatimModuleSyntax`. The expected values are those of TypeScript 5.9."""

import json
import random

import pytest

from tests.imports.support import package, rule, sites

KEEPS = {"compilerOptions": {"verbatimModuleSyntax": True}}
DROPS = {"compilerOptions": {"verbatimModuleSyntax": False}}
APART = {"forbid": ["db/"], "allow": ["type-only"]}
CODE = {
    "db/index.ts": "",
    "src/a.ts": 'import { type A } from "../db";\nexport { type B } from "../db";\n'
    'import type { C } from "../db";\nexport type { D } from "../db";\n',
}
KEPT = ["src/a.ts:1 db/", "src/a.ts:2 db/"]


def as_files(documents):
    return {path: json.dumps(document) for path, document in documents.items()}


def preset(**fields):
    return {"package.json": {"workspaces": ["preset"]}, "preset/package.json": {"name": "@acme/preset", **fields}}


@pytest.mark.parametrize(
    ("documents", "is_kept"),
    [
        ({}, False),
        ({"tsconfig.json": KEEPS}, True),
        ({"tsconfig.json": KEEPS, "src/tsconfig.json": {}}, False),
        ({"tsconfig.json": KEEPS, "src/tsconfig.json": {"files": []}}, True),
        ({"tsconfig.json": {"extends": "./a"}, "a.json": KEEPS}, True),
        ({"tsconfig.json": {"extends": ".\\a.json", **DROPS}, "a.json": KEEPS}, False),
        (
            {"tsconfig.json": {"extends": "./a", "compilerOptions": {"verbatimModuleSyntax": None}}, "a.json": KEEPS},
            False,
        ),
        ({"tsconfig.json": {"extends": ["./a", "./b"]}, "a.json": KEEPS, "b.json": DROPS}, False),
        (
            {
                "tsconfig.json": {"extends": ["./one", "./two"]},
                "two.json": {"extends": ["./base", "./one"]},
                "one.json": KEEPS,
                "base.json": DROPS,
            },
            True,
        ),
        (
            {
                "tsconfig.json": {"files": [], "references": [{"path": "./node.json"}, {"path": "./app.json"}]},
                "node.json": {"include": ["*.ts", "src/*/*"], **KEEPS},
                "app.json": {"include": ["src"]},
            },
            False,
        ),
        (
            {
                "tsconfig.json": {"files": [], "references": [{"path": "./test.json"}, {"path": "./app.json"}]},
                "test.json": {},
                "app.json": {"include": ["src/**/*.ts"], **KEEPS},
            },
            True,
        ),
    ],
)
def test_names_marked_as_types_leave_an_import_behind(repo, documents, is_kept):
    assert sites(repo, CODE | as_files(documents), **APART) == (KEPT if is_kept else [])


@pytest.mark.parametrize(
    ("extends", "fields", "file"),
    [
        ("@acme/preset", {}, "tsconfig.json"),
        ("@acme/preset", {"tsconfig": "./x/strict.json"}, "x/strict.json"),
        ("@acme/preset", {"tsconfig": "strict"}, "strict.json"),
        ("@acme/preset", {"tsconfig": "gone.json"}, "tsconfig.json"),
        ("@acme/preset", {"exports": {"import": "./tsconfig.json", "require": "./r.json"}}, "r.json"),
        ("@acme/preset/strict", {"tsconfig": "tsconfig.json"}, "strict.json"),
        ("@acme/preset/x", {}, "x/tsconfig.json"),
        ("./node_modules/@acme/preset/strict.json", {}, "strict.json"),
    ],
)
def test_a_package_of_the_workspace_is_extended(repo, extends, fields, file):
    documents = {"tsconfig.json": {"extends": extends}, "preset/tsconfig.json": DROPS, f"preset/{file}": KEEPS}
    assert sites(repo, CODE | as_files(documents | preset(**fields)), **APART) == KEPT


@pytest.mark.parametrize("transitive", [False, True])
@pytest.mark.parametrize("file", ["tsconfig.json", "shared/strict.json"])
def test_flipping_the_flag_is_growth_in_untouched_files(repo, file, transitive):
    documents = {"tsconfig.json": {"extends": "./shared/strict.json"}, "shared/strict.json": {}}
    repo.adopt(rule(transitive=transitive, **APART), CODE | as_files(documents))
    repo.write(as_files({file: KEEPS}))
    assert repo.check().growth == ["src/a.ts:1", "src/a.ts:2"]


def test_what_is_not_compiled_keeps_no_import(repo):
    code = 'import { type A } from "./db";\n'
    files = {"db/index.ts": "", "a.d.ts": code, "flow.js": code, **as_files({"tsconfig.json": KEEPS})}
    assert sites(repo, files, **APART) == []


def test_a_kept_import_needs_its_package_at_run_time(repo):
    files = {"package.json": package("app", devDependencies={"a": "1"}), "x.ts": 'import { type A } from "a";\n'}
    assert sites(repo, files, kind="dependencies") == []
    assert sites(repo, as_files({"tsconfig.json": KEEPS}), kind="dependencies") == ["x.ts:1 a"]


@pytest.mark.parametrize("seed", range(3))
def test_random_chains_agree_with_merging_each_parent_in_turn(repo, seed):
    choose = random.Random(seed)
    files, expected = dict(CODE), []
    for folder in range(10, 30):
        merged = {}
        for name in ("d", "c", "b", "a", "tsconfig"):
            parents = choose.sample(list(merged), choose.randint(0, len(merged)))
            own = choose.choice([KEEPS, DROPS, {}, {}, {}, {}])
            files[f"{folder}/{name}.json"] = json.dumps({"extends": [f"./{parent}" for parent in parents], **own})
            merged[name] = {}
            for document in [*map(merged.get, parents), own]:
                merged[name] |= document
        files[f"{folder}/a.ts"] = 'import { type A } from "../db";\n'
        if merged["tsconfig"] == KEEPS:
            expected.append(f"{folder}/a.ts:1 db/")
    assert sites(repo, files, **APART) == expected
