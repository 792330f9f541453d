"""Chains, layers and cycles."""

import random
import re
from itertools import pairwise

import pytest

from tests.imports.support import messages, rule, sites, unmeasured

HEAVY = "import torch\n"
START = {"forbid": ["torch"], "transitive": True, "include": ["cli.py"]}
APP = {f"app/{name}.py": "" for name in ("__init__", "web", "jobs", "core", "util")}


def test_an_import_loads_the_packages_above_its_module(repo):
    repo.adopt(
        rule(**START), {"cli.py": "import os\nimport app.x.light\n", "app/__init__.py": "", "app/x/light.py": ""}
    )
    repo.write({"app/__init__.py": HEAVY})
    result = repo.check()
    assert result.growth == ["cli.py:2"]
    assert "cli.py -> app/x/light.py -> app/__init__.py -> torch" in messages(result)


def test_a_files_own_package_counts_once(repo):
    repo.adopt(rule(**START), {**APP, "app/cli.py": "import os\nfrom . import web\nimport app.core\n"})
    repo.write({"app/__init__.py": HEAVY})
    result = repo.check()
    assert result.growth == ["app/cli.py:1"]
    assert "app/cli.py -> app/__init__.py -> torch" in messages(result)


def test_a_package_in_scope_answers_for_itself(repo):
    repo.adopt(rule(forbid=["torch"], transitive=True), {**APP, "app/__init__.py": HEAVY})
    repo.write({"app/new.py": "from . import core\n"})
    assert repo.check().verdict == (0,)
    repo.write({"app/core.py": "from . import util\n", "app/util.py": HEAVY})
    assert repo.check().growth == ["app/core.py:1", "app/new.py:1", "app/util.py:1"]


def test_a_way_back_through_the_importer_is_no_chain(repo):
    files = {"cli.py": HEAVY + "import a\n", "a.py": "import cli\nimport b\n", "b.py": "import c\n", "c.py": ""}
    repo.adopt(rule(**START), files)
    assert sites(repo, {}, **START) == ["cli.py:1 torch"]
    repo.write({"c.py": HEAVY})
    assert "cli.py -> a.py -> b.py -> c.py -> torch" in messages(repo.check())


def test_an_exemption_cuts_chains_and_cycles(repo):
    files = {"cli.py": "import a\n", "a.py": "import torch, cli  # ratchet: allow[imports] agreed\n"}
    assert sites(repo, files, cycles=True, **START) == []
    assert sites(repo, {"a.py": "import torch, cli\n"}, cycles=True, **START) == ["cli.py:1 cycle", "cli.py:1 torch"]


def test_a_broken_file_on_the_way_is_unmeasured(repo):
    repo.adopt(rule(**START), {"cli.py": "import a\n", "a.py": "", "unreached.py": ""})
    repo.write({"unreached.py": "import (\n"})
    assert repo.check().verdict == (0,)
    repo.write({"a.py": "import (\n"})
    assert unmeasured(repo.check()) == ["a.py:1"]
    assert sites(repo, {}, generated=["a"], **START) == []


@pytest.mark.parametrize(
    ("base", "change"),
    [
        ({}, {"app/extra.py": HEAVY}),
        ({}, {"app/extra/__init__.py": HEAVY}),
        ({"app/extra.py": HEAVY, "app/extra/__init__.py": ""}, {"app/extra/__init__.py": None}),
        ({"app/extra/a.py": ""}, {"app/extra/__init__.py": HEAVY}),
    ],
)
def test_a_file_that_comes_or_goes_changes_what_an_import_loads(repo, base, change):
    repo.adopt(rule(**START), {**APP, "cli.py": "from app import extra\n", **base}).write(change)
    assert repo.check().growth == ["cli.py:1"]


def test_the_base_is_resolved_by_its_own_files_and_manifests(repo):
    config = rule(forbid=["heavy"], transitive=True, include=["cli.*"])
    files = {"cli.js": 'import "#a";\n', "cli.py": "import old\n", "old.py": "import heavy\n"}
    manifest = '{{"imports": {{"#a": "./{}.js"}}}}'.format
    repo.adopt(config, {**files, "a.js": "", "b.js": 'import "heavy";\n', "package.json": manifest("a")})
    repo.write({"old.py": None, "old/__init__.py": "import heavy\n"})
    assert repo.check().verdict == (0,)
    repo.write({"old.py": files["old.py"], "old/__init__.py": None, "package.json": manifest("b")})
    assert repo.check().growth == ["cli.js:1"]


def test_the_standard_library_can_be_forbidden(repo):
    files = {"cli.py": "import a\nimport os\n", "a.py": "import asyncio.tasks\nfrom os import system\n"}
    found = sites(repo, files, **START | {"forbid": ["asyncio", "os.system"]})
    assert found == ["cli.py:1 asyncio", "cli.py:1 os.system"]


def test_a_gap_that_the_base_had_hides_no_other_chain(repo):
    repo.adopt(rule(**START), {"cli.py": "import b\n", "a.py": "", "b.py": ""})
    repo.land({"b.py": "import a\nfrom .gone import x\n"})
    repo.write({"other.py": ""})
    assert repo.check().status == 0
    repo.write({"a.py": HEAVY})
    assert repo.check().growth == ["cli.py:1"]


def test_long_chains_and_cycles_need_no_recursion(repo):
    files = {f"m{n}.js": f'import "./m{n + 1}";\n' for n in range(1500)}
    repo.adopt(rule(forbid=["heavy"], transitive=True, cycles=True, include=["m0.js"]), {**files, "m1500.js": ""})
    repo.write({"m1500.js": 'import "heavy";\nimport "./m0";\n'})
    result = repo.check()
    assert result.growth == ["m0.js:1", "m0.js:1"]
    assert "m24.js -> ... -> m1500.js -> heavy" in messages(result)
    assert "m12.js -> ... -> m0.js" in messages(result)


@pytest.mark.parametrize(
    "layers",
    [
        [["app.web", "app.jobs"], "app.core"],
        ["app.web | app.jobs", "app.core"],
        [["app/web.py", "app/jobs.py"], "app/core"],
    ],
)
def test_layers_are_closed_upwards_and_between_siblings(repo, layers):
    repo.adopt(rule(layers=layers), APP)
    repo.write({"app/web.py": "from app import core, util\n", "app/util.py": "import app.web\n"})
    assert repo.check().verdict == (0,)
    repo.write({"app/core.py": "from . import util\nfrom .web import x\n", "app/jobs.py": "import app.web\n"})
    assert repo.check().growth == ["app/core.py:2", "app/jobs.py:1"]


def test_siblings_joined_by_a_colon_may_import_each_other(repo):
    files = {**APP, "app/web.py": "import app.jobs\n", "app/core.py": "import app.jobs\n"}
    assert sites(repo, files, layers=["app.web : app.jobs", "app.core"]) == ["app/core.py:1 layer:app.jobs"]


def test_transitive_layers_see_through_files_in_no_layer(repo):
    repo.adopt(rule(layers=["app.web", "app.core"], transitive=True), {**APP, "app/core.py": "import app.util\n"})
    repo.write({"app/__init__.py": "from . import web\n"})
    assert repo.check().verdict == (0,)
    repo.write({"app/util.py": "import app.web\n"})
    result = repo.check()
    assert result.growth == ["app/core.py:1"]
    assert "app/core.py -> app/util.py -> app/web.py" in messages(result)


@pytest.mark.parametrize("layers", [["ui", "domain"], ["src/ui/", "src/domain/**"], ["@/ui", "@/domain"]])
def test_layers_of_typescript_are_folders(repo, layers):
    files = {
        "src/ui/a.ts": 'import "../domain/b";\nimport "./c";\n',
        "src/ui/c.ts": "",
        "src/ui/domain/d.ts": 'import "../c";\n',
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "src/domain/b.ts": 'import "../ui/c";\nimport "ui";\n',
    }
    assert sites(repo, files, layers=layers) == [f"src/domain/b.ts:1 layer:{layers[0]}"]


def test_a_broken_manifest_leaves_a_layer_unmeasured(repo):
    repo.adopt(rule(layers=["ui", "domain"], transitive=True), {"ui/a.ts": "", "domain/b.ts": 'import "fs";\n'})
    repo.write({"package.json": "{"})
    assert unmeasured(repo.check()) == ["domain/b.ts:1"]


def test_each_import_on_a_cycle_is_a_site(repo):
    files = {"a.py": "import os\nimport b\n", "b.py": "import c\nimport leaf\n", "c.py": "import d\n", "d.py": ""}
    repo.adopt(rule(cycles=True), {**files, "leaf.py": "", "main.py": "import a\n"})
    repo.write({"d.py": "import a\n"})
    result = repo.check()
    assert result.growth == ["a.py:2", "b.py:1", "c.py:1", "d.py:1"]
    for cycle in ("abcda", "bcdab", "cdabc", "dabcd"):
        assert " -> ".join(f"{name}.py" for name in cycle) in messages(result)


def test_a_package_and_its_modules_are_no_cycle(repo):
    files = {
        **APP,
        "app/__init__.py": "from . import web\nfrom . import NAME\n",
        "app/web.py": "from app import core\n",
    }
    assert sites(repo, files, cycles=True) == []
    found = sites(repo, {"app/core.py": "from app import NAME\n"}, cycles=True)
    assert found == ["app/__init__.py:1 cycle", "app/core.py:1 cycle", "app/web.py:1 cycle"]


def test_an_allowed_form_closes_no_cycle(repo):
    files = {"a.ts": 'import "./b";\n', "b.ts": 'import type { A } from "./a";\n'}
    assert sites(repo, files, cycles=True, allow=["type-only"]) == []
    assert sites(repo, files, cycles=True, allow=["lazy"]) == ["a.ts:1 cycle", "b.ts:1 cycle"]


@pytest.mark.parametrize("seed", range(6))
def test_transitive_changes_no_cycle(repo, seed):
    """Chains lead through the packages above a module, and cycles do not."""
    choose = random.Random(seed)
    modules = ["a", "a.x", "a.y", "a.b", "a.b.x", "c", "c.x", "c.y"]
    paths = [name.replace(".", "/") + (".py" if name[-1] in "xy" else "/__init__.py") for name in modules]
    files = {path: f"import {choose.choice(modules)}\n" for path in paths}
    expected = sites(repo, files, cycles=True)
    assert sites(repo, files, cycles=True, transitive=True, forbid=["torch"]) == expected


def reached(edges, start, avoided=None):
    found = [] if start == avoided else [start]
    for name in found:
        found += [other for other in edges.get(name, ()) if other not in (*found, avoided)]
    return found


def sites_by_plain_search(edges):
    for name, imported in edges.items():
        for line, other in enumerate(imported, 1):
            if name in reached(edges, other):
                yield f"{name}.py:{line} cycle"
            if "torch" in reached(edges, other, avoided=name):
                yield f"{name}.py:{line} torch"


@pytest.mark.parametrize("seed", range(12))
def test_random_graphs_agree_with_plain_search(repo, seed):
    choose = random.Random(seed)
    names = [f"m{n}" for n in range(12)]
    edges = {name: choose.sample([*names, "torch"], choose.randint(0, 3)) for name in names}
    files = {f"{name}.py": "".join(f"import {other}\n" for other in edges[name]) for name in names}
    repo.adopt(rule(forbid=["torch"], transitive=True, cycles=True)).write(files)
    findings = repo.check().findings("growth")
    assert sorted(f"{f['path']}:{f['line']} {f['key']}" for f in findings) == sorted(sites_by_plain_search(edges))
    for finding in findings:
        chain = re.findall(r"m\d+|torch", finding["message"].partition(": ")[2])
        assert all(other in edges[name] for name, other in pairwise(chain)), finding
        assert len(set(chain[1:])) == len(chain[1:]), finding
