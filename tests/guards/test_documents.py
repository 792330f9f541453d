"""What JSON and YAML files hold, and where their values stand."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ratchets.errors import Unmeasurable
from ratchets.matching import documents, limits
from ratchets.matching.locations import locator

KEYS = st.text('ab é😀"\\/*,:]}#', min_size=1, max_size=4)
SCALARS = st.none() | st.booleans() | st.integers() | KEYS
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3))


def holds(repo, name, text, value):
    schema = json.dumps({"const": value})
    return not repo.sites(f'[rules.schema]\ninclude = ["{name}"]\nschema = "s.json"\n', {"s.json": schema, name: text})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("on: no\nat: 22:22\nday: 2024-01-02\n", {"on": "no", "at": "22:22", "day": "2024-01-02"}),
        ("[1, '1', 1e3, 0x1f, ~, True, !!str 2, !!int '3']", [1, "1", 1000.0, 31, None, True, "2", 3]),
        ("a: !Ref b\nc: !If [d, {e: !Sub 1}]\n", {"a": "b", "c": ["d", {"e": "1"}]}),
        ("- &a [1]\n- *a\n- &a 2\n- *a\n", [[1], [1], 2, 2]),
        (
            "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 3, <<: [*a, *b]}\n",
            [{"x": 1, "y": 1}, {"y": 2, "z": 2}, {"x": 3, "y": 1, "z": 2}],
        ),
        ("'<<': {x: 1}\n1: <<\n", {"<<": {"x": 1}, "1": "<<"}),
        ("\ufeffa: |\r\n  b\r\n", {"a": "b\n"}),
        ("# Nothing.\n", None),
    ],
)
def test_what_a_yaml_file_holds(repo, text, value):
    assert holds(repo, "a.yaml", text, value)
    assert not holds(repo, "a.yaml", text, [value])


MERGES = "- &a {" + ", ".join(f"k{n}: 1" for n in range(40)) + "}\n" + "- <<: *a\n" * 40
DOUBLING = "- &a0 [1]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "words", "line"),
    [
        ("a.yaml", "a: 1\nb: *c\n", "no finished value has the anchor 'c'", 2),
        ("a.yaml", "&a [*a]\n", "no finished value has the anchor 'a'", 1),
        ("a.yaml", "&a 1\n---\n*a\n", "no finished value has the anchor 'a'", 3),
        ("a.yaml", "a: 1\n[b]: 2\n", "a key is a list or a table", 2),
        ("a.yaml", "a: 1\n<<: [2]\n", "`<<` merges only tables", 2),
        ("a.yaml", "a: 1\nb: !!bool perhaps\n", "'perhaps' does not fit its type", 2),
        ("a.yaml", "a: 1\nb: c: d\n", "it is not valid YAML", 2),
        ("a.yaml", "[" * 500, "it nests more than 100 deep", 1),
        ("a.yaml", MERGES, "values; exclude it", 1),
        ("a.yaml", DOUBLING, "values; exclude it", 1),
        ("a.jsonc", "{}\n" + "/* a\n" * 20_000, "it is not valid JSON", 2),
    ],
    ids=range(11),
)
def test_a_bad_document_is_refused(monkeypatch, name, text, words, line):
    monkeypatch.setattr(limits, "MAX_VALUES", 1000)
    with pytest.raises(Unmeasurable) as refusal:
        documents.read(name, text)
    assert (words in refusal.value.cause, refusal.value.line) == (True, line), refusal.value.cause


def keys_of(value, steps):
    """The steps to each key of a value."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield [*steps, key]
            yield from keys_of(member, [*steps, key])
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from keys_of(item, [*steps, index])


@settings(derandomize=True, max_examples=60)
@given(VALUES)
def test_each_key_is_found_where_it_is_written(value):
    texts = {
        "a.json": json.dumps(value, separators=(",", ":")),
        "a.jsonc": "/* [ */" + json.dumps(value, indent=1, ensure_ascii=False).replace("\n", ' // "{\n'),
        "a.yaml": yaml.safe_dump(value, allow_unicode=True, sort_keys=False),
    }
    for name, text in texts.items():
        assert documents.read(name, text) == [value]
        locate = locator(documents.form_of(name, text), text)
        places = [locate(steps) for steps in keys_of(value, [0])]
        written = [documents.read(name, text[start:end])[0] for start, end in places]
        assert written == [steps[-1] for steps in keys_of(value, [0])]
        assert places == sorted(set(places))


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.jsonc", '[\n{"n": 1},\n// {"n": "x"},\n{"n": 2,\n"n": "x",},\n{},\n]', [5, 6]),
        ("a.yaml", "- &a\n  n: x\n- n: 1\n- *a\n- <<: *a\n---\n- {}\n", [2, 2, 5, 7]),
    ],
)
def test_a_breach_stands_at_the_nearest_place_that_is_written(repo, name, text, lines):
    rule = '[rules.schema]\ninclude = ["a.*"]\nschema.items = { required = ["n"], properties.n.type = "integer" }\n'
    assert sorted(line for line, _ in repo.sites(rule, {name: text})) == lines
