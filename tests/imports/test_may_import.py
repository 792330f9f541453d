"""A list of all that some files may import."""

import pytest

from tests.imports.support import messages, package, rule, sites

PYTHON = {f"app/{name}.py": "" for name in ("__init__", "core/__init__", "core/money", "web", "log")}
CORE = {"include": ["app/core/"]}


@pytest.mark.parametrize("entry", ["app.core", "app/core/"])
def test_a_python_folder_imports_nothing_from_outside_itself(repo, entry):
    inside = "import json, app.core.money\nfrom . import money\nfrom app import core\n"
    outside = "from .. import web\nfrom app import core, VERSION\nimport requests.auth\nimport app.gone\n"
    found = sites(repo, {**PYTHON, "app/core/a.py": inside + outside}, **CORE, **{"may-import": [entry]})
    keys = ["4 unlisted", "5 unlisted", "6 unlisted:requests", "7 unlisted"]
    assert found == [f"app/core/a.py:{key}" for key in keys]


@pytest.mark.parametrize("entry", ["@acme/core", "core/", "core/**"])
def test_a_typescript_folder_imports_nothing_from_outside_itself(repo, entry):
    specifiers = ["./b", "./gone.css", "@acme/core/b", "node:fs", "zod/v4", "../web", "react", "@/unknown"]
    files = {
        "core/package.json": package("@acme/core"),
        "core/a.ts": "".join(f'import "{specifier}";\n' for specifier in specifiers),
        "core/b.ts": "",
        "web/index.ts": "",
    }
    found = sites(repo, files, include=["core/"], **{"may-import": [entry, "zod"]})
    assert found == ["core/a.ts:6 unlisted", "core/a.ts:7 unlisted:react", "core/a.ts:8 unlisted"]


@pytest.mark.parametrize(
    ("entries", "lines"), [([], [2, 3, 4]), (["*"], [4]), (["*", "!torch", "app"], [2]), (["app.log"], [2, 3])]
)
def test_what_a_list_lets_through(repo, entries, lines):
    files = {**PYTHON, "app/core/a.py": "import os\nimport torch\nimport rich\nimport app.log\n"}
    found = sites(repo, files, **CORE, **{"may-import": entries})
    assert [site.partition(" ")[0] for site in found] == [f"app/core/a.py:{line}" for line in lines]


def test_a_listed_member_does_not_bring_others_along(repo):
    repo.adopt(rule(**{"may-import": ["scipy.stats"]}), {"a.py": "from scipy import stats\n"})
    repo.write({"a.py": "from scipy import stats, linalg\n"})
    assert "import of scipy.linalg, which is not in `may-import`" in messages(repo.check())


def test_a_rename_is_free_and_another_package_is_growth(repo):
    files = {**PYTHON, "app/core/a.py": "import app.web\nimport rich\n"}
    repo.adopt(rule(**CORE, **{"may-import": ["app.core"]}), files)
    repo.write({"app/web.py": None, "app/site.py": "", "app/core/a.py": "import app.site\nimport torch\n"})
    assert repo.check().growth == ["app/core/a.py:2"]


def test_with_transitive_a_listed_module_is_no_way_round(repo):
    config = rule(transitive=True, **CORE, **{"may-import": ["app.core", "app.log"]})
    repo.adopt(config, {**PYTHON, "app/core/a.py": "import app.log\n"}).write({"app/log.py": "import app.web\n"})
    result = repo.check()
    assert result.growth == ["app/core/a.py:1"]
    assert "app/core/a.py -> app/log.py -> app/web.py" in messages(result)


def test_moving_an_imported_file_out_is_growth(repo):
    files = {"core/a.py": "import money\n", "core/money.py": "rate = 1\n"}
    repo.adopt(rule(include=["core/"], **{"may-import": ["core/"]}), files)
    repo.write({"core/money.py": None, "money.py": "rate = 1\n"})
    assert repo.check().growth == ["core/a.py:1"]


@pytest.mark.parametrize(("entries", "status"), [(["app.core"], 0), (["app.core", "rich", "torch"], 1)])
def test_a_longer_list_is_a_loosening(repo, entries, status):
    repo.adopt(rule(**CORE, **{"may-import": ["app.core", "rich"]}), PYTHON)
    repo.write({"ratchet.toml": rule(**CORE, **{"may-import": entries})})
    assert repo.check().verdict == ((1, "policy-loosened error") if status else (0,))
