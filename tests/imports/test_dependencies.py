"""Imports against manifests."""

import pytest

from tests.imports.support import messages, package, rule, sites, unmeasured

KIND = {"kind": "dependencies"}
PROJECT = '[project]\nname = "app"\n'
DYNAMIC = PROJECT + 'dynamic = ["dependencies"]\n'


@pytest.mark.parametrize(
    "manifests",
    [
        {"pyproject.toml": PROJECT + "dependencies = [\"PyYAML[x] >=6 ; os_name == 'nt'\"]\n"},
        {"pyproject.toml": PROJECT + '[project.optional-dependencies]\nx = ["pyyaml @ file:///wheel"]\n'},
        {"pyproject.toml": '[tool.poetry.dependencies]\npyyaml = "^6"\n'},
        {"pyproject.toml": DYNAMIC + '[tool.setuptools.dynamic]\ndependencies.file = "a.txt"\n', "a.txt": "pyyaml\n"},
        {"pyproject.toml": "[tool.ruff]\n", "requirements.txt": "# requests\n-r base.txt\n", "base.txt": "pyyaml==6\n"},
        {"requirements/base.txt": "pyyaml\n", "requirements/dev.txt": "requests\n"},
        {"setup.cfg": "[options]\ninstall_requires =\n    pyyaml\n"},
    ],
)
def test_where_python_declares(repo, manifests):
    code = "import os, yaml, app.b\n\n\ndef fetch():\n    import requests.auth\n"
    assert sites(repo, {"app/a.py": code, "app/b.py": "", **manifests}, **KIND) == ["app/a.py:5 requests"]


@pytest.mark.parametrize(
    ("distribution", "declared", "undeclared"),
    [
        ("Pillow", "from PIL import Image", "import pil_tools"),
        ("python-dateutil", "import dateutil.tz", "import python"),
        ("typing-extensions", "import typing_extensions", "import extensions"),
        ("google-cloud-storage", "from google.cloud import storage", "from google.cloud import storage, vision"),
        ("google-cloud-pubsub", "import google.cloud.pubsub_v1", "import google.protobuf"),
        ("pyarrow", "import pyarrow", "import arrow"),
        ("acme-kit", "import gadgets", "import acme"),
    ],
)
def test_a_distribution_provides_its_own_modules(repo, distribution, declared, undeclared):
    files = {"pyproject.toml": PROJECT + f'dependencies = ["{distribution}"]\n', "a.py": f"{declared}\n{undeclared}\n"}
    found = sites(repo, files, provides={"acme_kit": ["gadgets"]}, **KIND)
    assert found == [f"a.py:2 {undeclared.split()[1].partition('.')[0]}"]


@pytest.mark.parametrize(
    "table",
    [
        '[dependency-groups]\ndev = ["pytest", { include-group = "x" }]\n',
        '[tool.poetry.group.test.dependencies]\npytest = "*"\n',
    ],
)
def test_python_groups_serve_only_development(repo, table):
    files = dict.fromkeys(("tests/a.py", "scripts/a.py", "app/scripts/a.py", "qa/a.py"), "import pytest\n")
    files |= {"pyproject.toml": PROJECT + table, "app/a.py": "if TYPE_CHECKING:\n    import pytest\n"}
    assert sites(repo, files, development=["qa/"], **KIND) == ["app/scripts/a.py:1 pytest"]


def test_a_script_may_declare_its_own(repo):
    code = '# /// script\n# dependencies = ["pyyaml"]\n# ///\nimport yaml\nimport rich\n'
    assert sites(repo, {"a.py": code}, **KIND) == ["a.py:5 rich"]


def test_only_the_nearest_python_project_counts(repo):
    files = {
        "pyproject.toml": PROJECT + 'dependencies = ["rich"]\n',
        "one/pyproject.toml": '[project]\nname = "one"\ndependencies = ["acme-two"]\n',
        "two/pyproject.toml": '[project]\nname = "acme-two"\n',
        "one/src/one/__init__.py": "import rich\nimport two\n",
        "two/src/two/__init__.py": "import one\n",
    }
    assert sites(repo, files, **KIND) == ["one/src/one/__init__.py:1 rich", "two/src/two/__init__.py:1 one"]


def test_where_a_package_declares(repo):
    manifest = package("app", dependencies={"a": "1"}, peerDependencies={"@s/b": "1"}, optionalDependencies={"c": "1"})
    fine = ["a/sub", "@s/b/x", "c", "fs", "node:sqlite", "./x", "@/x", "app/x", "fsevents"]
    code = "".join(f'import "{name}";\n' for name in ["@s/other", *fine]) + 'const f = () => import("late/x");\n'
    files = {"package.json": manifest, "esm/package.json": '{"type": "module"}', "esm/a.js": code}
    assert sites(repo, files, optional=["fsevents"], **KIND) == ["esm/a.js:1 @s/other", "esm/a.js:11 late"]


def test_development_dependencies_serve_only_what_is_not_installed(repo):
    tools = {"vitest": "1", "@types/s__shape": "1"}
    files = dict.fromkeys(("src/a.ts", "src/a.config.ts", "src/a.test.ts", "vite.config.ts"), 'import "vitest";\n')
    files["src/types.ts"] = (
        'import type { A } from "vitest";\nimport type { B } from "@s/shape";\nimport type C from "c";\n'
    )
    found = sites(repo, {"package.json": package("app", devDependencies=tools), **files}, **KIND)
    assert found == ["src/a.config.ts:1 vitest", "src/a.ts:1 vitest", "src/types.ts:3 c"]
    found = sites(repo, {"package.json": package("app", private=True, devDependencies=tools)}, **KIND)
    assert found == ["src/types.ts:3 c"]


def test_a_workspace_lends_its_tools_only_to_tests_and_its_packages_to_nobody(repo):
    files = {
        "package.json": package("root", private=True, workspaces=["*"], devDependencies={"vitest": "1"}),
        "a/package.json": package("a", private=True),
        "a/a.test.ts": 'import "vitest";\n',
        "a/index.ts": 'import "vitest";\nimport "b";\n',
        "b/package.json": package("b", private=True, dependencies={"a": "*"}),
        "b/index.ts": 'import "a";\n',
    }
    assert sites(repo, files, **KIND) == ["a/index.ts:1 vitest", "a/index.ts:2 b"]


def test_dropping_a_declaration_is_growth_in_untouched_files(repo):
    repo.adopt(rule(**KIND), {"package.json": package("app", dependencies={"a": "1"}), "x.js": 'require("a");\n'})
    repo.write({"package.json": package("app", devDependencies={"a": "1"})})
    result = repo.check()
    assert result.growth == ["x.js:1"]
    assert "package.json declares only for development" in messages(result)


def test_what_is_not_fetched_may_be_private(repo):
    needs = {
        "dependencies": {"bundled": "*", "alias": "workspace:needed@*"},
        "bundleDependencies": ["bundled"],
        "peerDependencies": {"peer": "*"},
        "peerDependenciesMeta": {"peer": {"optional": True}},
    }
    files = {f"{name}/package.json": package(name, private=True) for name in ("bundled", "needed", "peer")}
    assert sites(repo, {"package.json": package("app", **needs), **files}, **KIND) == ["package.json:5 private:alias"]


@pytest.mark.parametrize("content", ["[project", PROJECT + 'dependencies = "rich"\n', "project = 1\n"])
def test_a_broken_pyproject_is_named(repo, content):
    repo.adopt(rule(**KIND), {"app/pyproject.toml": PROJECT, "app/a.py": "import os\n"})
    repo.write({"app/pyproject.toml": content})
    result = repo.check()
    assert unmeasured(result) == ["app/a.py:1"]
    assert "app/pyproject.toml" in messages(result, "unmeasured")


def test_a_broken_package_json_is_unmeasured(repo):
    repo.adopt(rule(**KIND), {"package.json": package("app")}).write({"package.json": '{\n"name": }'})
    assert unmeasured(repo.check()) == ["package.json:2"]


def test_a_published_python_project_needs_no_private_one(repo):
    private = 'classifiers = ["Private :: Do Not Upload"]\n'
    needs = 'dependencies = [\n  "rich",\n  "Acme_Kit>=1",\n]\n'
    files = {
        "kit/pyproject.toml": '[project]\nname = "acme-kit"\n',
        "app/pyproject.toml": '[project]\nname = "app"\n' + needs,
        "tool/pyproject.toml": '[project]\nname = "tool"\n' + needs + private,
        "lib/pyproject.toml": '[project]\nname = "lib"\n[dependency-groups]\ndev = ["acme-kit"]\n',
    }
    repo.adopt(rule(**KIND), files).write({"kit/pyproject.toml": files["kit/pyproject.toml"] + private})
    assert (result := repo.check()).growth == ["app/pyproject.toml:5"]
    assert "private (kit/pyproject.toml)" in messages(result)
