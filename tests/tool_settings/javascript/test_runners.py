"""Jest and Vitest."""

from tests.tool_settings.javascript.support import cases, edits, places, pretty

JEST, VITEST = "jest.config.js", "vitest.config.ts"
jest = edits(JEST, lambda text: f"module.exports = {{\n{text}\n}};\n")
IMPORT = 'import { configDefaults, defineConfig, mergeConfig } from "vitest/config"; '
vitest = edits(VITEST, lambda text: f"{IMPORT}export default defineConfig({{ test: {{\n{text}\n}} }});\n")


def lines(least, more=""):
    return f"coverageThreshold: {{ global: {{ lines: {least} }}, {more} }},"


def only_named_tests(text):
    before, after = jest("", 'testMatch: ["**/*.test.[jt]s"]')
    return before | {"src/__tests__/cart.js": text}, after


@cases(
    lowered=(jest(lines(90), lines(70)), f"{JEST}:2"),
    raised=(jest(lines(70), lines(90)),),
    dropped=(jest(lines(90), ""), f"{JEST}:1"),
    more_uncovered=(jest(lines(-10), lines(-20)), f"{JEST}:2"),
    taken_out_of_the_global=(jest(lines(90), lines(90, '"./web/": { lines: 10 }')), f"{JEST}:2"),
    computed=(jest(lines(90), lines("Number(process.env.LEAST)")), f"?{JEST}:2"),
    not_measured=(jest(lines(90), lines(90) + 'coveragePathIgnorePatterns: ["<rootDir>/web/"]'), f"{JEST}:2"),
    negated=(jest('collectCoverageFrom: ["src/**"]', 'collectCoverageFrom: ["src/**", "!**/tax.ts"]'), f"{JEST}:2"),
    narrowed=(jest('collectCoverageFrom: ["{src,web}/**"]', 'collectCoverageFrom: ["src/**"]'), f"{JEST}:2"),
    first_list=(jest(lines(90), lines(90) + 'collectCoverageFrom: ["src/**"]'), f"?{JEST}:2"),
    no_source=(jest(lines(90), lines(90) + 'coveragePathIgnorePatterns: ["/dist/", "[.]test[.]"]'),),
    tests_ignored=(jest("", r'testPathIgnorePatterns: ["/node_modules/", "tax\\.test"]'), f"{JEST}:2"),
    tests_unmatched=(jest("", 'testMatch: ["**/*.test.js"]'), f"{JEST}:2"),
    tests_respelled=(jest("", r'roots: ["<rootDir>/src"], testRegex: /\.test\.[jt]s$/'),),
    whole_root=(jest("", 'roots: ["<rootDir>"]'),),
    tests_by_name=(jest("", 'testNamePattern: "fast"'), f"{JEST}:2"),
    projects=(jest("", 'projects: [{ testMatch: ["**/*.test.js"] }, { testMatch: ["<rootDir>/src/*.test.ts"] }]'),),
    into_the_manifest=(
        (
            jest(lines(90), "")[0],
            {JEST: None, "package.json": pretty({"jest": {"coverageThreshold": {"global": {"lines": 90}}}})},
        ),
    ),
    deleted=((jest(lines(90), "")[0], {JEST: None}), f"{JEST}:1"),
    deleted_without_demands=((jest("passWithNoTests: true", "")[0], {JEST: None}),),
    project_configured=(
        (jest(lines(90) + 'projects: ["<rootDir>/src"]', "")[0], {"src/" + JEST: "module.exports = {};"}),
    ),
    helper_unmatched=(only_named_tests("export function make() {\n  return build(1);\n}\n"),),
    unnamed_test_unmatched=(only_named_tests('if (ready) it.each([1])("adds", add);\n'), f"{JEST}:2"),
    shared_suite_unmatched=(only_named_tests('runSuite("cart");\n'), f"{JEST}:2"),
    ignored_in_advance=(jest("", 'testPathIgnorePatterns: ["<rootDir>/legacy/"]'), f"{JEST}:2"),
    not_measured_in_advance=(jest(lines(90), lines(90) + 'coveragePathIgnorePatterns: ["/legacy/"]'), f"{JEST}:2"),
    passes_without_tests=(jest("", "passWithNoTests: true"), f"{JEST}:2"),
    first_of_a_folder_that_was_never_run=(
        (jest('projects: ["<rootDir>/src"]', "")[0], {"web/" + JEST: "module.exports = { passWithNoTests: true };"}),
    ),
    bad_regex=(jest("", 'testPathIgnorePatterns: ["("]'), f"?{JEST}:2"),
)
def test_jest(repo, before, after, expected):
    assert places(repo, before, after) == expected


def coverage(text):
    return f"coverage: {{ {text} }}"


HIGH = coverage("thresholds: { lines: 90 }")
ROOT = vitest(f'projects: ["src", "web"], {HIGH}', "")[0]
MERGED = IMPORT + 'import base from "./vite.config"; export default mergeConfig(base, { test: { globals: true } });'


@cases(
    lowered=(vitest(HIGH, coverage("thresholds: { lines: 70 }")), f"{VITEST}:2"),
    from_full=(vitest(coverage("thresholds: { 100: true }"), HIGH), *[f"{VITEST}:1"] * 3, f"{VITEST}:2"),
    old_spelling=(vitest(coverage("lines: 90"), HIGH),),
    global_still_holds=(vitest(HIGH, coverage('thresholds: { lines: 90, "web/**": { lines: 10 } }')),),
    not_measured=(vitest(HIGH, coverage('thresholds: { lines: 90 }, exclude: ["web/**"]')), f"{VITEST}:2"),
    set_up=(vitest("", coverage('provider: "v8", exclude: ["web/**"]')), f"?{VITEST}:2"),
    tests_excluded=(vitest("", 'exclude: [...configDefaults.exclude, "**/tax.test.ts"]'), f"{VITEST}:2"),
    build_output=(vitest("", 'exclude: [...configDefaults.exclude, "dist/**"]'),),
    tests_narrowed=(vitest("", 'include: ["src/*.test.js"]'), f"{VITEST}:2"),
    errors_ignored=(vitest("", "dangerouslyIgnoreUnhandledErrors: true"), f"{VITEST}:2"),
    projects=(vitest("", 'projects: [{ test: { exclude: ["**/*.js"] } }, { test: { include: ["**/*.test.js"] } }]'),),
    merged=(
        (vitest(HIGH, "")[0], {VITEST: MERGED, "vite.config.ts": f"export default () => ({{ test: {{ {HIGH} }} }})"}),
    ),
    project_configured=((ROOT, {"src/" + VITEST: "export default { test: { globals: true } };"}),),
    project_inherits_the_list=((ROOT, {"src/" + VITEST: f'export {{ default }} from "../{VITEST}";'}),),
    project_excludes=((ROOT, {"src/" + VITEST: 'export default { test: { exclude: ["*.js"] } };'}), f"src/{VITEST}:1"),
    project_left_out=(
        (
            vitest('projects: ["src", "web"]', "")[0] | {"src/" + VITEST: "export default { test: {} };"},
            vitest("", 'projects: ["web"]')[1],
        ),
        f"{VITEST}:2",
        f"{VITEST}:2",
    ),
    excluded_in_advance=(vitest("", 'exclude: ["legacy/**"]'), f"{VITEST}:2"),
    not_measured_in_advance=(vitest(HIGH, coverage('thresholds: { lines: 90 }, exclude: ["old/**"]')), f"{VITEST}:2"),
    of_a_fixture=(
        (
            vitest('exclude: ["**/fixtures/**"]', "")[0]
            | {"fixtures/" + VITEST: "export default {};", "fixtures/a.test.ts": ""},
            {"fixtures/" + VITEST: None},
        ),
    ),
    first_of_a_folder_that_was_never_run=(
        (vitest('projects: ["src"]', "")[0], {"web/" + VITEST: "export default { test: { passWithNoTests: true } };"}),
    ),
    projects_pass_without_tests=(
        vitest('projects: ["src"]', 'projects: ["src"], passWithNoTests: true'),
        f"{VITEST}:2",
    ),
    fixtures_in_advance=(vitest("", 'exclude: ["**/fixtures-ui/**"]'),),
    added_to_vite=(
        (
            {"vite.config.ts": "export default {};", "package.json": '{"devDependencies": {"vitest": "^3"}}'},
            {"vite.config.ts": 'export default { test: { exclude: ["**/tax*"] } };'},
        ),
        "vite.config.ts:1",
    ),
)
def test_vitest(repo, before, after, expected):
    assert places(repo, before, after) == expected
