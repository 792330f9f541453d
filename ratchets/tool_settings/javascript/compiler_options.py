"""What the TypeScript compiler's options check."""

from __future__ import annotations

import json
from collections.abc import Iterator

from ratchets.imports.ecmascript.tsconfig import Tsconfig
from ratchets.tool_settings.javascript.releases import Release
from ratchets.tool_settings.model import Place, Setting, flag

STRICT = (
    "alwaysStrict",
    "noImplicitAny",
    "noImplicitThis",
    "strictBindCallApply",
    "strictBuiltinIteratorReturn",
    "strictFunctionTypes",
    "strictNullChecks",
    "strictPropertyInitialization",
    "useUnknownInCatchVariables",
)
"""What `strict` turns on."""
_STRICT_FROM = {"useUnknownInCatchVariables": Release(4, 4), "strictBuiltinIteratorReturn": Release(5, 6)}
_STRICT_BY_DEFAULT_FROM = Release(6)
CHECKS = (
    "erasableSyntaxOnly",
    "exactOptionalPropertyTypes",
    "noFallthroughCasesInSwitch",
    "noImplicitOverride",
    "noImplicitReturns",
    "noPropertyAccessFromIndexSignature",
    "noUncheckedIndexedAccess",
    "noUncheckedSideEffectImports",
    "noUnusedLocals",
    "noUnusedParameters",
)
"""These check when they are true."""
PERMISSIONS = {"allowUnreachableCode": "unreachable code", "allowUnusedLabels": "unused labels"}
"""These check only when they are false."""
WAIVERS = {
    "forceConsistentCasingInFileNames": ("the case of file names", False),
    "noCheck": ("types", True),
    "noStrictGenericChecks": ("generic signatures", True),
    "skipLibCheck": ("declaration files", True),
    "suppressExcessPropertyErrors": ("excess properties", True),
    "suppressImplicitAnyIndexErrors": ("index signatures", True),
}
"""What is checked by default, and the value that stops it."""


def place_of_option(config: Tsconfig, name: str) -> Place | None:
    option = config.options.get(name)
    if option is None:
        return None
    return Place(option.path, f"{name}: {json.dumps(option.value)}", ("compilerOptions", name))


def checks(config: Tsconfig, release: Release | None) -> Iterator[Setting]:
    """`release` is the compiler's, if that is known."""
    is_new = release is not None and release >= _STRICT_BY_DEFAULT_FROM
    for name in STRICT:
        yield _strict(config, name, release, is_new)
    for name in CHECKS:
        yield _setting(config, name, name, on_when=True, default=is_new and name == "noUncheckedSideEffectImports")
    for name, subject in PERMISSIONS.items():
        yield _setting(config, subject, name, on_when=False, default=False)
    for name, (subject, waiving) in WAIVERS.items():
        yield flag(subject, _value(config, name) is not waiving, place_of_option(config, name))


def _strict(config: Tsconfig, name: str, release: Release | None, is_new: bool) -> Setting:
    if _value(config, name) is not None:
        return _setting(config, name, name, on_when=True, default=is_new)
    if is_new and name == "alwaysStrict":
        return flag(name, True, None)
    exists = release is None or release >= _STRICT_FROM.get(name, release)
    return _setting(config, name, "strict", on_when=True, default=is_new)._replace(certain=exists)


def _value(config: Tsconfig, name: str) -> object:
    return config.options[name].value if name in config.options else None


def _setting(config: Tsconfig, name: str, deciding: str, on_when: bool, default: bool) -> Setting:
    value = _value(config, deciding)
    if value is None:
        return flag(name, default, None)
    return flag(name, value is on_when, place_of_option(config, deciding))
