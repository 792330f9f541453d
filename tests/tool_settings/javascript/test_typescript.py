import json

from tests.tool_settings.javascript.support import cases, edits, places, pretty

MAIN = "tsconfig.json"
STRICT = {"compilerOptions": {"strict": True}}
config = edits(MAIN, pretty)
options = edits(MAIN, lambda values: pretty({"compilerOptions": values}))
SOLUTION = {"files": [], "references": [{"path": "./tsconfig.app.json"}, {"path": "./tsconfig.web.json"}]}
PROJECTS = {
    MAIN: pretty(SOLUTION),
    "tsconfig.app.json": pretty(STRICT | {"include": ["src"]}),
    "tsconfig.web.json": pretty(STRICT | {"include": ["web"]}),
}
PRESET = {"extends": "@tsconfig/node20/tsconfig.json"}


def beside(files, edit):
    return files | edit[0], edit[1]


def typescript(release):
    return {"package.json": json.dumps({"devDependencies": {"typescript": release}})}


@cases(
    implied_off=(options({"strict": True}, {"strict": True, "noImplicitAny": False}), f"{MAIN}:4"),
    strict_dropped=(options({"strict": True}, {}), f"{MAIN}:2"),
    strict_by_default=(beside(typescript("^6.0.2"), options({"strict": True}, {})),),
    default_strict_off=(beside(typescript("^6.0.2"), options({}, {"strict": False})), f"{MAIN}:3"),
    was_off_anyway=(beside(typescript("~5.9.0"), options({}, {"strict": False})),),
    implied=(options({"strictNullChecks": True}, {"strict": True, "target": "es2022"}),),
    no_check=(options({}, {"noCheck": True}), f"{MAIN}:3"),
    javascript_unchecked=(options({"checkJs": True}, {"checkJs": False}), f"{MAIN}:3"),
    jsconfig=(edits("jsconfig.json", pretty)({"compilerOptions": {"checkJs": True}}, {}), "jsconfig.json:1"),
    excluded=(config(STRICT, STRICT | {"exclude": ["dist", "web"]}), f"{MAIN}:7"),
    build_output=(config(STRICT, STRICT | {"exclude": ["dist", "node_modules"]}),),
    narrowed=(config(STRICT, STRICT | {"include": ["src"]}), f"{MAIN}:5"),
    respelled=(config({"include": ["src", "web"]}, {"include": ["./web/**/*", "src/*.ts"]}),),
    in_a_base=(({MAIN: '{"extends": "./a"}', "a.json": pretty(STRICT)}, {"a.json": "{}"}), "a.json:1"),
    into_a_base=(({MAIN: pretty(STRICT)}, {MAIN: '{"extends": ["./a.json"], /* c */}', "a.json": pretty(STRICT)}),),
    preset_dropped=(config(PRESET, {}), f"{MAIN}:1"),
    preset_swapped=(config(PRESET, {"extends": "@tsconfig/node22"}), f"?{MAIN}:2"),
    off_under_a_preset=(config(PRESET, PRESET | {"compilerOptions": {"strict": False}}), f"{MAIN}:4"),
    left_to_a_preset=(config(PRESET | STRICT, PRESET), f"?{MAIN}:1"),
    nested_and_laxer=(({MAIN: pretty(STRICT)}, {"web/tsconfig.json": "{}"}), "web/tsconfig.json:1"),
    split_off=(
        ({MAIN: pretty(STRICT)}, {MAIN: pretty(STRICT | {"exclude": ["web"]}), "web/" + MAIN: pretty(STRICT)}),
        f"?{MAIN}:6",
    ),
    split_into_references=(({MAIN: pretty(STRICT)}, PROJECTS),),
    referred_project=((PROJECTS, {"tsconfig.web.json": '{"include": ["web"]}'}), "tsconfig.web.json:1"),
    reference_dropped=(
        (PROJECTS, {MAIN: pretty(SOLUTION | {"references": SOLUTION["references"][:1]})}),
        f"?{MAIN}:2",
        f"{MAIN}:3",
    ),
    build_without_tests=(
        ({MAIN: pretty(STRICT)}, {"tsconfig.build.json": '{"extends": "./tsconfig", "exclude": ["**/*.test.ts"]}'}),
    ),
    laxer_variant=(
        (
            {MAIN: pretty(STRICT)},
            {"tsconfig.ci.json": '{"extends": "./tsconfig", "compilerOptions": {"strict": false}}'},
        ),
        "tsconfig.ci.json:1",
    ),
    deleted=(({MAIN: pretty(STRICT)}, {MAIN: None}), f"{MAIN}:1"),
    package_deleted=(({"a/" + MAIN: pretty(STRICT), "a/a.ts": "export {};"}, {"a/" + MAIN: None, "a/a.ts": None}),),
    new_package=(({MAIN: pretty(STRICT)}, {"a/" + MAIN: "{}", "a/a.ts": "export {};"}),),
    first_for_no_typescript=(({MAIN: pretty(STRICT), "a/a.js": "export {};"}, {"a/" + MAIN: "{}"}),),
    edited_for_no_typescript=(({"a/" + MAIN: pretty(STRICT)}, {"a/" + MAIN: "{}"}), f"a/{MAIN}:1"),
    excluded_in_advance=(config(STRICT, STRICT | {"exclude": ["legacy"]}), f"{MAIN}:6"),
    of_a_fixture=(({"fixtures/" + MAIN: pretty(STRICT), "fixtures/a.ts": ""}, {"fixtures/" + MAIN: "{}"}),),
    fixture_excluded=(beside({"fixtures/a.ts": ""}, config(STRICT, STRICT | {"exclude": ["fixtures"]})), f"{MAIN}:6"),
    broken=(({MAIN: pretty(STRICT)}, {MAIN: "{"}), f"?{MAIN}:1"),
    extends_outside=(config(STRICT, {"extends": "../tsconfig.json"}), f"?{MAIN}:1"),
)
def test_tsconfig(repo, before, after, expected):
    assert places(repo, before, after) == expected
