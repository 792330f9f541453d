"""Which packages a workspace's globs take in. The expected members are those of npm 11 and pnpm 10."""

import json

import pytest

from tests.imports.support import package, sites

FOLDERS = {
    "app": "packages/app",
    "db": "packages/db",
    "a1": "packages/a1",
    "hidden": "packages/.hidden",
    "deep": "packages/db/test",
    "web": "apps/web",
}


def members(repo, manifest):
    files = {f"{folder}/package.json": package(name) for name, folder in FOLDERS.items()}
    files["a.js"] = "".join(f'import "{name}";\n' for name in FOLDERS)
    outside = {site.rpartition(" ")[2] for site in sites(repo, files | manifest, forbid=["*"])}
    return " ".join(name for name in FOLDERS if name not in outside)


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        (["packages/*"], "app db a1"),
        (["./packages/**/"], "app db a1 deep"),
        (["{packages,apps}/{app,web}"], "app web"),
        (["{packages/{app,a{1..3}},apps/*}"], "app a1 web"),
        (["packages/@(app|db)"], "app db"),
        (["packages/+(a|p)"], "app"),
        (["packages/a[0-9]", "packages/?b"], "db a1"),
        (["packages/.*"], "hidden"),
        (["packages/**", "!**/test/**"], "app db a1"),
        (["packages/**", "!packages/db/**"], "app a1"),
        (["packages/**", "!packages/db"], "app a1 deep"),
        (["!packages/db", "packages/*"], "app a1"),
    ],
)
@pytest.mark.parametrize("tool", ["npm", "pnpm"])
def test_both_tools(repo, globs, expected, tool):
    manifests = {
        "npm": {"package.json": package("root", workspaces=globs)},
        "pnpm": {"pnpm-workspace.yaml": json.dumps({"packages": globs})},
    }
    assert members(repo, manifests[tool]) == expected


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        (["packages\\*"], "app db a1"),
        (["/packages/!(db)"], "app a1"),
        (["!!apps/*"], "web"),
        ({"packages": ["apps/*"]}, "web"),
        (["packages/*", "!packages/d*", "packages/db"], "app db a1"),
        (["packages/*", "!packages/d*/", "packages/db"], "app a1"),
        (["packages/**", "!packages/*"], ""),
        (["packages/.*", "apps/*", "!packages/*"], "web"),
    ],
)
def test_npm(repo, globs, expected):
    assert members(repo, {"package.json": package("root", workspaces=globs)}) == expected


def test_for_pnpm_an_exclusion_is_final(repo):
    workspace = "packages:\r\n  - packages/*\r\n  - '!packages/d*'\r\n  - packages/db\r\n"
    assert members(repo, {"pnpm-workspace.yaml": "\ufeff" + workspace}) == "app a1"
