"""oxlint and Biome."""

from tests.tool_settings.javascript.support import cases, edits, places, pretty

OXLINT, BIOME = ".oxlintrc.json", "biome.json"
oxlint, biome = edits(OXLINT, pretty), edits(BIOME, pretty)
CORRECT = {"categories": {"correctness": "error"}}
EVAL = {"rules": {"no-eval": "error"}}
RELEASE_1 = {"package.json": pretty({"devDependencies": {"@biomejs/biome": "1.9.4"}})}


@cases(
    off=(oxlint(EVAL, {"rules": {"no-eval": "allow"}}), f"{OXLINT}:3"),
    dropped=(oxlint(EVAL, {}), f"{OXLINT}:1"),
    respelled=(oxlint(EVAL, {"rules": {"eslint/no-eval": "deny"}}),),
    off_in_a_category=(oxlint({}, {"rules": {"no-debugger": "off"}}), f"{OXLINT}:3"),
    off_in_no_plugin=(oxlint({}, {"rules": {"react/jsx-key": "off"}}),),
    category=(oxlint({"categories": {"perf": "error"}}, {"categories": {"perf": "warn"}}), f"{OXLINT}:3"),
    warning_in_its_category=(oxlint(CORRECT, CORRECT | {"rules": {"no-debugger": "warn"}}), f"{OXLINT}:6"),
    warning_in_another=(oxlint(CORRECT, CORRECT | {"rules": {"no-console": "warn"}}), f"?{OXLINT}:6"),
    dropped_beside_another=(oxlint(CORRECT | {"rules": {"no-console": "error"}}, CORRECT), f"{OXLINT}:1"),
    default_category=(oxlint({}, {"categories": {"correctness": "off"}}), f"{OXLINT}:3"),
    default_plugins_lost=(oxlint({}, {"plugins": ["react", "oxc", "unicorn"]}), f"{OXLINT}:1"),
    ignored=(oxlint({}, {"ignorePatterns": ["dist", "web"]}), f"{OXLINT}:4"),
    override=(oxlint(EVAL, EVAL | {"overrides": [{"files": ["*.ts"], "rules": {"no-eval": 1}}]}), f"{OXLINT}:11"),
    into_a_base=(({OXLINT: pretty(EVAL)}, {OXLINT: '{"extends": ["a.json"]}', "a.json": pretty(EVAL)}),),
    into_a_script=(
        ({OXLINT: pretty(EVAL)}, {OXLINT: None, "oxlint.config.ts": f"export default defineConfig({EVAL})"}),
    ),
    warnings_let_pass=(oxlint({"options": {"denyWarnings": True}}, {}), f"{OXLINT}:1"),
)
def test_oxlint(repo, before, after, expected):
    assert places(repo, before, after) == expected


def rules(**table):
    return {"linter": {"rules": table}}


def complexity(most):
    rule = {"level": "error", "options": {"maxAllowedComplexity": most}}
    return rules(complexity={"noExcessiveCognitiveComplexity": rule})


@cases(
    off=(biome({}, rules(suspicious={"noExplicitAny": "off"})), f"{BIOME}:5"),
    warning=(biome(rules(style={"noVar": "error"}), rules(style={"noVar": {"level": "warn"}})), f"{BIOME}:5"),
    recommended_as_an_error=(biome({}, rules(suspicious={"noDebugger": "warn"})), f"{BIOME}:5"),
    recommended_as_a_warning=(biome({}, rules(suspicious={"noExplicitAny": "warn"})), f"?{BIOME}:5"),
    dropped_and_not_recommended=(biome(rules(style={"noDefaultExport": "error"}), {}), f"{BIOME}:1"),
    dropped_in_release_1=(
        ({BIOME: pretty(rules(style={"useNumberNamespace": "error"}))} | RELEASE_1, {BIOME: "{}"}),
        f"?{BIOME}:1",
    ),
    group_off=(biome({}, rules(style="off")), f"{BIOME}:4"),
    not_recommended=(biome({}, rules(recommended=False)), f"{BIOME}:4"),
    default_written_out=(biome({}, rules(recommended=True)),),
    promoted=(biome(rules(nursery={"noVar": "error"}), rules(style={"noVar": "error"})),),
    limit=(biome(complexity(10), complexity(30)), f"{BIOME}:8"),
    disabled=(biome({}, {"linter": {"enabled": False}}), f"{BIOME}:3"),
    disabled_for_some=(
        biome({}, {"overrides": [{"includes": ["web/**"], "linter": {"enabled": False}}]}),
        f"{BIOME}:8",
    ),
    override_of_no_file=(biome({}, {"overrides": [{"includes": ["web"], "linter": {"enabled": False}}]}),),
    left_out=(biome({}, {"files": {"includes": ["**", "!!dist", "!web"]}}), f"{BIOME}:6"),
    ignored=(biome({}, {"linter": {"ignore": ["page.ts"]}}), f"{BIOME}:4"),
    migrated=(biome({"files": {"ignore": ["web"]}}, {"files": {"includes": ["**", "!**/web"]}}),),
    formatter=(biome({}, {"formatter": {"enabled": False, "includes": ["src"]}}),),
    domain=(biome({}, {"linter": {"domains": {"react": "none"}}}), f"{BIOME}:4"),
    nested=(({BIOME: pretty(complexity(10))}, {"web/" + BIOME: '{"root": false, "extends": "//"}'}),),
)
def test_biome(repo, before, after, expected):
    assert places(repo, before, after) == expected
