"""What each kind finds in a component."""

import pytest

from tests.languages.marks import assert_sites, assert_suppressions, counts, report
from tests.support import CASTS, ENV_VARS

ESCAPES = "[rules.type-escapes]\n"
CAP = "[rules.line-cap]\n"

VUE_CASTS = """
    <template>
      <p title="row as Row" :data-id="row as Row">seen as text, isn't it? {{ row as Row }}</p>  <- cast cast
      <li v-for="(item, at) in rows as Row[]" :key="at" @click="pick(item as Row); close()" />  <- cast cast
      <Grid #cell="{ value = first as Row }" :class="{ wide: size as number }" v-if="a as const" />  <- cast cast
      <p :[name]=row :wide="a &amp;&amp; (b as Row)">{{ a < b ? "</p>" : `${c as Row}` }}</p>  <- cast cast
      <pre v-pre><b :id="it's as Row">{{ it's as Row }}</b></pre>
      <template v-if="row"><textarea><!-- {{ row as Row }} --></textarea></template>  <- cast
      <!-- {{ row as Row }} --><Card v-pre>{{ it's }}</card><p :a="row as Row" />  <- cast
    </template>
    <script lang="ts">export const first = load() as Row // The last line.</script><i18n>{{ a as B }}</i18n>  <- cast
    <script setup lang="ts" generic="T extends Box<Row>">
    import { a as b } from "./a";
    const row = <Row>load("<template>");  <- cast
    </script>
    <style>a::after { content: "a as B"; }</style>
"""
SVELTE_CASTS = """
    {#each rows as row, at (row.id as string)}seen as text, isn't it?  <- cast
    {:else}{a as Row}{b as Row}{/each}  <- cast cast
    {#each load() as Row[] as { id = first as string }}{@const size = id as number}{/each}  <- cast cast cast
    {#each [1, 2] as const as size(size)}{/each}
    {#await load() as Promise<Row> then { id }}{id}{:catch error}{(error as Error).message}{/await}  <- cast cast
    {#if /[}']/.test(a as string)}{:else if { a: "}" }.a as string}{/if}  <- cast cast
    <a {...rest as Props} href="/a as b/{id as string}"  <- cast cast
      use:tip={{ at: a as Row, b }} {id}>{@html `}${a}`}</a>  <- cast
    {#snippet cell<T>(value: T, at?: number)}{@render inner(value as Row)}{/snippet}  <- cast
    <svelte:head><script type="application/ld+json">{ "it's": 1 as Row </script></svelte:head>
    <script module lang="ts">export const first = load() as Row</script>  <- cast
    <script lang="ts" generics="T extends { id: string }">let row = $state() as Row;</script>  <- cast
"""
ASTRO_CASTS = """
    <!-- a as B -->
    ---
    const rule = `
    ---
    `;
    const rows = load() as Row[];  <- cast
    ---
    <p title="{a as Row}" id={a as string} class=`a ${b as string}` {...rest as Props}>as text</p>  <- cast cast cast
    {rows.map((row) => <Card size={row as Row}>isn't <br> seen as text  <- cast
      {row.a < 2 && <b>{row as Row}</b>}</Card>)}  <- cast
    {a ? <><i>a</i></> : <i /><!-- it's --><i>{a as Row}</i>}  <- cast
    {a && <script>const box = find("}") as Box;</script>}  <- cast
    <pre is:raw>{a as Row}</pre><math><mi>{a as Row</mi></math>
    <script>
      const box = find("#box") as Box;  <- cast
    </script>
"""


@pytest.mark.parametrize(
    ("path", "source"), [("a.vue", VUE_CASTS), ("a.svelte", SVELTE_CASTS), ("a.astro", ASTRO_CASTS)]
)
def test_casts_in_scripts_and_expressions_and_none_in_text(repo, path, source):
    assert_sites(repo, CASTS, path, source)
    whole_tree = '[rules.pattern]\nlanguage = "typescript"\nrule = { kind = "ERROR" }\n'
    assert counts(repo, whole_tree, {}) == {path: 0}


def test_positions_are_those_of_the_file_whatever_its_line_ends(repo):
    text = '<template>\n  <p title="😀é" :a="row as Row" />\n</template>\n<script lang="ts">f(b as B)</script>\n'
    files = {"a.vue": text, "b.vue": "\ufeff" + text.replace("\n", "\r\n")}
    (rule,) = report(repo, CASTS, files).json["rules"].values()
    for path in files:
        assert [(site["line"], site["column"]) for site in rule["files"][path]["sites"]] == [(2, 21), (4, 21)]


def test_the_language_is_that_of_the_scripts(repo):
    files = {
        "plain.vue": "<script>const a = /** @type {Row} */ (b), any = c!=d;</script>\n",
        "tsx.vue": '<script lang="tsx">const a = <p>seen as any text</p> as any;</script>\n',
        "odd.svelte": '<script type="data" lang="odd">a = /** @type {Row} */ (b)</script>\n',
        "coffee.vue": '<script lang="coffee">a = it\'s any</script>\n',
        "plain.svelte": "{#snippet a({ b } = {},)}{/snippet}{#snippet c()}{/** @type {any} */ d}{/snippet}\n",
    }
    assert counts(repo, ESCAPES, files) == dict.fromkeys(files, 1) | {"coffee.vue": 0}


def test_escapes(repo):
    source = """
        <script setup lang="ts" generic="T extends Record<string, any>">  <- any
        let rows: any[];  <- any
        </script>
        <template><Grid #row="{ id }: any" :size="box!.size">any text! {{ !any }}</Grid></template>  <- any non-null
    """
    assert_sites(repo, ESCAPES, "a.vue", source)


def test_environment_reads(repo):
    source = """
        <script>const { HOST } = process.env, NAME = "PORT";</script>  <- HOST
        <p title="process.env.TEXT">import.meta.env.TEXT {import.meta.env.MODE}{process.env[NAME]}</p>  <- MODE PORT
        <!-- {process.env.COMMENT} -->
        <script module>import { env } from "$env/dynamic/public";</script><a href={env.PUBLIC_URL} />  <- PUBLIC_URL
    """
    assert_sites(repo, ENV_VARS, "a.svelte", source)


def test_references_follow_imports_into_the_markup(repo):
    source = """
        <script setup>
        import { OldButton, format as show } from "./old";
        </script>
        <template>
          <OldButton title="format">format {{ show(a) }}</OldButton>  <- OldButton format
          <old-button />  <- OldButton
        </template>
    """
    assert_sites(repo, '[rules.references]\nnames = ["OldButton", "format"]\n', "a.vue", source)


def test_a_pattern_reads_the_components_of_its_language(repo):
    files = {
        "ts.vue": '<script lang="ts">log(1)</script><template><p @click="log(2)">log(3)</p></template>',
        "js.vue": "<script>log(1)</script>",
        "a.astro": "<p>{log(1)}{a}{b}</p>",
    }
    rule = '[rules.pattern]\nlanguage = "typescript"\npattern = "$F($$$)"\n'
    assert counts(repo, rule, files) == {"ts.vue": 2, "js.vue": 0, "a.astro": 1}


@pytest.mark.parametrize(("place", "lines"), [("comments", [1, 3, 6, 7]), ("strings", [2, 4, 8])])
def test_text_in_comments_or_strings(repo, place, lines):
    source = (
        '<script>// FIXME\nlet a = "FIXME";</script>\n<!-- FIXME -->\n<p title="FIXME {a}">\n"FIXME" // FIXME</p>\n'
        '<style lang="scss">/* FIXME */\n// FIXME\na { content: "FIXME";\nb: url(//FIXME); }</style>\n'
    )
    found = repo.sites(f'[rules.text]\nregex = "FIXME"\nin = "{place}"\nbaseline = false\n', {"a.svelte": source})
    assert [line for line, _ in found] == lines


def test_every_line_of_code_counts(repo):
    source = (
        "<!-- Free,\n  and free. -->\n<template>\n  <p>\n\n    // Text.\n  </p> <!-- Not free. -->\n</template>\n"
        "<script>\n// Free.\nlet a;\n</script>\n<style>\n/* Free. */\na {}\n</style>\n"
    )
    assert counts(repo, CAP, {"a.vue": source}) == {"a.vue": 11}


def test_suppressions_of_vue(repo):
    source = """
        <!-- @strictTemplates false -->  <- vue-file:strictTemplates
        <!-- @skipTemplateCodegen true -->  <- vue-file
        <template>
          <!-- eslint-disable-next-line vue/no-v-html, vue/a -- why -->  <- eslint:vue/no-v-html eslint:vue/a
          <p v-html="body" /><!--eslint-disable-line-->  <- eslint
          <!-- eslint-disable vue/b -->  <- eslint-block:vue/b
          <!-- @vue-ignore -->  <- vue:ignore
          <!-- @vue-expect-error why -->  <- vue:expect-error
          <!-- @vue-skip -->  <- vue:skip
          <!-- prettier-ignore -->  <- prettier:ignore
          <p title="<!-- @vue-ignore -->" :a="/* @ts-ignore */ b">// eslint-disable-line</p>  <- ts:ignore
          <!-- eslint-enable vue/b -->
          <!-- eslint-disable vue/d vue/e --><!-- eslint-enable vue/e -->  <- eslint-block:vue/d eslint-block:vue/e
          <!-- eslint-enable -->
          <!-- @ts-ignore --><!-- eslint vue/c: off --><!-- no @vue-ignore --><!-- @vue-ignored -->
          <!-- ratchet: allow[a] why -->  <- ratchet:a
        </template>
        <script lang="ts">
        // @ts-nocheck  <- ts-file
        /* eslint-disable no-eval */  <- eslint-file:no-eval
        /* istanbul ignore next */  <- coverage:ignore
        run(); // ratchet: allow[b] why  <- ratchet:b
        // @ts-nocheck
        </script>
        <!-- eslint-enable no-eval -->
        <style>/* eslint-disable */ /* stylelint-disable */</style>
    """
    assert_suppressions(repo, "a.vue", source)


def test_suppressions_of_svelte(repo):
    source = """
        <script>
        // svelte-ignore state_referenced_locally  <- svelte:state_referenced_locally
        let a = b;
        </script>
        <!-- svelte-ignore a11y-autofocus, a11y_hidden it's built-in -->  <- svelte:a11y_autofocus svelte:a11y_hidden
        <input autofocus
          // eslint-disable-next-line svelte/a  <- eslint:svelte/a
          {a} />
        <!-- svelte-ignore --><!-- no svelte-ignore a11y_autofocus -->
        <!-- prettier-ignore-start -->  <- prettier-block:ignore
        <!-- prettier-ignore-end -->
    """
    assert_suppressions(repo, "a.svelte", source)


def test_a_comment_above_a_tag_exempts_the_whole_tag(repo):
    source = """
        <!-- SAFETY: not for a whole script -->
        <script setup lang="ts">
        const row = load() as Row;  <- cast
        </script>
        <template>
          <!-- SAFETY: the query selects rows -->
          <Grid
            :rows="rows as Row[]"
          >
            <p>{{ size as number }}</p>  <- cast
          </Grid>
          <!-- SAFETY: it is never empty -->
          <p>
            {{ size as number }}
          </p>
          <!-- SAFETY: -->
          <p>{{ size as number }}</p>  <- cast
        </template>
    """
    assert_sites(repo, CASTS, "a.vue", source)


def test_allow_in_the_markup(repo):
    source = """
        <!-- ratchet: allow[references] the clock is shown -->
        <Clock
          at={Date.now()}
        />
        <Clock at={Date.now()} />  <- Date.now
    """
    assert_sites(repo, '[rules.references]\nnames = ["Date.now"]\n', "a.astro", source)


@pytest.mark.parametrize(
    ("path", "source", "cause"),
    [
        ("a.vue", "\n<script>\na as B\n", "`<script>` does not end"),
        ("a.vue", "\n<template><template></template>\n<script>a as B</script>", "`<template>` does not end"),
        ("a.vue", "<template>\n{{ a as B </template>", "an interpolation does not end"),
        ("a.vue", '<template>\n<p :a="f(a as B" /></template>', "a bracket has no partner"),
        ("a.vue", "<template>\n<<<<<<< HEAD\n</template>", "conflict marker"),
        ("a.svelte", "\n<!-- {a as B}", "a comment does not end"),
        ("a.svelte", "\n<p>{a as B</p>", "an expression does not end"),
        ("a.svelte", "\n<p>{it's}</p>", "an expression does not end"),
        ("a.svelte", '\n<p a="{a as B}></p>', "an attribute's value does not end"),
        ("a.astro", "\n---\na as B\n", "its front matter does not end"),
        ("a.astro", "\n{a && <p>{a as B}}", "an element inside an expression does not end"),
        ("a.astro", "\n" + "{a && <p>" * 100, "its expressions nest more than 80 deep"),
        ("a.svelte", "\n" + "<p>" * 10_001, "its elements nest more than 10,000 deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_component_gets_no_verdict(repo, path, source, cause):
    repo.adopt(CAP + "max = 1\n", {"a.ts": ""}).write({path: source})
    result = repo.check()
    (finding,) = result.findings("unmeasured")
    assert (result.status, finding["line"]) == (2, 2)
    assert cause in finding["message"]
