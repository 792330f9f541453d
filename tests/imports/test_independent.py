"""The setting `independent`."""

import random

import pytest

from tests.imports.support import messages, package, rule, sites

FEATURES = ["app.f.*"]
PYTHON = dict.fromkeys(
    [f"app/{name}.py" for name in ("__init__", "lib", "f/__init__", "f/cart/__init__", "f/cart/tax", "f/mail", "f/m")],
    "",
)
SCRIPTS = dict.fromkeys([f"src/{name}.ts" for name in ("lib", "f/index", "f/cart/tax", "f/mail/index", "f/map")], "")


def lines(found):
    return [site.removesuffix(" independent") for site in found]


def test_a_python_part_imports_itself_and_no_other(repo):
    view = (
        "import app.f.cart.tax\nfrom . import tax\nimport app.lib\nimport app.f\nimport mail\n"
        "import app.f.mail\nfrom .. import mail, m\nfrom app.f.mail import send\n"
    )
    free = {"app/lib.py": "import app.f.mail\n", "app/f/__init__.py": "from . import cart, mail\n"}
    files = PYTHON | free | {"app/f/cart/view.py": view, "app/f/m.py": "import app.f.mail\n"}
    expected = [*(f"app/f/cart/view.py:{line}" for line in (6, 7, 7, 8)), "app/f/m.py:1"]
    for entries in (FEATURES, ["app/f/*"], ["app.f.cart", "app.f.mail", "app.f.m"], ["app.*.*"]):
        assert lines(sites(repo, files, independent=entries)) == expected, entries


@pytest.mark.parametrize("entry", ["src/f/*", "/src/f/*", "./src/f/*", "**/f/*", "@/f/*"])
def test_a_script_part_imports_itself_and_no_other(repo, entry):
    files = SCRIPTS | {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "src/f/index.ts": 'export * from "./mail";\n',
        "src/f/map.test.ts": 'import "./map";\n',
        "src/f/cart/view.ts": 'import "./tax";\nimport "../../lib";\nimport "..";\n'
        'import "../mail";\nimport "@/f/map";\n',
    }
    assert lines(sites(repo, files, independent=[entry])) == ["src/f/cart/view.ts:4", "src/f/cart/view.ts:5"]


def test_a_compiled_module_belongs_to_its_part(repo):
    files = PYTHON | {"app/f/cart/fast.pyx": "", "app/f/m.py": "import app.f.cart.fast\n"}
    files["app/f/cart/view.py"] = "from . import fast\n"
    assert lines(sites(repo, files, independent=FEATURES)) == ["app/f/m.py:1"]


def test_a_slash_at_the_end_takes_only_folders(repo):
    files = SCRIPTS | {"src/f/cart/view.ts": 'import "../map";\nimport "../mail";\n'}
    assert lines(sites(repo, files, independent=["src/f/*/"])) == ["src/f/cart/view.ts:2"]


def test_the_packages_of_a_workspace(repo):
    files = {"package.json": package("root", workspaces=["p/*"]), "p/b/index.ts": "", "p/a/x.ts": ""}
    files |= {f"p/{name}/package.json": package(f"@acme/{name}") for name in "ab"}
    files["p/a/index.ts"] = 'import "./x";\nimport "@acme/outside";\nimport "@acme/b";\nimport "../b";\n'
    for entry in ("@acme/*", "p/*"):
        assert lines(sites(repo, files, independent=[entry])) == ["p/a/index.ts:3", "p/a/index.ts:4"]


def test_an_entry_takes_files_back_and_an_inner_part_is_its_own(repo):
    files = PYTHON | {"app/f/cart/view.py": "import app.f.m\nimport app.f.mail\nimport app.f.cart.tax\n"}
    assert lines(sites(repo, files, independent=[*FEATURES, "!app.f.m"])) == ["app/f/cart/view.py:2"]
    assert len(sites(repo, files, independent=[*FEATURES, "app.f.cart.*"])) == 3


def test_chains_and_free_forms(repo):
    files = PYTHON | {
        "app/f/__init__.py": "from . import cart, mail\n",
        "app/f/cart/view.py": "import app.lib\nimport app.own\ndef f():\n    import app.f.m\n",
        "app/own.py": "import app.f.cart.tax\n",
        "app/lib.py": "import app.f.mail\n",
        "app/f/mail.py": "import app.f.m\n",
    }
    found = sites(repo, files, independent=FEATURES, transitive=True, allow=["lazy"])
    assert lines(found) == ["app/f/cart/view.py:1", "app/f/mail.py:1"]


def test_a_file_that_no_part_reaches_need_not_resolve(repo):
    repo.adopt(rule(independent=FEATURES, transitive=True), PYTHON)
    repo.write({"app/lib.py": "import app.missing\n"})
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    repo.write({"app/f/m.py": "import app.lib\n"})
    assert repo.check().status == repo.check_all().status == 2


def test_a_new_feature_needs_no_new_line_and_a_chain_is_printed(repo):
    repo.adopt(rule(independent=FEATURES, transitive=True), PYTHON | {"app/f/cart/view.py": "import app.lib\n"})
    repo.write({"app/f/new.py": "", "app/lib.py": "import app.f.new\n"})
    result = repo.check()
    assert result.growth == ["app/f/cart/view.py:1"]
    assert "(app.f.cart to app.f.new): app/f/cart/view.py -> app/lib.py -> app/f/new.py" in messages(result)


def test_a_new_module_can_turn_an_untouched_import_into_a_site(repo):
    repo.adopt(rule(independent=FEATURES), PYTHON | {"app/f/cart/view.py": "from app.f import new\n"})
    repo.write({"app/f/new.py": ""})
    assert repo.check().growth == ["app/f/cart/view.py:1"]


def test_renaming_a_part_is_not_growth(repo):
    repo.adopt(rule(independent=FEATURES), PYTHON | {"app/f/cart/view.py": "import app.f.mail\n"})
    repo.write({"app/f/mail.py": None, "app/f/post.py": "", "app/f/cart/view.py": "import app.f.post\n"})
    assert repo.check().status == 0


@pytest.mark.parametrize(
    ("old", "new", "is_looser"),
    [
        (["app.f.cart", "app.f.mail"], FEATURES, False),
        (FEATURES, [*FEATURES, "app.lib"], False),
        ([*FEATURES, "!app.f.m"], FEATURES, False),
        (FEATURES, ["app.*"], True),
        (FEATURES, ["app.f", "app.lib"], True),
        (FEATURES, ["app.f.cart", "app.f.mail", "app.f.m"], True),
        (FEATURES, [*FEATURES, "!app.f.m"], True),
        (["app/f/*"], ["app/f/*/"], True),
        (FEATURES, [], True),
    ],
)
def test_which_way_is_stricter(repo, old, new, is_looser):
    repo.adopt(rule(independent=old, cycles=True), PYTHON)
    repo.write({"ratchet.toml": rule(independent=new, cycles=True)})
    assert repo.check().verdict == ((1, "policy-loosened error") if is_looser else (0,))


def test_an_entry_that_matches_nothing_is_a_warning(repo):
    repo.adopt(rule(independent=[*FEATURES, "app.featurs.*", "(app.plugins.*)", "app.lib.*"]), PYTHON)
    result = repo.check_all()
    assert result.verdict == (0, "unmeasured warning")
    assert [line.split("`")[3] for line in messages(result, "unmeasured").split("\n")] == ["app.featurs.*", "app.lib.*"]


def test_moving_every_part_away_is_a_warning(repo):
    repo.adopt(rule(independent=["src/f/*"]), {"src/f/a/x.ts": "x;\n", "src/f/b/y.ts": "y;\n"})
    repo.git("mv", "src/f", "src/g")
    assert repo.check().verdict == (0, "unmeasured warning")


@pytest.mark.parametrize("entries", [["app.f"], ["*"], ["app.f.**"], ["src/f/**"], ["!app.f.m", "app.f.*"]])
def test_entries_that_make_no_parts_are_refused(repo, entries):
    repo.adopt(None, PYTHON)
    repo.write({"ratchet.toml": rule(independent=entries)})
    refused = repo.run("check", "--all")
    assert refused.status == 2 and "rules.imports.independent" in refused.err


@pytest.mark.parametrize("seed", range(12))
def test_the_parts_that_depend_on_each_other_are_those_of_import_linter(repo, seed):
    pytest.importorskip("importlinter")
    from tools.oracles.independence import by_import_linter, by_ratchet

    chance = random.Random(seed)
    packages = ["app", "app.lib", "app.f", "app.f.a", "app.f.ab", "app.f.b", "app.f.b.deep"]
    modules = [*packages, "app.f.c", "app.x", "app.lib.y", "app.f.a.p", "app.f.ab.q", "app.f.b.deep.r"]
    for module in modules:
        path = module.replace(".", "/") + ("/__init__.py" if module in packages else ".py")
        repo.write({path: "".join(f"import {other}\n" for other in chance.sample(modules, chance.randint(0, 2)))})
    repo.git("init", "--quiet")
    assert by_ratchet(repo.root, FEATURES) == by_import_linter(repo.root, FEATURES)
