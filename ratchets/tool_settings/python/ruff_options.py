"""What ruff's options mean, apart from those that choose rules and files."""

from ratchets.tool_settings.python.meanings import Allows, AtMost, Demands, Lax, Meaning, Ranked, Strict
from ratchets.tool_settings.python.options import listed

EXCLUDED = listed("""
    .bzr .direnv .eggs .git .git-rewrite .hg .ipynb_checkpoints .mypy_cache .nox .pants.d .pyenv .pytest_cache .pytype
    .ruff_cache .svn .tox .venv .vscode __pypackages__ _build buck-out dist node_modules site-packages venv
""")
SILENT = """
    select ignore extend-select extend-ignore per-file-ignores extend-per-file-ignores extend preview
    explicit-preview-rules exclude extend-exclude lint.exclude include extend-include force-exclude respect-gitignore
    line-length indent-width tab-size cache-dir output-* fix *fixable *-fixes show-source required-version src
    *target-version namespace-packages typing-* future-annotations logger-objects task-tags ignore-init-module-imports
    format format.* analyze.* isort.* pydocstyle.convention pydocstyle.property-decorators flake8-quotes.*
    flake8-copyright.* flake8-gettext.* flake8-import-conventions.*aliases flake8-pytest-style.*-parentheses
    flake8-pytest-style.parametrize-* flake8-type-checking.* pep8-naming.*-decorators pyflakes.extend-generics
    pyupgrade.* ruff.parenthesize-tuple-in-subscript
"""
_NAMING = "N801 N802 N803 N804 N805 N806 N807 N811 N812 N813 N814 N815 N816 N817 N818 N999"
_ANNOTATIONS = "ANN001 ANN002 ANN003 ANN201 ANN202 ANN204 ANN205 ANN206"
_BUILTINS = "A001 A002 A003 A004 A006"
_TEST_NAMES = """setUp tearDown setUpClass tearDownClass setUpModule tearDownModule asyncSetUp asyncTearDown
    setUpTestData failureException longMessage maxDiff"""
_TUPLE_NAMES = "_make _asdict _replace _fields _field_defaults _name_ _value_"

MEANINGS: dict[str, Meaning] = {
    "fix-only": Lax(),
    "builtins": Allows().under("F821"),
    "external": Allows().under("RUF100 RUF102"),
    "allowed-confusables": Allows().under("RUF001 RUF002 RUF003"),
    "dummy-variable-rgx": Meaning().under("F401 F811 F841 B007 ARG001"),
    "mccabe.max-complexity": AtMost(10).under("C901"),
    "pycodestyle.max-line-length": AtMost(88).under("E501"),
    "pycodestyle.max-doc-length": AtMost().under("W505"),
    "pycodestyle.ignore-overlong-task-comments": Lax().under("E501 W505"),
    "pydocstyle.ignore-decorators": Allows().under("D102 D103"),
    "pydocstyle.ignore-var-parameters": Lax().under("D417"),
    "pydoclint.ignore-one-line-docstrings": Lax().under("DOC201 DOC402 DOC501"),
    "pyflakes.allowed-unused-imports": Allows().under("F401"),
    "pep8-naming.ignore-names": Allows(_TEST_NAMES, "ignore-names").under(_NAMING),
    "pep8-naming.extend-ignore-names": Allows("", "ignore-names").under(_NAMING),
    "pylint.max-args": AtMost(5).under("PLR0913"),
    "pylint.max-positional-args": AtMost(5).under("PLR0917"),
    "pylint.max-bool-expr": AtMost(5).under("PLR0916"),
    "pylint.max-branches": AtMost(12).under("PLR0912"),
    "pylint.max-locals": AtMost(15).under("PLR0914"),
    "pylint.max-nested-blocks": AtMost(5).under("PLR1702"),
    "pylint.max-public-methods": AtMost(20).under("PLR0904"),
    "pylint.max-returns": AtMost(6).under("PLR0911"),
    "pylint.max-statements": AtMost(50).under("PLR0915"),
    "pylint.max-statements-in-try": AtMost(5).under("PLW0717"),
    "pylint.allow-magic-value-types": Allows("str bytes").under("PLR2004"),
    "pylint.allow-dunder-method-names": Allows().under("PLW3201"),
    "flake8-annotations.allow-star-arg-any": Lax().under("ANN401"),
    "flake8-annotations.ignore-fully-untyped": Lax().under(_ANNOTATIONS),
    "flake8-annotations.mypy-init-return": Lax().under("ANN204"),
    "flake8-annotations.suppress-dummy-args": Lax().under(_ANNOTATIONS),
    "flake8-annotations.suppress-none-returning": Lax().under(_ANNOTATIONS),
    "flake8-bandit.check-typed-exception": Strict().under("S110 S112"),
    "flake8-bandit.allowed-markup-calls": Allows().under("S704"),
    "flake8-boolean-trap.extend-allowed-calls": Allows().under("FBT003"),
    "flake8-bugbear.extend-immutable-calls": Allows().under("B006 B008 B039 RUF009"),
    "flake8-builtins.ignorelist": Allows().under(_BUILTINS),
    "flake8-builtins.allowed-modules": Allows().under("A005"),
    "flake8-builtins.strict-checking": Strict().under("A005"),
    "flake8-comprehensions.allow-dict-calls-with-keyword-arguments": Lax().under("C408"),
    "flake8-errmsg.max-string-length": AtMost(0).under("EM101"),
    "flake8-implicit-str-concat.allow-multiline": Lax(True).under("ISC002"),
    "flake8-import-conventions.banned-from": Demands().under("ICN003"),
    "flake8-self.ignore-names": Allows(_TUPLE_NAMES, "private names").under("SLF001"),
    "flake8-self.extend-ignore-names": Allows("", "private names").under("SLF001"),
    "flake8-tidy-imports.ban-relative-imports": Ranked("parents all", "parents").under("TID252"),
    "flake8-tidy-imports.banned-api": Demands("", "banned-api").under("TID251"),
    "flake8-tidy-imports.extend-banned-api": Demands("", "banned-api").under("TID251"),
    "flake8-tidy-imports.banned-module-level-imports": Demands().under("TID253"),
    "flake8-type-checking.strict": Strict().under("TC001 TC002 TC003"),
    "flake8-unused-arguments.ignore-variadic-names": Lax().under("ARG001 ARG002 ARG003 ARG004 ARG005"),
    "ruff.strictly-empty-init-modules": Strict().under("RUF067"),
}
