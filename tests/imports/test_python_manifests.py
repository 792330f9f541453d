"""What Python's manifests declare. Each case is also put to the tool that reads such files."""

import re
import subprocess
import sys

import pytest

from tests.imports.support import messages, rule, sites, unmeasured

KIND = {"kind": "dependencies"}
NAMES = ("aa", "bb", "cc", "dd")
CODE = {"app/__init__.py": "".join(f"import {name}\n" for name in NAMES)}
PROJECT = '[project]\nname = "app"\nversion = "1"\n'
DYNAMIC = PROJECT + 'dynamic = ["dependencies"]\n'
EXTRAS = '[project.optional-dependencies]\nx = ["dd"]\n'
POETRY = """
[tool.poetry.dependencies]
python = "^3.11"
bb = "*"
cc = { version = "*", optional = true }
"""
POETRY_EXTRAS = '[tool.poetry.extras]\ny = ["cc"]\n'
POETRY_1 = '[tool.poetry]\nname = "app"\nversion = "1"\ndescription = ""\nauthors = []\n'
CFG = "[metadata]\nname = app\nversion = 1\n[options]\npackages = app\n"


def script(arguments, before=""):
    return f"import sys\nfrom setuptools import setup\n{before}\nsetup(packages=['app'], {arguments})\n"


def declared(repo, files):
    undeclared = {site.rpartition(" ")[2] for site in sites(repo, CODE | files, include=["app/"], **KIND)}
    return " ".join(name for name in NAMES if name not in undeclared)


def in_metadata(repo, backend):
    """What the wheel would require, extras included."""
    pytest.importorskip(backend.partition(".")[0])
    build = f"import {backend} as backend; backend.prepare_metadata_for_build_wheel(r'{repo.root.parent}')"
    done = subprocess.run([sys.executable, "-c", build], cwd=repo.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    (metadata,) = repo.root.parent.glob("*.dist-info/METADATA")
    return " ".join(sorted(set(re.findall(r"(?m)^Requires-Dist: (\w+)", metadata.read_text(encoding="utf-8")))))


@pytest.mark.parametrize(
    ("pyproject", "expected"),
    [
        (PROJECT + 'dependencies = ["aa"]\n' + POETRY + POETRY_EXTRAS, "aa"),
        (PROJECT + "dependencies = []\n" + POETRY, "bb"),
        (PROJECT + POETRY + POETRY_EXTRAS, "bb cc"),
        (PROJECT + EXTRAS + POETRY, "dd"),
        (DYNAMIC + POETRY, "bb"),
        (DYNAMIC + EXTRAS + POETRY + POETRY_EXTRAS, "bb dd"),
        (PROJECT + 'dependencies = ["aa"]\ndynamic = ["optional-dependencies"]\n' + POETRY + POETRY_EXTRAS, "aa"),
        (POETRY_1 + POETRY + POETRY_EXTRAS, "bb cc"),
        (POETRY_1 + POETRY, "bb"),
    ],
    ids=range(9),
)
def test_poetry(repo, pyproject, expected):
    assert declared(repo, {"pyproject.toml": pyproject}) == expected
    assert in_metadata(repo, "poetry.core.masonry.api") == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"setup.cfg": CFG + "install_requires = aa; bb>=1\n"}, "aa bb"),
        ({"setup.cfg": CFG + "install_requires =\n  aa; os_name != 'bb'\n  # cc\n  dd  # why\n"}, "aa dd"),
        ({"setup.cfg": CFG + "install_requires = file: a.txt, b/c.txt\n", "a.txt": "aa\n", "b/c.txt": "cc"}, "aa cc"),
        ({"setup.cfg": CFG + "[options.extras_require]\nx = file: a.txt\ny = bb; cc\n", "a.txt": "aa\n"}, "aa bb cc"),
        ({"setup.cfg": CFG + "install_requires = aa\n", "pyproject.toml": DYNAMIC}, "aa"),
        ({"setup.py": script("name='app', install_requires=['aa'], extras_require={'cc': ['bb']}")}, "aa bb"),
        ({"pyproject.toml": DYNAMIC, "setup.py": script("install_requires=['aa>=1', 'bb[x]']")}, "aa bb"),
        ({"pyproject.toml": DYNAMIC, "setup.py": script("tests_require=['aa']")}, ""),
        ({"pyproject.toml": DYNAMIC, "setup.py": script("**options", "options = {'install_requires': 'aa'}")}, "aa"),
        ({"pyproject.toml": PROJECT, "setup.py": script("install_requires=['aa']")}, ""),
        (
            {
                "pyproject.toml": DYNAMIC,
                "setup.py": script("install_requires=A + ['bb']", "A, B = [], ['dd']\nA = ['aa']\nA.append('cc')"),
            },
            "aa bb cc",
        ),
        (
            {
                "pyproject.toml": DYNAMIC,
                "setup.py": script("install_requires=open('deps.txt').readlines()"),
                "deps.txt": "aa\n",
            },
            "aa",
        ),
        ({"pyproject.toml": PROJECT + '[build-system]\nrequires = []\nbuild-backend = "setuptools"\n' + POETRY}, ""),
    ],
    ids=range(13),
)
def test_setuptools(repo, files, expected):
    assert declared(repo, {"setup.py": script(""), **files}) == expected
    assert in_metadata(repo, "setuptools.build_meta") == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('-r "b b.txt"\n', "bb"),
        ("aa\n   -r b.txt  # more\n", "aa bb"),
        ("-rb.txt\n", "bb"),
        ("--pre --requirement=b.txt\n", "bb"),
        ("-r \\\n  b.txt\n", "bb"),
        ("-r sub/c.txt\n", "bb cc"),
        ("aa\n-c b.txt\n", "aa"),
        ("--constraint sub/c.txt\n", "bb"),
        ("aa==1 \\\n    --hash=sha256:00\n# bb \\\ncc\n", "aa cc"),
        ("aa  # as in #egg=bb\n--no-binary cc\n", "aa"),
        ("aa @ https://example.com/bb-1.zip\n-e git+https://example.com/x.git#egg=cc\n", "aa cc"),
        ("https://example.com/aa-1.0-py3-none-any.whl\n", "aa"),
        ("types-aa\nbb-stubs\n", ""),
        *(("\ufeffaa\r\n\r\nBB\r\n".encode(name), "aa bb") for name in ("utf-8", "utf-16-le", "utf-16-be")),
    ],
    ids=range(16),
)
def test_pip(repo, content, expected):
    others = {"b.txt": "bb\n", "b b.txt": "bb\n", "sub/c.txt": "cc\n-r ../b.txt\n"}
    assert declared(repo, {"requirements.txt": content, **others}) == expected
    pytest.importorskip("pip")
    program = """if True:
        from pip._internal.req.constructors import install_req_from_parsed_requirement as built
        from pip._internal.req.req_file import parse_requirements
        print(*(built(line).name for line in parse_requirements("requirements.txt", None) if not line.constraint))
    """
    installed = subprocess.check_output([sys.executable, "-c", program], cwd=repo.root, text=True).lower().split()
    assert " ".join(name for name in NAMES if name in installed) == expected


def test_requirements_in_utf_32(repo):
    """pip is not asked, since its older releases take this mark for UTF-16's."""
    assert declared(repo, {"requirements.txt": "\ufeffaa\r\nBB\r\n".encode("utf-32-le")}) == "aa bb"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"requirements/base.txt": "aa\n", "requirements/constraints.txt": "bb\n"}, "aa"),
        ({"requirements.txt": "aa\n", "requirements-constraints.txt": "bb\n"}, "aa"),
        ({"requirements/base.txt": "aa\n-c pins.txt\n", "requirements/pins.txt": "bb\n"}, "aa"),
        ({"requirements.txt": "aa\n", "requirements-dev.in": "-c requirements.txt\nbb\n"}, "aa"),
        ({"requirements.txt": "aa\n-c https://example.com/pins.txt\n"}, "aa"),
    ],
)
def test_a_file_of_constraints_declares_nothing(repo, files, expected):
    assert declared(repo, files) == expected


def test_a_project_may_be_required_by_its_place(repo):
    files = {
        "requirements.txt": "-e ./libs/one[x]\nlibs/two\ngit+https://example.com/acme/cc.git@v1\n",
        "libs/one/pyproject.toml": '[project]\nname = "aa"\n',
        "libs/two/setup.py": script("name='bb'"),
    }
    assert declared(repo, files) == "aa bb cc"


def test_stubs_declare_only_types(repo):
    files = {
        "pyproject.toml": PROJECT + '[dependency-groups]\ndev = ["types-PyYAML", "pandas-stubs"]\n',
        "a.py": "if TYPE_CHECKING:\n    import yaml, pandas\n",
        "tests/a.py": "import yaml\n",
    }
    assert sites(repo, files, **KIND) == ["tests/a.py:1 yaml"]


def test_a_sibling_that_a_script_requires_stays_first_party(repo):
    files = {
        "one/setup.py": script("name='one', install_requires=['two']"),
        "one/one/a.py": "import two\n",
        "two/setup.py": script("name='two'"),
        "two/two/__init__.py": "import torch\n",
    }
    assert sites(repo, files, forbid=["torch"], transitive=True, include=["one/"]) == ["one/one/a.py:1 torch"]


@pytest.mark.parametrize("others", [{}, {"setup.py": script("install_requires=worked_out()")}, {"setup.py": "print 1"}])
def test_unknown_dependencies_matter_only_to_an_import_that_needs_them(repo, others):
    config = rule(include=["app/"], **KIND) + rule(forbid=["torch"], include=["app/"])
    repo.adopt(config, {"pyproject.toml": DYNAMIC, "app/a.py": "import os\n", **others})
    repo.write({"app/a.py": "import os\nimport aa\n"})
    result = repo.check()
    assert unmeasured(result) == ["app/a.py:2"]
    assert "the dependencies of pyproject.toml are dynamic" in messages(result, "unmeasured")


@pytest.mark.parametrize(
    "manifest", [{"setup.cfg": CFG + "install_requires = file: needs.txt\n"}, {"requirements.txt": "-r needs.txt\n"}]
)
def test_dropping_a_line_of_an_included_file_is_growth(repo, manifest):
    repo.adopt(rule(**KIND), {"a.py": "import aa\n", "needs.txt": "aa\n", **manifest}).write({"needs.txt": "bb\n"})
    assert repo.check().growth == ["a.py:1"]
