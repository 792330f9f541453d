"""What the tool sees when `ratchet run` runs it on the base."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.linters.support import TOOL, calls, contents, python, real, run

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs symlinks")

OLD = calls("bad_one", "fine")
GROWN = calls("bad_one", "bad_two")


def test_from_a_subfolder_with_relative_and_absolute_paths(repo):
    repo.adopt(None, {"pkg/src/a.py": OLD, "other/b.py": OLD})
    repo.write({"pkg/src/a.py": GROWN, "other/b.py": GROWN})
    assert run(repo, cwd="pkg").growth == ["pkg/src/a.py:11"]
    targets = [str(repo.root / "pkg/src"), "../other"]
    assert run(repo, *python(), *targets, cwd="pkg").growth == ["other/b.py:11", "pkg/src/a.py:11"]


def test_an_absolute_path_through_a_link_or_inside_a_script_leads_to_the_base(repo, tmp_path):
    repo.adopt(None, {"a.py": OLD})
    repo.write({"a.py": GROWN})
    (tmp_path / "link").symlink_to(repo.root)
    assert run(repo, *python(), str(tmp_path / "link/a.py")).growth == ["a.py:11"]
    assert run(repo, *python(f"import os; os.chdir({str(repo.root)!r})\n{TOOL}")).growth == ["a.py:11"]


def test_a_tool_that_finds_its_way_to_the_work_tree_is_refused(repo, tmp_path):
    repo.adopt(None, {"a.py": OLD})
    repo.write({"a.py": GROWN, "../tool.py": f"import sys; sys.argv[1:] = [{str(repo.root)!r}]\n{TOOL}"})
    result = run(repo, sys.executable, "../tool.py")
    assert (result.status, "read the work tree's a.py" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("moves", "targets", "folder"),
    [
        ({"lib/a.py": "lib/b.py"}, ["lib/b.py"], "."),
        ({"lib": "src"}, ["src"], "."),
        ({"lib": "src"}, ["./src/a.py"], "."),
        ({"lib": "src/lib"}, ["src"], "."),
        ({"lib/a.py": "new/b.py"}, ["new"], "."),
        ({"lib": "src"}, ["."], "src"),
    ],
)
def test_paths_that_the_branch_renamed(repo, moves, targets, folder):
    repo.adopt(None, {"lib/a.py": OLD, "lib/keep.py": "x = 1\n", "top.py": "broken(\n"})
    for old, new in moves.items():
        (repo.root / new).parent.mkdir(exist_ok=True)
        repo.git("mv", old, new)
    assert run(repo, *python(), *targets, cwd=folder).verdict == (0,)


def test_paths_that_the_branch_added(repo):
    repo.adopt(None, {"a.py": OLD})
    repo.write({"b.py": calls("bad_two"), "new/c.py": calls("bad_three")})
    assert run(repo, *python(), "a.py", "b.py", "new").growth == ["b.py:1", "new/c.py:1"]
    assert run(repo, cwd="new").growth == ["new/c.py:1"]


def test_a_renamed_path_inside_a_shell_command(repo):
    repo.adopt(None, {"a.py": OLD, "tool.txt": TOOL})
    repo.write({"a.py": None, "b.py": GROWN})
    assert run(repo, "sh", "-c", f'"{sys.executable}" tool.txt b.py').growth == ["b.py:11"]


def test_node_modules_is_installed_while_untracked_and_the_branchs_code_once_added(repo):
    repo.adopt(None, {"a.py": OLD})
    repo.write({"node_modules/dep/b.py": OLD})
    tool = python("import glob, sys; sys.argv[1:] = glob.glob('node_modules/*/b.py') + ['a.py']\n" + TOOL)
    assert run(repo, *tool).verdict == (0,)
    repo.commit()
    assert run(repo, *tool).growth == ["node_modules/dep/b.py:1"]


def test_a_declaration_that_the_branch_added_is_not_given_to_the_base(repo):
    tool = python(
        "import os, sys\nassert all(map(os.path.exists, sys.argv[1:]))\nif 'a.pyi' in sys.argv: print('a.py:1:1: A1 x')"
    )
    repo.adopt(None, {"a.py": OLD})
    repo.write({"a.pyi": "x: int\n"})
    assert run(repo, *tool, "a.py", "a.pyi").growth == ["a.py:1"]


@pytest.mark.parametrize("before", [{}, {"tools/lint.py": TOOL}])
def test_the_script_is_the_heads(repo, before):
    repo.adopt(None, {"src/a.py": calls("odd_one")} | before)
    repo.write({"tools/lint.py": TOOL.replace('else "bad"', 'else "odd"'), "src/a.py": calls("odd_one", "odd_two")})
    assert run(repo, sys.executable, "tools/lint.py", "src").growth == ["src/a.py:11"]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"conf/lint.toml": ""}, ["--config=conf/lint.toml"]),
        ({"conf/lint.toml": "", "ruff.toml": 'extend = "conf/lint.toml"\n'}, []),
    ],
)
def test_settings_under_any_name_are_the_heads(repo, files, options):
    repo.adopt(None, {"a.py": "import os\nprint(1)\n"} | files)
    repo.write({"conf/lint.toml": 'lint.select = ["T201"]\n', "a.py": "import os\nprint(1)\nprint(2)\n"})
    assert run(repo, real("ruff"), "check", "--no-cache", *options).growth == ["a.py:3"]


@pytest.mark.parametrize(
    ("tool", "option", "baseline", "source"),
    [
        ("basedpyright", "--writebaseline", ".basedpyright/baseline.json", "a.py"),
        ("eslint", "--suppress-all", "eslint-suppressions.json", "a.js"),
    ],
)
def test_deleting_another_tools_baseline_is_free(repo, tool, option, baseline, source):
    repo.write({source: "old\n", "eslint.config.mjs": 'export default [{rules: {"no-undef": 2}}];'})
    subprocess.run([real(tool), option, source], cwd=repo.root, env=repo.env, capture_output=True)
    repo.adopt(None)
    repo.write({baseline: None, source: "old\nfresh\n"})
    assert set(run(repo, real(tool), source).growth) == {f"{source}:2"}


def test_of_a_manifest_the_base_gets_only_the_settings(repo):
    tool = python(
        "import json\nfor key, value in json.load(open('package.json')).items(): print(f'{key}.js:1:1: {value} x')"
    )
    repo.adopt(None, {"package.json": '{"scripts": "A1", "exports": "A1"}', "scripts.js": "s\n", "exports.js": "e\n"})
    repo.write({"package.json": '{"scripts": "A2", "exports": "A2"}'})
    assert run(repo, *tool).growth == ["exports.js:1"]


def test_ignored_files_are_there_and_nothing_is_written_through(repo):
    needs_and_writes = """
import os
assert open("gen/api.txt").read() == open("node_modules/dep/index.js").read() == "1"
assert not os.path.exists("node_modules/.cache/head") or os.path.exists("new.py")
if not os.path.exists("new.py"):
    os.makedirs("node_modules/.cache", exist_ok=True)
    for name in ("gen/api.txt", "gen/more", "a.txt", "node_modules/.cache/base", "node_modules/.state", "link/x"):
        open(name, "w").write("from the base")
    os.system("git add --all && git tag written")
"""
    repo.write({"kept/x": ""})
    (repo.root / "link").symlink_to(repo.root / "kept")
    repo.adopt(None, {".gitignore": "gen/\nnode_modules/\n", "a.py": OLD, "a.txt": ""})
    repo.write({"gen/api.txt": "1", "gen/old.py": OLD, "node_modules/dep/index.js": "1", "new.py": ""})
    repo.write({"node_modules/.cache/head": "", "node_modules/.state": ""})
    before = contents(repo.root)
    in_a_hook = {"GIT_DIR": str(repo.root / ".git"), "GIT_INDEX_FILE": str(repo.root / ".git/index")}
    assert run(repo, *python(needs_and_writes + TOOL), env=in_a_hook).verdict == (0,)
    assert contents(repo.root) == before


def test_a_link_of_the_base_does_not_redirect_the_heads_settings(repo, tmp_path):
    repo.write({"../outside/mypy.ini": "mine", "a.py": calls("odd_one")})
    (repo.root / "mypy.ini").symlink_to(tmp_path / "outside/mypy.ini")
    (repo.root / "pkg").symlink_to(tmp_path / "outside")
    repo.adopt(None)
    repo.write({"mypy.ini": None, "pkg": None})
    repo.write({"mypy.ini": "strict", "pkg/mypy.ini": "strict"})
    assert run(repo).verdict == (0,)
    assert contents(tmp_path / "outside") == {str(tmp_path / "outside/mypy.ini"): b"mine"}


def test_no_hook_or_filter_runs_for_the_base(repo, tmp_path):
    repo.adopt(None, {"a.py": OLD, ".gitattributes": "*.py filter=mine\n"})
    for name in ("post-checkout", "reference-transaction", "post-index-change"):
        repo.write({f"../hooks/{name}": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
        (tmp_path / "hooks" / name).chmod(0o755)
    settings = f'[core]\nhooksPath = {tmp_path}/hooks\n[filter "mine"]\nsmudge = touch {tmp_path}/ran\n'
    repo.write({"../gitconfig": settings, "a.py": GROWN})
    assert run(repo, env={"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}).growth == ["a.py:11"]
    assert not (tmp_path / "ran").exists()


def test_line_ends_are_those_of_the_work_tree(repo):
    tool = python("for name in 'ab':\n  if b'\\r' in open(f'{name}.py', 'rb').read(): print(f'{name}.py:1:1: A1 CRLF')")
    repo.adopt(None, {"a.py": "a\r\n", "b.py": "b\r\n", ".gitattributes": "*.py text eol=crlf\n"})
    repo.write({"b.py": "b\r\nmore\r\n"})
    assert run(repo, *tool).verdict == (0,)


@pytest.mark.parametrize("options", [["--depth=2"], ["--filter=blob:none"], ["--filter=blob:none", "--sparse"]])
def test_shallow_partial_and_sparse_clones(repo, options):
    repo.adopt(None, {"old.py": ""})
    repo.commit({"a.py": OLD, "b.py": OLD, "far/c.py": OLD, "far/d.py": "x\n"})
    repo.commit({"a.py": GROWN, "far/d.py": "y\n"})
    clone = repo.clone(*options)
    assert run(clone, base="HEAD~1").growth == ["a.py:11"]


def test_a_submodule_and_the_list_of_files_are_there(repo):
    library = type(repo)(repo.root.parent / "library").adopt(None, {"lib.py": OLD})
    repo.adopt(None, {"a.py": OLD})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", str(library.root), "vendor")
    repo.commit()
    repo.write({"a.py": GROWN})
    asks_git = "import os, sys; sys.argv[1:] = os.popen('git ls-files a.py vendor').read().split()\n"
    assert run(repo, *python(asks_git + TOOL), base="HEAD").growth == ["a.py:11"]


FINDER = """
import sys
from importlib.util import spec_from_file_location
MAPPING = {"lib": %r}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, MAPPING[name] + "/__init__.py") if name in MAPPING else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("how", ["pth", "finder"])
@pytest.mark.parametrize(("place", "flags"), [(".venv", ["-I"]), ("../elsewhere", [])])
def test_an_editable_install_leads_to_the_bases_source(repo, how, place, flags):
    repo.adopt(
        None, {".gitignore": ".venv/\n__pycache__/\n", "src/lib/__init__.py": "CODE = 'A1'\n", "a.py": "use()\n"}
    )
    venv.create(repo.root / place, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": repo.root / place}))
    if how == "pth":
        (packages / "lib.pth").write_text(f"{repo.root}/src\n")
    else:
        (packages / "__editable___lib_finder.py").write_text(FINDER % f"{repo.root}/src/lib")
        (packages / "__editable__.lib.pth").write_text("import __editable___lib_finder\n")
    tool = [f"{place}/bin/python", *flags, "-B", "-c", "import lib; print(f'a.py:1:1: {lib.CODE} x')"]
    assert run(repo, *tool).verdict == (0,)
    repo.write({"src/lib/__init__.py": "CODE = 'A2'\n"})
    assert run(repo, *tool).growth == ["a.py:1"]


def test_mypy_names_the_caller_that_a_changed_signature_broke(repo):
    library = "def greet(name: str) -> None: ...\n"
    caller = "from lib import greet\ngreet('a')\nold: int = ''\n"
    repo.adopt(None, {"src/lib/__init__.py": library, "src/lib/py.typed": "", "app/main.py": caller})
    command = [real("mypy"), "app"]
    search = {"PYTHONPATH": str(repo.root / "src")}
    assert run(repo, *command, env=search).verdict == (0,)
    repo.write({"src/lib/__init__.py": library.replace("str", "float")})
    result = run(repo, *command, env=search)
    assert [(found["rule"], found["key"], found["line"]) for found in result.findings()] == [("mypy", "arg-type", 2)]


def workspace_package(name, source, **more):
    options = {"strict": True, "noEmit": True, "lib": ["es5"], "module": "esnext", "moduleResolution": "bundler"}
    manifest = {"name": f"@ws/{name}", "version": "1.0.0", "types": "src/index.ts", "scripts": {"types": "tsc"}}
    return {
        f"packages/{name}/package.json": json.dumps(manifest | more),
        f"packages/{name}/tsconfig.json": json.dumps({"compilerOptions": options}),
        f"packages/{name}/src/index.ts": source,
    }


WORKSPACE = {
    ".gitignore": "node_modules\n",
    "package.json": '{"private": true}',
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
    **workspace_package("a", "export function f(n: number) {}\nconst old: string = 1;\n"),
    **workspace_package("b", 'import { f } from "@ws/a";\nf(1);\n', dependencies={"@ws/a": "workspace:*"}),
}
CHANGED_SIGNATURE = {"packages/a/src/index.ts": "export function f(n: string) {}\nconst old: string = 1;\n"}


def test_workspace_links_lead_to_the_bases_packages_even_after_a_rename(repo):
    repo.adopt(None, WORKSPACE)
    repo.git("mv", "packages/a", "packages/first")
    (repo.root / "packages/b/node_modules/@ws").mkdir(parents=True)
    (repo.root / "packages/b/node_modules/@ws/a").symlink_to("../../../first")
    assert run(repo, real("tsc"), cwd="packages/b").verdict == (0,)
    repo.write({"packages/first/src/index.ts": CHANGED_SIGNATURE["packages/a/src/index.ts"]})
    assert run(repo, real("tsc"), cwd="packages/b").growth == ["packages/b/src/index.ts:2"]


def test_declarations_that_were_built_from_the_head_do_not_excuse_their_callers(repo):
    build = "import os; os.makedirs('a/dist', exist_ok=True); open('a/dist/i.d.ts', 'w').write(open('a/i.ts').read())\n"
    check = "print('b/i.ts(1,1): error TS2322: old')\n"
    check += "if 'string' in open('a/dist/i.d.ts').read(): print('b/i.ts(2,1): error TS2345: new')"
    files = {"a/package.json": '{"name": "@ws/a"}', "a/i.ts": "number", "b/i.ts": 'import "@ws/a";\nf(1);\n'}
    repo.adopt(None, {".gitignore": "dist/\n"} | files)
    repo.write({"a/dist/i.d.ts": "number"})
    assert run(repo, *python(check)).verdict == (0,)
    repo.write({"a/i.ts": "string", "a/dist/i.d.ts": "string"})
    result = run(repo, *python(check))
    assert (result.status, "a/dist was built from this branch" in result.err) == (2, True)
    assert run(repo, *python(build + check)).growth == ["b/i.ts:2"]


def test_a_recursive_pnpm_run(repo):
    pnpm = real("pnpm")
    repo.env["PATH"] += os.pathsep + os.path.dirname(real("tsc"))
    repo.write(WORKSPACE)
    subprocess.run([pnpm, "install", "--offline"], cwd=repo.root, env=repo.env, check=True, capture_output=True)
    repo.adopt(None)
    repo.write(CHANGED_SIGNATURE)
    before = contents(repo.root / "packages")
    assert run(repo, pnpm, "-r", "--no-bail", "--parallel", "types").growth == ["packages/b/src/index.ts:2"]
    assert contents(repo.root / "packages") == before
    for options in (["-r"], ["-r", "--no-bail"]):
        result = run(repo, pnpm, *options, "types")
        assert (result.status, "--no-bail and --parallel" in result.err) == (2, True)
