"""Settings behind symlinks."""

import pytest

from tests.tool_settings.support import CODE, RULE

STRICT, LAX = '[lint]\nselect = ["F", "B"]\n', '[lint]\nselect = ["F", "B"]\nignore = ["F821"]\n'
TYPED, UNTYPED = '{"compilerOptions": {"strict": true}}', '{"compilerOptions": {"strict": false}}'
PACKAGES = {f"{name}/index.ts": "export {};\n" for name in "abc"}


def link(repo, links):
    for path, target in links.items():
        location = repo.root / path
        location.parent.mkdir(parents=True, exist_ok=True)
        location.unlink(missing_ok=True)
        location.symlink_to(target)


def start(repo, files, links):
    link(repo, links)
    repo.adopt(None, {"ratchet.toml": RULE, **CODE, **files})


def places(repo):
    """The same in the work tree, in the index and once it is committed."""
    results = [repo.check()]
    repo.git("add", "--all")
    results.append(repo.check("--staged"))
    repo.commit()
    results.append(repo.check())
    first, *others = (
        [f"{'' if each['code'] == 'growth' else '?'}{each['path']}:{each['line']}" for each in result.findings()]
        for result in results
    )
    assert others == [first, first]
    return sorted(first)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("etc/same", []),
        ("etc/lax", ["ruff.toml:3"]),
        ("../outside.toml", ["?ruff.toml:1", "ruff.toml:1"]),
        (".git/strict.toml", ["?ruff.toml:1", "ruff.toml:1"]),
        ("ruff.toml", ["?ruff.toml:1", "ruff.toml:1"]),
    ],
)
def test_a_file_gives_way_to_a_link(repo, target, expected):
    start(repo, {"ruff.toml": STRICT, "etc/same": STRICT, "etc/lax": LAX}, {})
    repo.write({"../outside.toml": STRICT, ".git/strict.toml": STRICT})
    link(repo, {"ruff.toml": target})
    assert places(repo) == expected


def test_a_new_link_takes_precedence(repo):
    start(repo, {"ruff.toml": STRICT, "etc/lax": LAX}, {})
    link(repo, {".ruff.toml": "etc/lax"})
    assert places(repo) == [".ruff.toml:3"]


def test_a_link_in_the_middle_is_turned(repo):
    start(repo, {"etc/strict": STRICT, "etc/lax": LAX}, {"ruff.toml": "etc/now", "etc/now": "strict"})
    link(repo, {"etc/now": "lax"})
    assert places(repo) == ["ruff.toml:3"]


def test_a_link_is_deleted(repo):
    start(repo, {"etc/strict": STRICT}, {"ruff.toml": "etc/strict"})
    repo.write({"ruff.toml": None})
    assert places(repo) == ["ruff.toml:1"]


def test_an_edit_behind_many_links_is_one_finding(repo):
    start(repo, PACKAGES | {"etc/types": TYPED}, {f"{name}/tsconfig.json": "../etc/types" for name in "abc"})
    repo.write({"etc/types": UNTYPED})
    assert places(repo) == ["etc/types:1"]


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_link_to_a_folder(repo, is_turned):
    files = {"tsconfig.json": '{"extends": "./now/base.json"}', "one/base.json": TYPED, "two/base.json": UNTYPED}
    start(repo, PACKAGES | files, {"now": "one"})
    if is_turned:
        link(repo, {"now": "two"})
    else:
        repo.write({"one/base.json": UNTYPED})
    assert places(repo) == ["now/base.json:1" if is_turned else "one/base.json:1"]


def test_a_linked_script_imports_from_its_real_folder(repo):
    files = {f"{name}/eslint.config.js": 'export { default } from "./root.js";' for name in "abc"}
    files["etc/shared.js"] = 'import rules from "./rules.js"; export default [{ rules }];'
    files["etc/rules.js"] = 'export default { "no-eval": "error" };'
    start(repo, PACKAGES | files, {f"{name}/root.js": "../etc/shared.js" for name in "abc"})
    repo.write({"etc/rules.js": 'export default {\n"no-eval": "off" };'})
    assert places(repo) == ["etc/rules.js:2"]


def test_one_change_in_many_packages_is_one_notice(repo):
    start(repo, PACKAGES | {f"{name}/eslint.config.js": "export default [];" for name in "abc"}, {})
    repo.write({f"{name}/eslint.config.js": "export default [{ ignores: [process.env.SKIP] }];" for name in "abc"})
    (notice,) = repo.check().findings()
    assert notice["path"] == "a/eslint.config.js"
    assert "(likewise in b/eslint.config.js and 1 more)" in notice["message"]
