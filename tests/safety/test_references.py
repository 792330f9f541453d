"""Manifests, tool settings, schemas and reports can name other files. None outside the work tree is opened."""

import json
import subprocess
import sys

import pytest

from tests.safety.support import link, needs_posix

pytestmark = needs_posix

# Python's audit events tell of every file that is opened and every program that is started.
WATCHED_RUN = """
import os, sys
from ratchets.cli import main

def watch(event, args):
    if event == "open" and isinstance(args[0], str) and "private" in os.path.basename(os.path.realpath(args[0])):
        print("TRESPASS: opened", args[0])
    if event == "subprocess.Popen" and os.path.basename(args[0]) != "git" or event in ("os.system", "urllib.Request"):
        print("TRESPASS:", event, args[0])

sys.addaudithook(watch)
sys.exit(main(sys.argv[1:]))
"""
BASE = {"a.py": "", "a.ts": "", "a.yaml": "a: 1\n", ".gitignore": "report.sarif\n"}
SOURCE_RULES = """
[rules.tool-settings]
[rules.test-assertions]
baseline = false
[rules.dependencies]
baseline = false
[rules.imports]
baseline = false
cycles = true
"""


def manifests(place):
    return {
        "a.py": "import requests\n",
        "test_a.py": "def test_a():\n    assert 1\n",
        "a.ts": f'import "{place}.json";\nimport "@/b";\nimport "left-pad";\n',
        "requirements.txt": f"-r {place}.txt\n-c {place}.txt\n",
        "setup.cfg": f"[options]\ninstall_requires = file: {place}.txt\n",
        "setup.py": "import os\nos.system('true')\n",
        "pyproject.toml": f'[project]\nname = "a"\ndynamic = ["dependencies"]\n[tool.ruff]\nextend = "{place}.toml"\n'
        f'[tool.setuptools.dynamic]\ndependencies = {{ file = ["{place}.txt"] }}\n',
        "pyrightconfig.json": json.dumps({"extends": f"{place}.json"}),
        "tsconfig.json": json.dumps({"extends": f"{place}.json", "references": [{"path": f"{place}.json"}]}),
        ".eslintrc.json": json.dumps({"extends": [f"{place}.json"]}),
        "biome.json": json.dumps({"extends": [f"{place}.json"]}),
        "package.json": json.dumps({"name": "a", "workspaces": [place], "main": f"{place}.json"}),
        "pnpm-workspace.yaml": "packages: !!python/object/apply:os.system ['true']\n",
    }


def schema(place):
    rule = '[rules.schema]\ninclude = ["a.yaml"]\nschema = "schema.json"\nbaseline = false\n'
    return {
        "ratchet.toml": rule,
        "schema.json": json.dumps({"$ref": f"file://{place}.json" if place.startswith("/") else f"{place}.json"}),
        "a.yaml": "a: !!python/object/apply:os.system ['true']\n",
    }


def dynamic_schema(place):
    return schema(place) | {"schema.json": schema(place)["schema.json"].replace("$ref", "$dynamicRef")}


def report(place):
    where = {"physicalLocation": {"artifactLocation": {"uri": f"{place}.txt"}, "region": {"startLine": 1}}}
    result = {"ruleId": "x", "level": "error", "message": {"text": "x"}, "locations": [where]}
    return {
        "ratchet.toml": '[rules.lint]\nartifacts = ["report.sarif"]\n',
        "baselines/lint.toml": "version = 1\n",
        "report.sarif": json.dumps(
            {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "x"}}, "results": [result]}]}
        ),
    }


@pytest.mark.parametrize("files", [manifests, schema, dynamic_schema, report])
@pytest.mark.parametrize("place", ["../private", "{outside}/private", "./.git/private", "./door/private"])
def test_a_reference_that_leaves_the_work_tree_is_not_followed(repo, tmp_path, files, place):
    repo.adopt(None, BASE)
    for folder in ("..", ".git"):
        repo.write(
            {f"{folder}/private.json": "{}", f"{folder}/private.toml": "", f"{folder}/private.txt": "requests\n"}
        )
    link(repo, "door", tmp_path)
    repo.write({"ratchet.toml": SOURCE_RULES} | files(place.format(outside=tmp_path)))
    command = [sys.executable, "-P", "-c", WATCHED_RUN, "check", "--base", "main", "--artifacts"]
    done = subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, text=True)
    printed = done.stdout + done.stderr
    assert done.returncode in (1, 2), printed
    assert ("TRESPASS" in printed, "fault in ratchet" in printed, "Traceback" in printed) == (False, False, False), (
        printed
    )
