"""Short and misspelt layers, and the files of what is forbidden."""

import re

import pytest

from tests.imports.support import messages, rule, sites, unmeasured

APP = {f"src/app/{name}.py": "" for name in ("__init__", "web/__init__", "core/__init__", "db/__init__", "db/rows")}


def test_a_layer_may_go_by_its_short_name(repo):
    files = {
        **APP,
        "src/app/core/a.py": "import app.web\nfrom .. import cli\n",
        "src/app/cli.py": "import app.web\n",
        "src/app/web/core/b.py": "import app.web, app.core\n",
        "tests/core/test_a.py": "import app.web\n",
    }
    found = sites(repo, files, layers=["cli", "web", "core"])
    assert found == ["src/app/core/a.py:1 layer:web", "src/app/core/a.py:2 layer:cli"]


@pytest.mark.parametrize("transitive", [False, True])
def test_a_misspelt_layer_fails_the_branch_that_wrote_it(repo, transitive):
    repo.adopt(rule(layers=["app.web", "app.core"], transitive=transitive), APP)
    misspelt = {"ratchet.toml": rule(layers=["app.web", "app.core", "app.bd"], transitive=transitive)}
    repo.write(misspelt)
    assert unmeasured(result := repo.check()) == ["ratchet.toml:1"]
    assert "`app.bd` matches no file" in messages(result, "unmeasured")
    repo.git("checkout", "ratchet.toml")
    repo.land(misspelt)
    repo.write({"src/app/web/a.py": "import app.core\n"})
    assert repo.check().status == 0
    assert unmeasured(repo.check_all()) == ["ratchet.toml:1"]
    repo.write({"src/app/core/a.py": "import app.web\n"})
    assert repo.check().growth == ["src/app/core/a.py:1"]


@pytest.mark.parametrize("file", ["web/__init__.py", "web/page.ts", "web.py"])
def test_renaming_a_layer_away_fails(repo, file):
    repo.adopt(rule(layers=["web", "core"]), {f"src/{file}": "a = 1\n", "src/core/a.py": ""})
    repo.write({f"src/{file}": None, f"src/{file.replace('web', 'site')}": "a = 1\n"})
    assert unmeasured(repo.check()) == ["ratchet.toml:1"]


def test_a_layer_may_come_with_its_files_or_be_optional(repo):
    repo.adopt(rule(layers=["app.web", "app.core"]), APP)
    repo.write({"ratchet.toml": rule(layers=["(app.plugins)", "app.web", "app.core", "app.io"]), "src/app/io.py": ""})
    assert repo.check().status == 0


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ({"forbid": ["app.db"]}, ["web"]),
        ({"forbid": ["src/app/db/**"], "transitive": True}, ["web"]),
        ({"forbid": ["app.db"], "include": ["src/"]}, ["web"]),
        ({"forbid": ["app.db"], "include": ["src/app/db/a.py"]}, ["db"]),
        ({"forbid": ["app"], "include": ["src/app/web/"]}, ["web"]),
        ({"forbid": ["app.*"]}, ["db", "web"]),
    ],
)
def test_a_forbidden_module_may_import_itself(repo, settings, found):
    files = {**APP, "src/app/db/a.py": "from . import rows\n", "src/app/web/a.py": "import app.db.rows\n"}
    assert [site.split("/")[2] for site in sites(repo, files, **settings)] == found


def test_a_forbidden_folder_of_typescript_may_import_itself(repo):
    files = {"src/db/a.ts": 'import "./b";\n', "src/db/b.ts": "", "src/c.ts": 'import "./db/b";\n'}
    assert sites(repo, files, forbid=["src/db/"]) == ["src/c.ts:1 src/db/"]


def test_every_empty_layer_is_named_also_as_a_path(repo):
    repo.adopt(None, APP).write({"ratchet.toml": rule(layers=["src/wbe/", "app.core", "src/bd/**"], baseline=False)})
    for result in (repo.check(), repo.check_all()):
        assert re.findall(r"layer `(.*?)`", messages(result, "unmeasured")) == ["src/wbe/", "src/bd/**"]


def test_a_layer_may_end_with_a_bracket(repo):
    files = {"app/(shop)/a.ts": "", "lib/b.ts": 'import "../app/(shop)/a";\n'}
    assert sites(repo, files, layers=["app/(shop)", "lib/"]) == ["lib/b.ts:1 layer:app/(shop)"]


def test_brackets_leave_an_entry_and_its_key_as_they_are(repo):
    assert sites(repo, {"a.ts": 'import "./dist/b";\n'}, forbid=["(dist/)"]) == ["a.ts:1 dist/"]
