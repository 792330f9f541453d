"""Manifests that are made to run code, to read what they must not, or to take for ever."""

import json
import os

import pytest

from tests.imports.support import messages, package, rule, unmeasured

PYTHON = {"a.py": "import aa\n"}
SCRIPT = {"a.ts": 'import "aa";\n', f"libs/{'a' * 60}/package.json": package("aa")}
DYNAMIC = '[project]\nname = "app"\ndynamic = ["dependencies"]\n'
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))


def check(repo, files):
    repo.adopt(rule(kind="dependencies", include=["/a.*"]), {"a.js": ""}).write(files)
    return repo.check()


@pytest.mark.parametrize("place", ["../outside.txt", "./.git/inside.txt", "./link.txt", "./linked/outside.txt", None])
@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("requirements.txt", "-r '{}'\n"),
        ("setup.cfg", "[options]\ninstall_requires = file: {}\n"),
        ("pyproject.toml", DYNAMIC + "[tool.setuptools.dynamic]\ndependencies.file = '{}'\n"),
        ("tsconfig.json", '{{"extends": "{}"}}'),
    ],
    ids=["-r", "file:", "dynamic", "extends"],
)
def test_only_the_repositorys_own_files_are_read(repo, path, content, place):
    """If the bait were read, it would declare the import, or give it a path."""
    is_script = path == "tsconfig.json"
    bait = json.dumps({"compilerOptions": {"paths": {"aa": ["${configDir}/a.js"]}}}) if is_script else "aa\n"
    repo.adopt(rule(kind="dependencies"), {"a.js": ""})
    repo.write({"../outside.txt": bait, ".git/inside.txt": bait})
    try:
        os.symlink("../outside.txt", repo.root / "link.txt")
        os.symlink("..", repo.root / "linked")
    except OSError:
        pytest.skip("symbolic links cannot be made here")
    written = place or (repo.root.parent / "outside.txt").as_posix()
    repo.write({path: content.format(written), **({"a.ts": 'import "aa";\n'} if is_script else PYTHON)})
    (finding,) = repo.check().findings()
    assert finding["severity"] == "error"
    assert finding["message"].count("file of the repository") or "no manifest declares" in finding["message"]


def test_no_manifest_is_run(repo):
    files = {
        "setup.py": "open('ran', 'w')\nsetup(install_requires=['aa'])\n",
        "setup.cfg": "[metadata]\nversion = attr: setup.version\n",
        "pnpm-workspace.yaml": "packages: !!python/object/apply:os.mkdir [ran]\n",
    }
    assert check(repo, PYTHON | SCRIPT | files).growth == ["a.ts:1"]
    assert not (repo.root / "ran").exists()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"package.json": package("app", workspaces=["{a,b}" * 60])}, "more than 10,000 globs"),
        ({"package.json": package("app", workspaces=["{1..999999999999}"])}, "more than 10,000 globs"),
        ({"package.json": package("app", workspaces=["{1..9000}", "x{1..9000}"])}, "more than 10,000 globs"),
        ({"package.json": package("app", workspaces=["@(" * 5000])}, "more than 500 characters"),
        ({"package.json": package("app", workspaces=["libs/+(+(a|aa|?))+(*)[!a]"])}, "seconds"),
        ({"pnpm-workspace.yaml": "[" * 1000}, "nests too deeply"),
        ({"tsconfig.json": "[" * 100_000}, "nests too deeply"),
        ({"tsconfig.json": "{" + "/* " * 100_000}, "tsconfig.json"),
        ({"tsconfig.json": " " * 2_000_001}, "more than 2,000,000 bytes"),
        (
            {
                "tsconfig.json": '{"extends": "./0"}',
                "200.json": "{}",
                **{f"{n}.json": f'{{"extends": "./{n + 1}"}}' for n in range(200)},
            },
            "more than 100 files",
        ),
    ],
    ids=range(10),
)
def test_past_a_limit_it_is_refused(repo, monkeypatch, files, words):
    monkeypatch.setattr("ratchets.imports.ecmascript.workspaces.MAX_SECONDS", 0.5)
    result = check(repo, SCRIPT | files)
    assert unmeasured(result) == ["a.ts:1"]
    assert words in messages(result, "unmeasured")


@pytest.mark.parametrize(
    "files",
    [
        {**SCRIPT, "pnpm-workspace.yaml": MERGES + "packages: [x]\n"},
        {**SCRIPT, "package.json": package("app", workspaces=["**/" * 100 + "b", "libs/" + "*a" * 40 + "b"])},
        {**SCRIPT, "package.json": package("app"), "tsconfig.json": '{"extends": "./tsconfig.json"}'},
        {
            **SCRIPT,
            "package.json": package("app"),
            "tsconfig.json": '{"extends": "./0"}',
            "60.json": "{}",
            **{f"{n}.json": json.dumps({"extends": [f"./{n + 1}", f"./{n + 1}.json"]}) for n in range(60)},
        },
        {**PYTHON, "requirements.txt": "-r b.txt\n", "b.txt": "-r requirements.txt\n-c b.txt\n"},
        {**PYTHON, "setup.py": "a = b + b\nb = a + a\nsetup(install_requires=a)\n"},
        {**PYTHON, "setup.py": "x = " + "-" * 100_000 + "1\n"},
        {**PYTHON, "setup.cfg": "[options]\na" + " " * 90_000 + "b = 1\n"},
        {**PYTHON, "setup.py": "a = " * 2000 + f"{['x'] * 2000}\nsetup(install_requires=a)\n"},
        {
            **PYTHON,
            "setup.cfg": "[options]\ninstall_requires = file: " + "b.txt," * 9000 + "b.txt",
            "b.txt": "x\n" * 9000,
        },
        {"a.py": "# /// script\n" * 20_000 + "import aa\n"},
    ],
    ids=range(11),
)
def test_circles_and_repeats_end(repo, files):
    assert [finding["key"] for finding in check(repo, files).findings()] == ["aa"]
