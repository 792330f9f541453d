import json
import random

from tests.tool_settings.javascript.support import cases, edits, messages, places, pretty

FLAT, RC, SUPPRESSIONS = "eslint.config.mjs", ".eslintrc.json", "eslint-suppressions.json"
IMPORTS = 'import js from "@eslint/js"; import ts from "typescript-eslint"; import react from "eslint-plugin-react"; '
EVAL = '{ rules: { "no-eval": "error" } }'
BAN = '{ rules: { "no-restricted-imports": [2, "path"] } }'


def flat(items):
    """The items stand on line 2."""
    return f'{IMPORTS}import shared from "@acme/eslint-config"; export default [\n{items}\n];\n'


config = edits(FLAT, flat)
rules = edits(FLAT, lambda text: flat(f"{{ rules: {{ {text} }} }}"))
legacy = edits(RC, pretty)


def under(preset, before, after):
    return config(f"{preset}, {{ rules: {{ {before} }} }}", f"{preset}, {{ rules: {{ {after} }} }}")


def off_with(package, release, preset, rule):
    """The rule is turned off while the preset's package goes from release 1.2.0 to another."""
    before, after = under(preset, "", f'"{rule}": 0')
    old, new = ({"package.json": json.dumps({"devDependencies": {package: each}})} for each in ("^1.2.0", release))
    return before | old, after | new


def in_a_fixture(outer):
    return {FLAT: flat(outer), f"fixtures/{FLAT}": flat(EVAL), "fixtures/a.js": ""}, {f"fixtures/{FLAT}": flat("")}


def suppressed(**counts):
    return pretty({f"src/{name}.js": {"no-eval": {"count": count}} for name, count in counts.items()})


@cases(
    off=(rules('"no-eval": "error"', '"no-eval": "off"'), f"{FLAT}:2"),
    warning=(rules('"no-eval": 2', '"no-eval": ["warn"]'), f"{FLAT}:2"),
    dropped=(rules('"no-eval": 2', ""), f"{FLAT}:1"),
    respelled=(rules('"no-eval": "error", eqeqeq: 1', "'eqeqeq': ['warn'], 'no-eval': 2"),),
    never_on=(rules("", '"no-eval": "off"'),),
    new_rule_with_options=(rules("", '"max-params": [2, 40], "no-console": [1, { allow: ["log"] }]'),),
    limit=(rules('"max-params": [2, 4]', '"max-params": [2, { max: 5 }]'), f"{FLAT}:2"),
    limit_above_its_default=(rules("complexity: 2", "complexity: [2, 21]"), f"{FLAT}:2"),
    limit_back_to_its_default=(rules("complexity: [2, 5]", "complexity: 2"), f"{FLAT}:1"),
    no_limit=(rules('"max-lines": [2, 300]', '"max-lines": [2, Infinity]'), f"{FLAT}:2"),
    limit_of_a_plugin=(rules('"vue/max-props": [2, 3]', '"vue/max-props": [2, 30]'), f"{FLAT}:2"),
    global_declared=(
        config("js.configs.recommended", "js.configs.recommended, { languageOptions: { globals: { typo: true } } }"),
        f"?{FLAT}:2",
    ),
    global_without_the_rule=(config(EVAL, EVAL + ", { languageOptions: { globals: { typo: true } } }"),),
    limit_lowered=(rules('"max-params": [2, 4]', '"max-params": [2, { max: 3 }]'),),
    more_allowed=(rules('"no-console": 2', '"no-console": [2, { allow: ["log"] }]'), f"{FLAT}:2"),
    less_allowed=(rules('"no-console": [2, { allow: ["log", "warn"] }]', '"no-console": [2, { allow: ["warn"] }]'),),
    ban_lifted=(rules('"no-restricted-globals": [2, "a", "b"]', '"no-restricted-globals": [2, "b"]'), f"{FLAT}:1"),
    ban_explained=(
        rules('"no-restricted-globals": [2, "a"]', '"no-restricted-globals": [2, {name: "a", message: "x"}]'),
    ),
    other_option=(rules('eqeqeq: [2, "always"]', 'eqeqeq: [2, "smart"]'), f"?{FLAT}:2"),
    computed_level=(rules('"no-eval": 2', '"no-eval": process.env.CI ? 0 : 2'), f"?{FLAT}:2"),
    extension_rule=(rules('"no-shadow": 2', '"no-shadow": 0, "@typescript-eslint/no-shadow": 2'),),
    other_plugin=(rules('"jest/no-focused-tests": 2', '"vitest/no-focused-tests": 2'),),
    override=(config(EVAL, EVAL + ', { files: ["web/**"], rules: { "no-eval": 0 } }'), f"{FLAT}:2"),
    override_that_loses=(config(EVAL, '{ files: ["web/**"], rules: { "no-eval": 0 } }, ' + EVAL),),
    narrowed=(config(EVAL, '{ files: ["src/**"], rules: { "no-eval": 2 } }'), f"{FLAT}:1"),
    local_ignore=(config(EVAL, '{ ignores: ["web/*"], rules: { "no-eval": 2 } }'), f"{FLAT}:1"),
    ignored=(config(EVAL, EVAL + ', { ignores: ["web"] }'), f"{FLAT}:2"),
    ignored_by_helper=(config(EVAL, EVAL + ', globalIgnores(["**/*.@(ts|tsx)"])'), f"{FLAT}:2"),
    taken_back=(config(EVAL, EVAL + ', { ignores: ["web/*", "!web/page.{js,ts}"] }'),),
    build_output=(config(EVAL, EVAL + ', { ignores: ["dist/", "**/coverage", ".next/**", "**/*.min.js"] }'),),
    ignored_in_advance=(config(EVAL, EVAL + ', { ignores: ["src/new/"] }'), f"{FLAT}:2"),
    deleted=(({FLAT: flat(EVAL)}, {FLAT: None}), f"{FLAT}:1"),
    first=(({}, {FLAT: flat('{ ignores: ["web"] }')}),),
    nested=(({FLAT: flat(EVAL)}, {f"web/{FLAT}": "export default [];\n"}), f"web/{FLAT}:1"),
)
def test_flat(repo, before, after, expected):
    assert places(repo, before, after) == expected


@cases(
    dropped=(config("js.configs.recommended", ""), f"{FLAT}:1"),
    unknown_dropped=(config("shared, react.configs.flat.recommended", "shared"), f"{FLAT}:1"),
    added=(config("", "js.configs.recommended, react.configs.flat.recommended"),),
    stricter=(config("...ts.configs.recommended", "...ts.configs.strictTypeChecked"),),
    laxer=(config("...ts.configs.strict", "...ts.configs.recommended"), f"{FLAT}:1"),
    widened=(config("react.configs.recommended", "react.configs.all"),),
    narrowed=(config("react.configs.all", "react.configs.recommended"), f"{FLAT}:1"),
    swapped=(config("react.configs.recommended", "shared"), f"?{FLAT}:1", f"?{FLAT}:2"),
    its_rule_off=(under("js.configs.recommended", "", '"no-undef": 0'), f"{FLAT}:2"),
    not_its_rule_off=(under("js.configs.recommended", "", '"no-eval": 0'),),
    its_rule_repeated=(under("js.configs.recommended", '"no-undef": 2', ""),),
    not_its_rule_dropped=(under("js.configs.recommended", '"no-eval": 2', ""), f"{FLAT}:1"),
    any_is_a_warning=(under("ts.configs.recommended", "", '"@typescript-eslint/no-explicit-any": 1'), f"{FLAT}:2"),
    off_under_unknown=(under("shared", "", '"no-eval": 0'), f"{FLAT}:2"),
    warning_under_unknown=(under("shared", "", '"no-eval": 1'), f"?{FLAT}:2"),
    dropped_under_unknown=(under("shared", '"no-eval": 2', ""), f"?{FLAT}:1"),
    off_with_its_new_preset=(config("", 'react.configs.recommended, { rules: { "react/prop-types": 0 } }'),),
    off_with_a_minor_upgrade=(off_with("@acme/eslint-config", "^1.3.0", "shared", "no-eval"), f"?{FLAT}:2"),
    off_in_another_plugin=(
        edits(FLAT, lambda more: f'import c from "eslint-plugin-c/configs"; export default [c.recommended, {more}]')(
            "", '{ rules: { "n/no-sync": 0 } }'
        ),
    ),
    of_an_ignored_fixture=(in_a_fixture('{ ignores: ["fixtures"] }'),),
    of_a_fixture_without_code=(({FLAT: flat(EVAL)}, {f"fixtures/{FLAT}": flat("")}),),
    extends_the_folder_above=(
        (
            {RC: pretty({"rules": {"no-eval": 2}, "overrides": [{"files": "src/*.js", "rules": {"no-eval": 0}}]})},
            {f"web/{RC}": pretty({"extends": f"../{RC}"})},
        ),
    ),
    of_a_linted_fixture=(in_a_fixture(EVAL), f"fixtures/{FLAT}:1"),
    successor=(rules('"deprecation/deprecation": 2', '"@typescript-eslint/no-deprecated": 2'),),
    laxer_successor=(rules('"jest/prefer-to-be-null": 2', '"jest/prefer-to-be": 1'), f"{FLAT}:2"),
    off_with_a_patch=(off_with("@acme/eslint-config", "^1.2.1", "shared", "no-eval"), f"{FLAT}:2"),
    off_with_a_minor_upgrade_of_a_plugin=(
        off_with("eslint-plugin-react", "^1.3.0", "react.configs.recommended", "react/jsx-key"),
        f"{FLAT}:2",
    ),
    ban_replaced_for_computed_files=(
        config(BAN, BAN + ', { files: [shared.glob], rules: { "no-restricted-imports": [2, "fs"] } }'),
        f"?{FLAT}:1",
        f"?{FLAT}:2",
    ),
    components_perhaps_never_read=(
        ({FLAT: flat("shared"), "a.vue": ""}, {FLAT: flat(EVAL)}),
        f"?{FLAT}:1",
        f"{FLAT}:1",
    ),
    components_no_longer_read=(
        ({FLAT: flat('{ files: ["*.vue"], rules: { eqeqeq: 2 } }'), "a.vue": ""}, {FLAT: flat(EVAL)}),
        f"{FLAT}:1",
    ),
    off_with_an_upgrade=(
        (
            {FLAT: flat("shared"), "package.json": '{"devDependencies": {"@acme/eslint-config": "^1.2.0"}}'},
            {
                FLAT: flat('shared, { rules: { "no-eval": 0 } }'),
                "package.json": '{"devDependencies": {"@acme/eslint-config": "^2.0.0"}}',
            },
        ),
        f"?{FLAT}:2",
    ),
)
def test_presets(repo, before, after, expected):
    assert places(repo, before, after) == expected


STRICT = {"rules": {"no-eval": "error"}}
PRESETS = {"extends": ["eslint:recommended", "plugin:react/recommended", "prettier"]} | STRICT


@cases(
    off=(legacy(STRICT, {"rules": {"no-eval": "off"}}), f"{RC}:3"),
    preset_dropped=(legacy(PRESETS, PRESETS | {"extends": ["eslint:recommended"]}), f"{RC}:1"),
    override=(legacy(STRICT, STRICT | {"overrides": [{"files": "*.ts", "rules": {"no-eval": 0}}]}), f"{RC}:9"),
    ignore_patterns=(legacy(STRICT, STRICT | {"ignorePatterns": ["page.js"]}), f"{RC}:6"),
    ignore_file=(({RC: pretty(STRICT)}, {".eslintignore": "# old\r\ndist\r\nweb/\r\n"}), ".eslintignore:3"),
    cascade=(({RC: pretty(STRICT)}, {"web/.eslintrc.yml": "env:\n  browser: true\n"}),),
    cascade_off=(({RC: pretty(STRICT)}, {"web/.eslintrc.yml": "rules:\n  no-eval: off\n"}), "web/.eslintrc.yml:2"),
    cascade_cut=(({RC: pretty(STRICT)}, {"web/.eslintrc": '{"root": true}'}), "web/.eslintrc:1"),
    shadowed=(({RC: pretty(STRICT)}, {".eslintrc.js": "module.exports = {};\n"}), ".eslintrc.js:1"),
    into_the_manifest=(({RC: pretty(STRICT)}, {RC: None, "package.json": pretty({"eslintConfig": STRICT})}),),
    extended=(({RC: '{"extends": "./a.json"}', "a.json": pretty(STRICT)}, {"a.json": "{}"}), "a.json:1"),
    migrated=(
        (
            {RC: pretty(PRESETS)},
            {RC: None, FLAT: flat(f"js.configs.recommended, react.configs.flat.recommended, {EVAL}")},
        ),
    ),
    migrated_with_compat=(
        ({RC: pretty(PRESETS)}, {RC: None, FLAT: flat(f"...new FlatCompat({{}}).config({json.dumps(PRESETS)})")}),
    ),
    hidden_by_a_flat_one=(({RC: pretty(STRICT)}, {FLAT: "export default [];\n"}), f"{FLAT}:1"),
)
def test_legacy(repo, before, after, expected):
    assert places(repo, before, after) == expected


@cases(
    grown=(({SUPPRESSIONS: suppressed(cart=1)}, {SUPPRESSIONS: suppressed(cart=2)}), f"{SUPPRESSIONS}:4"),
    shrunk=(({SUPPRESSIONS: suppressed(cart=2, gone=1)}, {SUPPRESSIONS: suppressed(cart=1)}),),
    first_for_an_old_rule=(({FLAT: flat(EVAL)}, {SUPPRESSIONS: suppressed(cart=1)}), f"{SUPPRESSIONS}:4"),
    with_a_rule_that_a_preset_may_have_had=(
        ({FLAT: flat("shared")}, {FLAT: flat(f"shared, {EVAL}"), SUPPRESSIONS: suppressed(cart=1, other=2)}),
        f"?{SUPPRESSIONS}:1",
    ),
    with_a_rule_that_a_known_preset_had=(
        (
            {FLAT: flat("js.configs.recommended")},
            {
                FLAT: flat('js.configs.recommended, { rules: { "no-undef": 2 } }'),
                SUPPRESSIONS: suppressed(cart=1).replace("no-eval", "no-undef"),
            },
        ),
        f"{SUPPRESSIONS}:4",
    ),
    under_a_preset=(({FLAT: flat("shared")}, {SUPPRESSIONS: suppressed(cart=1)}), f"{SUPPRESSIONS}:4"),
    with_a_new_rule=(({FLAT: flat("")}, {FLAT: flat(EVAL), SUPPRESSIONS: suppressed(cart=1)}),),
    renamed=(
        (
            {SUPPRESSIONS: suppressed(old=1), "src/old.js": "eval(text);\n"},
            {SUPPRESSIONS: suppressed(new=1), "src/old.js": None, "src/new.js": "eval(text);\n"},
        ),
    ),
    broken=(({SUPPRESSIONS: "{}"}, {SUPPRESSIONS: '{"a.js": 3}'}), f"?{SUPPRESSIONS}:1"),
)
def test_suppressions(repo, before, after, expected):
    assert places(repo, before, after) == expected


def test_a_finding_says_what_was_and_what_is_lost(repo):
    (message,) = messages(repo, *config(EVAL, EVAL + ', { files: ["web/*.js"], rules: { "no-eval": "off" } }'))
    assert 'no longer checks no-eval in web/page.js: `no-eval: "off" for web/*.js`, was `no-eval: "error"`' in message


def test_order_spelling_and_layers_make_no_difference(repo):
    chance = random.Random(11)
    spellings = [['"off"', "0", "['off']"], ["'warn'", "1", "[1]"], ['"error"', "2", "[`error`]"]]
    levels = {f"rule-{number}": chance.randrange(3) for number in range(40)}

    def written():
        names = chance.sample(sorted(levels), len(levels))
        pairs = [f"'{name}': {chance.choice(spellings[levels[name]])}" for name in names]
        cut = chance.randrange(len(pairs))
        return f"{{ rules: {{ {', '.join(pairs[:cut])} }} }}, [{{ rules: {{ ...{{ {', '.join(pairs[cut:])} }} }} }}]"

    assert places(repo, *config(written(), written())) == []
    lowered = next(name for name in levels if levels[name])
    levels[lowered] -= 1
    repo.write({FLAT: flat(written())})
    (finding,) = repo.check().findings()
    assert f"{lowered}:" in finding["message"]
