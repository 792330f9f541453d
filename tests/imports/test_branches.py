"""What a branch is blamed for, and what it is not."""

from unittest import mock

import pytest

from ratchets.kinds.imports import Imports
from tests.imports.support import rule
from tests.support import lines

BODY = lines(10)
APART = rule(forbid=["src/server/"], include=["src/browser/"])
PAGE = {"src/browser/page.ts": 'import { a } from "../server/db";\n' + BODY, "src/server/db.ts": lines(10, "db")}


@pytest.mark.parametrize(
    "change",
    [
        {"src/browser/page.ts": "import {\n  a,\n  b,\n} from '../server/db.js'\n" + BODY},
        {"src/browser/page.ts": None, "src/browser/x/view.ts": 'import { a } from "../../server/db";\n' + BODY},
        {"src/browser/page.ts": BODY, "src/browser/x/part.ts": 'import { a } from "../../server/db";\n'},
        {
            "src/browser/page.ts": 'import { a } from "../server/store";\n' + BODY,
            "src/server/db.ts": None,
            "src/server/store.ts": lines(10, "db"),
        },
    ],
    ids=["reformatted with one more name", "importer renamed", "code moved", "imported file renamed"],
)
def test_debt_follows_the_code(repo, change):
    repo.adopt(APART, PAGE).write(change)
    assert repo.check().growth == []
    assert repo.prune().status == 0
    assert repo.check().status == 0


def test_only_the_new_import_is_named(repo):
    repo.adopt(APART, PAGE).write({"src/browser/page.ts": 'import "../server/auth";\n' + PAGE["src/browser/page.ts"]})
    assert repo.check().growth == ["src/browser/page.ts:1"]


def test_one_more_submodule_in_an_import_is_not_growth(repo):
    repo.adopt(rule(forbid=["db"]), {"a.py": "from db import y\n", "db/x.py": "", "db/y.py": ""})
    repo.write({"a.py": "from db import x, y\n"})
    assert repo.check().verdict == (0,)


@pytest.mark.parametrize("forbid", [["torch", "torchvision"], ["*"], ["torch*"]])
def test_swapping_the_target_is_growth(repo, forbid):
    repo.adopt(rule(forbid=forbid), {"a.py": "import torch\n"}).write({"a.py": "import torchvision\n"})
    assert repo.check().growth == ["a.py:1"]


def test_a_chain_may_change_its_route(repo):
    config = rule(forbid=["torch"], transitive=True, include=["cli.py"])
    repo.adopt(config, {"cli.py": "import a\n", "a.py": "import torch\n"})
    repo.write({"a.py": "import b\n", "b.py": "import torch\n"})
    assert repo.check().verdict == (0,)
    repo.write({"cli.py": "import b\n"})
    assert repo.check().verdict == (0,)


@pytest.mark.parametrize(
    ("forbid", "base", "change"),
    [
        (
            "server/",
            {"a.ts": 'import "@/db";\n', "tsconfig.json": "{}", "server/db.ts": ""},
            {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./server/*"]}}}'},
        ),
        ("server/", {"a.ts": 'import "./server";\n', "server.ts": ""}, {"server.ts": None, "server/index.ts": ""}),
        ("app/secret.py", {"a.py": "from app import secret\n", "app/__init__.py": ""}, {"app/secret.py": ""}),
        ("*", {"a.py": "import six\n", "six.py": ""}, {"six.py": None}),
    ],
)
def test_a_direct_import_can_change_without_its_file(repo, forbid, base, change):
    repo.adopt(rule(forbid=[forbid]), base).write(change)
    assert repo.check().growth == [f"{next(iter(base))}:1"]


@pytest.mark.parametrize(
    "change", [{"app/new.py": "import os\n"}, {"app/new/__init__.py": ""}, {"src/new/index.ts": ""}]
)
def test_a_direct_rule_reads_only_what_changed(repo, change):
    repo.adopt(rule(forbid=["*", "app.db", "src/server/"]), {"app/__init__.py": ""})
    repo.write(change)
    with mock.patch.object(Imports, "link", autospec=True, side_effect=Imports.link) as link:
        assert repo.check().verdict == (0,)
    assert {path for call in link.call_args_list for path in call.args[2]} == change.keys()


def test_paths_start_at_the_configuration(repo):
    files = {"web/ratchet.toml": rule(forbid=["/server/"], baseline=False), "web/server/a.ts": "", "server/a.ts": ""}
    repo.adopt(None, files).write({"web/a.ts": 'import "../server/a";\nimport "./server/a";\n'})
    assert repo.check(cwd="web").growth == ["web/a.ts:2"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"transitive": True}, "forbids nothing"),
        ({"forbid": ["!react"]}, "nothing to take back"),
        ({"forbid": ["../server"]}, "below the configuration"),
        ({"layers": ["a"]}, "at least two"),
        ({"layers": ["a", "b | a"]}, "only once"),
        ({"cycles": True, "allow": ["types"]}, "type-only"),
    ],
)
def test_a_bad_setting_names_the_rule(repo, settings, words):
    repo.adopt(None, {"a.py": ""}).write({"ratchet.toml": rule(**settings)})
    result = repo.run("check", "--base", "main")
    assert result.status == 2
    assert "imports" in result.err
    assert words in result.err
