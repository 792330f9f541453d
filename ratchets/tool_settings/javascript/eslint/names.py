"""One name for the spellings of a plugin, and for rules that stand in for each other."""

import re

CORE, TYPESCRIPT = "eslint", "@typescript-eslint"

_PLUGINS = {
    "@eslint/js": CORE,
    "typescript-eslint": TYPESCRIPT,
    "ts": TYPESCRIPT,
    "import-x": "import",
    "i": "import",
    "node": "n",
    "@vitest": "vitest",
    "@stylistic/js": "@stylistic",
    "@stylistic/ts": "@stylistic",
    "@eslint-community/eslint-comments": "eslint-comments",
}
"""Other names of plugins, and their forks."""


def words(text: str) -> list[str]:
    return text.split()


EXTENDED = frozenset(
    words("""class-methods-use-this consistent-return default-param-last dot-notation init-declarations max-params
    no-array-constructor no-dupe-class-members no-empty-function no-implied-eval no-invalid-this no-loop-func
    no-loss-of-precision no-magic-numbers no-redeclare no-restricted-imports no-shadow no-unused-expressions
    no-unused-private-class-members no-unused-vars no-use-before-define no-useless-constructor prefer-destructuring
    prefer-promise-reject-errors require-await""")
)
"""ESLint's rules that typescript-eslint replaces with one of the same name."""

_SUCCESSORS = {
    "deprecation/deprecation": f"{TYPESCRIPT}/no-deprecated",
    "jest/prefer-to-be-null": "jest/prefer-to-be",
    "jest/prefer-to-be-undefined": "jest/prefer-to-be",
    "no-new-object": "no-object-constructor",
    "no-new-symbol": "no-new-native-nonconstructor",
    "unused-imports/no-unused-vars": "no-unused-vars",
    f"{TYPESCRIPT}/no-empty-interface": f"{TYPESCRIPT}/no-empty-object-type",
    f"{TYPESCRIPT}/no-throw-literal": f"{TYPESCRIPT}/only-throw-error",
    f"{TYPESCRIPT}/no-var-requires": f"{TYPESCRIPT}/no-require-imports",
    f"{TYPESCRIPT}/sort-type-union-intersection-members": f"{TYPESCRIPT}/sort-type-constituents",
}


def plugin_named(written: str) -> str:
    """`react` for `eslint-plugin-react`, and `@next/next` for `@next/eslint-plugin-next`."""
    short = re.sub(r"eslint-plugin-|/eslint-plugin$", "", written)
    return _PLUGINS.get(short, short)


def plugin_of(rule: str) -> str:
    return rule.rpartition("/")[0] or CORE


def same_rule(written: str) -> str:
    prefix, _, name = written.rpartition("/")
    plugin = plugin_named(prefix)
    is_core = plugin in ("", "@stylistic") or (plugin == TYPESCRIPT and name in EXTENDED)
    rule = name if is_core else f"{plugin}/{name}"
    return _SUCCESSORS.get(rule, rule)
