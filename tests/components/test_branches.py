"""What a branch may do to a component.

The release before components were read wrote the files in `unread/`, for `ON_MAIN`.
"""

import random
from pathlib import Path

import pytest

from ratchets.errors import Unmeasurable
from ratchets.languages.source import Source
from tests.components.test_reading import ASTRO_CASTS, SVELTE_CASTS, VUE_CASTS
from tests.languages.marks import marked
from tests.support import CAP, CASTS, SUPPRESSIONS

WRITTEN = Path(__file__).parent / "unread"
CONFIG = """
[rules.line-cap]
max = 4
baseline = true
[rules.suppressions]
[rules.blanket-suppressions]
[rules.env-vars]
[rules.type-assertions]
[rules.type-escapes]
[rules.references]
names = ["load"]
[rules.pattern]
language = "typescript"
pattern = "load($$$)"
[rules.text]
regex = "FIXME"
in = "comments"
[rules.names]
language = "typescript"
pattern = "emit($NAME)"
[rules.imports]
forbid = ["heavy"]
[rules.dependencies]
"""
SCRIPT = """import "heavy"; // FIXME
// eslint-disable-next-line no-console
console.log(load() as any, process.env.{0}, emit("{0}"));
run(); // eslint-disable-line
"""
ON_MAIN = {
    "ratchet.toml": CONFIG,
    "package.json": '{"name": "app"}\n',
    "a.ts": SCRIPT.format("A"),
    "B.vue": f'<script lang="ts">\n{SCRIPT.format("B")}</script>\n',
}


def test_one_prune_is_the_whole_upgrade(repo):
    repo.adopt(None, ON_MAIN | {f"baselines/{path.name}": path.read_bytes() for path in WRITTEN.iterdir()})
    assert repo.check().verdict == (0,)
    assert "ratchet prune" in repo.run("check", "--all").out
    assert repo.prune().status == 0
    assert repo.check().verdict == repo.check_all().verdict == (0,)
    assert repo.entries("type-assertions") == {"a.ts cast": 1, "B.vue cast": 1}
    repo.merge_to_main()
    repo.write({"C.vue": ON_MAIN["B.vue"].replace("B", "C")})
    assert {finding["rule"] for finding in repo.check().findings("growth")} == {path.stem for path in WRITTEN.iterdir()}


def test_the_upgrade_enters_nothing_that_its_own_branch_added(repo):
    repo.adopt(None, ON_MAIN | {f"baselines/{path.name}": path.read_bytes() for path in WRITTEN.iterdir()})
    repo.write({"C.vue": '<script lang="ts">a as B</script>\n'})
    assert repo.prune().status == 1
    assert repo.check().growth == ["C.vue:1"]


def test_a_check_that_touches_no_component_loads_no_reader(repo):
    repo.adopt(None, {"a.ts": "", "B.vue": "<template />\n"}).write({"a.ts": "const a = b as C;\n"})
    _, loaded = repo.start("check", "--base", "main", env={"PYTHONVERBOSE": "1"}).communicate()
    assert "ratchets.languages.ecmascript" in loaded
    assert "ratchets.languages.components" not in loaded


def test_a_cast_keeps_its_allowance_on_its_way_into_the_markup_and_gains_none(repo):
    def component(script, markup):
        return f'<script setup lang="ts">\n{script}\n</script>\n<template>\n{markup}\n</template>\n'

    repo.adopt(CASTS + "baseline = false\n", {"a.ts": "export const row = load() as Row;\n"})
    repo.write({"a.ts": "", "A.vue": component("", '<p :row="load() as Row" />')})
    assert repo.check().status == 0
    repo.write({"A.vue": component("const row = load() as Row;", '<p :row="load() as Row" />')})
    assert len(repo.check().growth) == 1


@pytest.mark.parametrize(("path", "comment"), [("A.svelte", "svelte-ignore a11y_autofocus"), ("A.vue", "@vue-skip")])
def test_a_suppression_that_is_moved_up_to_a_parent_has_grown(repo, path, comment):
    def component(outer, inner):
        fields = "<input autofocus>\n<input name=a>\n<input name=b>\n"
        return f"<template>\n{outer}<form>\n{inner}{fields}</form>\n</template>\n"

    repo.adopt(SUPPRESSIONS, {path: component("", f"<!-- {comment} -->\n")})
    repo.write({path: component(f"<!-- {comment} -->\n", "")})
    assert repo.check().growth == [f"{path}:2"]


def test_a_formatter_run_is_no_growth(repo):
    before = (
        "<script>let size = 1</script>\n"
        + "".join(
            f"<Grid size={{size}} bind:top={{top}} title='row {n}' wide=\"{{a}}\"><br>text {n}</Grid>\n"
            for n in range(5)
        )
        + "<style>a { top: .50em }</style>\n"
    )
    grid = '<Grid\n  {size}\n  bind:top\n  title="row %d"\n  wide={a}\n  ><br />text\n  %d</Grid\n>\n'
    after = (
        "<script>\n  let size = 1;\n</script>\n\n"
        + "".join(grid % (n, n) for n in range(5))
        + "<style>\n  a {\n    top: 0.5em;\n  }\n</style>\n"
    )
    repo.adopt(CAP, {"A.svelte": before}).write({"A.svelte": after})
    assert repo.check().status == 0
    repo.write({"A.svelte": after + "<hr />\n"})
    assert repo.check().growth == ["A.svelte:1"]


@pytest.mark.parametrize(
    ("old", "packed"), [("<p>a</p>\n<p>b</p>", "<p>a</p><p>b</p>"), ("top: 0;\nleft: 0;", "top: 0; left: 0;")]
)
def test_joining_lines_of_markup_or_style_makes_no_room(repo, old, packed):
    text = "<template>\n<p>a</p>\n<p>b</p>\n</template>\n<style>\na {\ntop: 0;\nleft: 0;\n}\n</style>\n"
    repo.adopt(CAP, {"A.vue": text})
    repo.write({"A.vue": text.replace(old, packed).replace("</template>", "<hr />\n</template>")})
    assert repo.check().growth == ["A.vue:1"]


def test_a_long_function_in_a_script(repo):
    def component(steps):
        body = "".join(f"  if (a === {n}) step({n});\n" for n in range(steps))
        return f"<p>a</p>\n<script>\nfunction run(a) {{\n{body}}}\n</script>\n"

    repo.adopt("[rules.function-length]\nmax = 5\n[rules.complexity]\nmax = 5\n", {"A.svelte": component(8)})
    repo.write({"A.svelte": component(9)})
    assert repo.check().growth == ["A.svelte:3", "A.svelte:3"]


@pytest.mark.parametrize(
    ("path", "sample"), [("a.vue", VUE_CASTS), ("a.svelte", SVELTE_CASTS), ("a.astro", ASTRO_CASTS)]
)
def test_damaged_components_are_read_or_refused(path, sample):
    text, _ = marked(sample)
    chance = random.Random(0)
    for _ in range(150):
        start = chance.randrange(len(text))
        damaged = text[:start] + chance.choice(["", "\n", *"<>{}\"'`/="]) + text[start + chance.randrange(8) :]
        source = Source(path, damaged.encode())
        try:
            casts, comments = source.language.casts(source), source.comments
        except Unmeasurable as error:
            assert 1 <= error.line <= len(source.lines)
            continue
        assert all("as" in damaged[start:end] or damaged[start] == "<" for start, end in casts), damaged
        edges = [offset for comment in comments for offset in comment]
        assert edges == sorted(edges), damaged
