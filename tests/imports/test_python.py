"""Resolution of Python imports."""

import re

import pytest

from tests.imports.support import lines_of, messages, rule, sites, unmeasured

HEAVY = "import torch\n"
PROJECT = '[project]\nname = "{}"\ndependencies = [{}]\n'.format


@pytest.mark.parametrize(
    ("importer", "code", "target", "others"),
    [
        ("app/a.py", "from . import b", "app/b.py", {"app/__init__.py": ""}),
        ("app/x/a.py", "from ..b import name", "app/b/__init__.py", {"app/b.py": ""}),
        ("app/a.py", "import importlib\nimportlib.import_module('.b', __package__)", "app/b.py", {}),
        ("a.py", "__import__('app', fromlist=['b'])", "app/b.py", {"app/__init__.py": ""}),
        ("a.py", "from app import name, b", "app/b.py", {"app/__init__.py": ""}),
        ("tests/test_a.py", "import app.b", "src/app/b.py", {"src/app/__init__.py": "", "tests/app/__init__.py": ""}),
        ("src/acme/a/x.py", "from acme.b import y", "src/acme/b/y.py", {}),
        ("one/src/acme/a.py", "import acme.b", "two/src/acme/b.py", {"one/setup.py": "", "two/setup.py": ""}),
        ("backend/app/a.py", "from app import b", "backend/app/b.py", {}),
        ("scripts/a.py", "import b", "scripts/b.py", {"b.py": ""}),
        ("scripts/a.py", "import app", "python/app/__init__.py", {}),
        ("a.py", "import b", "code/b.py", {"pyproject.toml": '[tool.setuptools.package-dir]\n"" = "code"\n'}),
        ("a.py", "import queue", "queue.py", {}),
        ("app/a.py", "from .six.moves import range", "app/six.py", {}),
        (
            "one/a.py",
            "import shared",
            "two/src/shared/__init__.py",
            {"one/pyproject.toml": PROJECT("one", '"shared"'), "two/pyproject.toml": PROJECT("shared", "")},
        ),
    ],
)
def test_an_import_leads_to_its_file(repo, importer, code, target, others):
    config = rule(forbid=["torch"], transitive=True, include=[f"/{importer}"])
    repo.adopt(config, {importer: code + "\n", target: "", **others})
    repo.write({target: HEAVY})
    result = repo.check()
    assert result.growth == [f"{importer}:{code.count(chr(10)) + 1}"]
    assert f"{importer} -> {target} -> torch" in messages(result)


@pytest.mark.parametrize(
    ("importer", "name", "others"),
    [
        ("app/a.py", "redis", {"app/__init__.py": "", "app/redis.py": ""}),
        ("src/app/redis.py", "redis", {}),
        ("a.py", "redis", {"tests/fixtures/redis/__init__.py": ""}),
        ("a.py", "redis", {"src/acme/redis/__init__.py": ""}),
        ("a.py", "docker", {"docker/build.py": ""}),
        ("scripts/a.py", "redis", {"scripts/redis.py": "", "pyproject.toml": PROJECT("app", '"redis"')}),
    ],
)
def test_a_namesake_does_not_make_a_package_first_party(repo, importer, name, others):
    assert sites(repo, {importer: f"import {name}\n", **others}, forbid=["*"]) == [f"{importer}:1 {name}"]


def test_the_standard_library_of_every_version_is_not_outside(repo):
    code = "from __future__ import annotations\nimport os.path, tomllib, imp, annotationlib, compression.zstd\n"
    assert sites(repo, {"a.py": code + "import yaml.cyaml\n"}, forbid=["*"]) == ["a.py:3 yaml"]


def test_a_module_is_forbidden_under_every_spelling(repo):
    code = "from . import db\nfrom .db.models import A\nfrom app import db\nimport app.db.gone\n"
    near = "from . import dbx\nimport app\nfrom app import VERSION\n"
    files = {f"src/app/{name}.py": "" for name in ("__init__", "dbx", "db/__init__", "db/models")}
    for entry in ("app.db", "src/app/db/", "src/app/db", "app.d?"):
        found = sites(repo, {**files, "src/app/a.py": code + near}, forbid=[entry])
        assert found == [f"src/app/a.py:{line} {entry}" for line in (1, 2, 3, 4)]


def test_a_member_of_an_outside_package_may_be_a_module(repo):
    code = "from google.cloud import storage\nfrom google.cloud import pubsub\n"
    assert sites(repo, {"a.py": code}, forbid=["google.cloud.storage"]) == ["a.py:1 google.cloud.storage"]


def test_a_relative_import_is_not_its_outside_namesake(repo):
    files = {"app/__init__.py": "", "app/redis.py": "", "app/a.py": "from .redis import x\nfrom . import redis\n"}
    assert sites(repo, files, forbid=["redis"]) == []


def test_roots_name_folders_that_the_layout_does_not_show(repo):
    files = {"a.py": "import b\n", "plugins/b.py": ""}
    assert sites(repo, files, forbid=["*"]) == ["a.py:1 b"]
    assert sites(repo, files, forbid=["*"], roots=["plugins"]) == []


@pytest.mark.parametrize(
    ("code", "others"),
    [
        ("import app._version", {"app/__init__.py": ""}),
        ("from ._version import number", {"app/__init__.py": ""}),
        ("from app import _version", {}),
        ("import app._version", {}),
    ],
)
def test_a_missing_module_is_unmeasured_until_it_is_called_generated(repo, code, others):
    settings = {"forbid": ["torch"], "transitive": True, "include": ["/cli.py"]}
    repo.adopt(rule(**settings), {"cli.py": "import app.a\n", "app/a.py": "", **others})
    repo.write({"app/a.py": f"import os\n{code}\n"})
    result = repo.check()
    assert unmeasured(result) == ["app/a.py:2"]
    assert "`generated`" in messages(result, "unmeasured")
    for entry in ("app._version", "app/_version.py"):
        assert sites(repo, {}, generated=[entry], **settings) == []


def test_compiled_modules_stubs_and_declared_namesakes_are_measured(repo):
    files = {
        "pyproject.toml": PROJECT("app", '"alembic"'),
        "alembic/env.py": "from alembic import context\nimport app.fast, app.native\n",
        "app/fast.pyx": "",
        "app/native.pyi": "",
    }
    assert sites(repo, files, forbid=["torch"], transitive=True) == []


@pytest.mark.parametrize("folder", ["src/", ""])
def test_a_module_of_a_package_does_not_hide_its_namesake(repo, folder):
    code = "from csv import writer\nimport redis\nfrom .csv import load\nfrom . import redis\nimport db\n"
    files = {f"{folder}{name}.py": "" for name in ("__init__", "csv", "redis", "db")}
    files |= {f"{folder}a.py": code, "requirements.txt": "redis\n"}
    paths = [f"/{folder}{name}.py" for name in ("csv", "redis", "db")]
    assert lines_of(repo, files, forbid=paths) == [3, 4, 5]
    assert lines_of(repo, files, forbid=["csv", "redis", "db"]) == [1, 2, 5]


def test_a_stray_init_file_leaves_a_src_layout_as_it_is(repo):
    files = {f"src/{name}.py": "" for name in ("__init__", "app/__init__", "app/db")}
    files |= {"src/app/a.py": "from . import db\n", "tests/a.py": "import app.db\nimport src.app.db\n"}
    assert lines_of(repo, files, forbid=["app.db", "*"]) == [1, 1, 2]


def test_a_root_that_is_named_does_hide_the_standard_library(repo):
    files = {"src/__init__.py": "", "src/csv.py": "", "src/a.py": "import csv\n"}
    assert lines_of(repo, files, forbid=["src/csv.py"], roots=["src"]) == [1]


@pytest.mark.parametrize(
    ("forbid", "code", "named"),
    [
        (["scipy.stats"], "from scipy import linalg, stats", "scipy.stats"),
        (["scipy.stats"], "from scipy.stats import norm", "scipy.stats"),
        (["scipy", "scipy.stats"], "from scipy import stats", "scipy.stats"),
        (["scipy"], "from scipy import stats", "scipy"),
        (["scipy", "!scipy.stats"], "from scipy import stats, linalg", "scipy"),
        (["os.system"], "from os import path, system", "os.system"),
    ],
)
def test_a_finding_names_what_is_forbidden(repo, forbid, code, named):
    repo.adopt(rule(forbid=forbid), {"a.py": ""}).write({"a.py": f"{code}\n"})
    assert re.findall(r"import of ([\w.]+)", messages(repo.check())) == [named]
