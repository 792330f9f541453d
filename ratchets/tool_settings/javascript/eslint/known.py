"""The presets whose rules are known: those of ESLint 9 and typescript-eslint 8."""

from ratchets.tool_settings.javascript.eslint.names import CORE, TYPESCRIPT, words


def _of_typescript(names: str) -> list[str]:
    return [f"{TYPESCRIPT}/{name}" for name in names.split()]


_CORE = words("""constructor-super for-direction getter-return no-async-promise-executor
    no-case-declarations no-class-assign
    no-compare-neg-zero no-cond-assign no-const-assign no-constant-binary-expression no-constant-condition
    no-control-regex no-debugger no-delete-var no-dupe-args no-dupe-class-members no-dupe-else-if no-dupe-keys
    no-duplicate-case no-empty no-empty-character-class no-empty-pattern no-empty-static-block no-ex-assign
    no-extra-boolean-cast no-fallthrough no-func-assign no-global-assign no-import-assign no-invalid-regexp
    no-irregular-whitespace no-loss-of-precision no-misleading-character-class no-new-native-nonconstructor
    no-nonoctal-decimal-escape no-obj-calls no-octal no-prototype-builtins no-redeclare no-regex-spaces no-self-assign
    no-setter-return no-shadow-restricted-names no-sparse-arrays no-this-before-super no-undef no-unexpected-multiline
    no-unreachable no-unsafe-finally no-unsafe-negation no-unsafe-optional-chaining no-unused-labels
    no-unused-private-class-members no-unused-vars no-useless-backreference no-useless-catch no-useless-escape no-with
    require-yield use-isnan valid-typeof""")

_RECOMMENDED = _of_typescript(
    """ban-ts-comment no-array-constructor no-duplicate-enum-values no-empty-object-type no-explicit-any
    no-extra-non-null-assertion no-misused-new no-namespace no-non-null-asserted-optional-chain no-require-imports
    no-this-alias no-unnecessary-type-constraint no-unsafe-declaration-merging no-unsafe-function-type
    no-unused-expressions no-unused-vars no-wrapper-object-types prefer-as-const prefer-namespace-keyword
    triple-slash-reference"""
)
_RECOMMENDED_TYPED = _of_typescript(
    """await-thenable no-array-delete no-base-to-string no-duplicate-type-constituents no-floating-promises
    no-for-in-array no-implied-eval no-misused-promises no-redundant-type-constituents no-unnecessary-type-assertion
    no-unsafe-argument no-unsafe-assignment no-unsafe-call no-unsafe-enum-comparison no-unsafe-member-access
    no-unsafe-return no-unsafe-unary-minus only-throw-error prefer-promise-reject-errors require-await
    restrict-plus-operands restrict-template-expressions unbound-method"""
)
_STRICT = _RECOMMENDED + _of_typescript(
    """no-dynamic-delete no-extraneous-class no-invalid-void-type no-non-null-asserted-nullish-coalescing
    no-non-null-assertion no-useless-constructor prefer-literal-enum-member unified-signatures"""
)
_STRICT_TYPED = _RECOMMENDED_TYPED + _of_typescript(
    """no-confusing-void-expression no-deprecated no-generated-empty-object-type no-meaningless-void-operator
    no-misused-spread no-mixed-enums no-unnecessary-boolean-literal-compare no-unnecessary-condition
    no-unnecessary-template-expression no-unnecessary-type-annotations no-unnecessary-type-arguments
    no-unnecessary-type-conversion no-unnecessary-type-parameters no-unsafe-class-instance-assignment
    no-unsafe-enum-assignment no-unsafe-never no-unused-destructure-type-properties no-useless-default-assignment
    prefer-reduce-type-parameter prefer-return-this-type related-getter-setter-pairs restrict-comparison-operands
    return-await use-unknown-in-catch-callback-variable"""
)
_STYLISTIC = _of_typescript(
    """adjacent-overload-signatures array-type ban-tslint-comment class-literal-property-style
    consistent-generic-constructors consistent-indexed-object-style consistent-type-assertions
    consistent-type-definitions no-confusing-non-null-assertion no-empty-function no-inferrable-types prefer-for-of
    prefer-function-type"""
)
_STYLISTIC_TYPED = _of_typescript(
    """dot-notation non-nullable-type-assertion-style prefer-find prefer-includes prefer-nullish-coalescing
    prefer-optional-chain prefer-regexp-exec prefer-string-starts-ends-with"""
)

ERRORS = {
    f"{CORE}/recommended": _CORE,
    f"{TYPESCRIPT}/eslint-recommended": [],
    f"{TYPESCRIPT}/recommended": _RECOMMENDED,
    f"{TYPESCRIPT}/recommended-requiring-type-checking": _RECOMMENDED_TYPED,
    f"{TYPESCRIPT}/recommended-type-checked": _RECOMMENDED + _RECOMMENDED_TYPED,
    f"{TYPESCRIPT}/recommended-type-checked-only": _RECOMMENDED_TYPED,
    f"{TYPESCRIPT}/strict": _STRICT,
    f"{TYPESCRIPT}/strict-type-checked": _STRICT + _STRICT_TYPED,
    f"{TYPESCRIPT}/strict-type-checked-only": _STRICT_TYPED,
    f"{TYPESCRIPT}/stylistic": _STYLISTIC,
    f"{TYPESCRIPT}/stylistic-type-checked": _STYLISTIC + _STYLISTIC_TYPED,
    f"{TYPESCRIPT}/stylistic-type-checked-only": _STYLISTIC_TYPED,
}
"""By preset, the rules that it makes errors. Each also turns off the rule of ESLint that one of its own replaces."""

TYPESCRIPT_RELEASE = 8
NEW_IN_RELEASE = words("no-unused-expressions") + _of_typescript(
    """no-array-delete no-empty-object-type no-require-imports no-unsafe-function-type no-unsafe-unary-minus
    no-wrapper-object-types only-throw-error prefer-namespace-keyword"""
)
"""The rules that became recommended with it."""

WITHOUT_TYPES = f"{TYPESCRIPT}/disable-type-checked"
NEED_TYPES = _STRICT_TYPED + _STYLISTIC_TYPED
"""The rules of those presets that `WITHOUT_TYPES` turns off."""

IN_TYPESCRIPT_ON = ("no-var", "prefer-const", "prefer-rest-params", "prefer-spread")
IN_TYPESCRIPT_OFF = words("""constructor-super getter-return no-class-assign no-const-assign no-dupe-args
    no-dupe-class-members no-dupe-keys no-func-assign no-import-assign no-new-native-nonconstructor no-new-symbol
    no-obj-calls no-redeclare no-setter-return no-this-before-super no-undef no-unreachable no-unsafe-negation
    no-with""")
"""What the presets of typescript-eslint do to ESLint's rules in TypeScript files, where the compiler checks these."""

IN_OTHER_RELEASES = {
    CORE: words("""no-extra-semi no-inner-declarations no-mixed-spaces-and-tabs no-unassigned-vars no-useless-assignment
        preserve-caught-error"""),
    TYPESCRIPT: _of_typescript("ban-types no-inferrable-types no-non-null-assertion"),
}
"""Rules that the recommended preset holds in an earlier or a later release."""
