"""Schemas that the validator's library stumbles on, and schemas that reach for other files."""

import json

import pytest

from ratchets.matching import keywords

RULE = '[rules.schema]\ninclude = ["d.json"]\nschema = "s.json"\nbaseline = false\n'
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
LETTERS = {"patternProperties": {r"^\p{L}+$": {"type": "integer"}}}
DRAFT_2019 = {"$schema": "https://json-schema.org/draft/2019-09/schema"}
OTHER_ITEMS = {"unevaluatedItems": {"type": "null"}}
UNIQUE = {"uniqueItems": True}
NUMBERS = [{"type": "integer"}, {"minimum": 2}]


def files(schema, document):
    return {"s.json": json.dumps(schema), "d.json": json.dumps(document)}


@pytest.mark.parametrize(
    ("schema", "document", "keys"),
    [
        (
            DRAFT_7 | {"dependencies": {"b": {"required": ["c"]}, "a": ["z"], "x": True}},
            {"a": 1, "b": 1, "x": 1},
            ["/:dependencies", "/c:required"],
        ),
        (
            DRAFT_7 | {"dependencies": {"a": ["b"], "b": {"$id": "#inner", **LETTERS}}, "not": {"$ref": "#inner"}},
            {"b": "x"},
            ["/b:type"],
        ),
        ({"$schema": "https://json-schema.org/draft-07/schema", "items": [{"type": "string"}]}, [1], ["/*:type"]),
        (
            {"allOf": [{"$ref": "#/$defs/a"}], "$defs": {"a": LETTERS}, "unevaluatedProperties": False},
            {"été": 1, "1": 1, "2": 1},
            ["/1:unevaluatedProperties", "/2:unevaluatedProperties"],
        ),
        (
            {"anyOf": [LETTERS, {"properties": {"1": True}}], "unevaluatedProperties": False},
            {"a": "x", "1": 1},
            ["/a:unevaluatedProperties"],
        ),
        (DRAFT_7 | {"items": DRAFT_7 | LETTERS}, [{"é": "x"}], ["/*/é:type"]),
        ({"$ref": "#/parts/a", "parts": {"a": LETTERS}}, {"é": "x"}, ["/é:type"]),
        ({"items": {"pattern": r"^\d[^]\u{1F600}\cJ?$"}}, ["1\n😀", "٣a😀", "1a😀\n\n"], ["/*:pattern"] * 2),
        ({"$ref": "http://json-schema.org/draft-07/schema#"}, {"minimum": "x"}, ["/minimum:type"]),
        (False, {}, ["/:false"]),
        (UNIQUE, [1, True, "1", [1], [True], {"a": 0}, {"a": False}, None, 1.5, [1, 2], [2, 1]], []),
        (UNIQUE, [{"a": [1], "b": 2}, {"b": 2, "a": [1.0]}, 0, -0.0, 0], ["/:uniqueItems"] * 3),
        ({"items": UNIQUE}, [[1, 1], "aa", {"a": 1, "b": 1}], ["/*:uniqueItems"]),
        (OTHER_ITEMS | {"allOf": [{"prefixItems": [True]}], "contains": {"type": "string"}}, [1, "a", None], []),
        (OTHER_ITEMS | {"anyOf": [{"items": False}, {"prefixItems": [True]}]}, [1, 2, 3], ["/:unevaluatedItems"]),
        (OTHER_ITEMS | DRAFT_2019 | {"items": [True], "additionalItems": True}, [1, 2], []),
        (OTHER_ITEMS | DRAFT_2019 | {"items": [True]}, [1, 2], ["/:unevaluatedItems"]),
        ({"uniqueItems": False}, [1, 1], []),
        ({"items": {"anyOf": NUMBERS}}, [1, 3, 2.5, 0.5, 1.5], ["/*:anyOf"] * 2),
        ({"items": {"oneOf": NUMBERS}}, [1, 3, 2.5, 0.5, 1.5], ["/*:oneOf"] * 3),
    ],
)
def test_a_valid_schema_is_applied(repo, schema, document, keys):
    assert sorted(key for _, key in repo.sites(RULE, files(schema, document))) == keys


def test_a_list_that_has_a_repeat_may_not_get_another(repo):
    repo.adopt(RULE, {"s.json": json.dumps(UNIQUE), "d.json": "[\n1,\n1,\n2\n]"})
    repo.write({"d.json": "[\n1,\n1,\n2,\n3,\n2\n]"})
    assert repo.check().growth == ["d.json:6"]


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"title": "a", "$ref": "#/title"}, "`$ref` #/title leads to what is not a valid JSON Schema"),
        ({"required": ["a"], "$ref": "#/required"}, "leads to what is not a valid JSON Schema"),
        ({"x": {"type": "nope"}, "$ref": "#/x"}, "leads to what is not a valid JSON Schema at $.type"),
        ({"required": ["a"], "$ref": "#/required/a"}, "is not in this schema"),
        ({"minimum": 1, "$ref": "#/minimum/a"}, "is not in this schema"),
        ({"$dynamicRef": "#nowhere"}, "`$dynamicRef` #nowhere is not in this schema"),
        ({"x": {"pattern": "("}, "$ref": "#/x"}, "not a valid regex"),
        ({"$id": "http://[", "items": {"$id": "a"}}, "`$id` is not a valid address"),
        ({"items": DRAFT_7}, "use one draft throughout"),
        ({"$schema": 7}, "must be a string"),
        ([], "must be a table"),
    ],
)
def test_a_bad_schema_is_explained(repo, schema, words):
    repo.adopt(None)
    repo.write({"ratchet.toml": RULE, **files(schema, {})})
    result = repo.check()
    assert (result.status, words in result.err, len(result.err.splitlines())) == (2, True, 1), result.err


@pytest.mark.parametrize("way", ["path", "link", "ref", "git"])
def test_a_schema_reads_nothing_outside_the_work_tree(repo, way):
    repo.adopt(None, {"d.json": "{}"})
    outside = repo.root.parent / "outside.json"
    for file in (outside, repo.root / ".git/s.json"):
        file.write_text('{"required": ["hidden"]}')
    path = {"path": "../outside.json", "git": ".git/s.json"}.get(way, "s.json")
    repo.write({"ratchet.toml": RULE.replace("s.json", path)})
    if way == "link":
        (repo.root / "s.json").symlink_to(outside)
    else:
        repo.write({"s.json": json.dumps({"$ref": outside.as_uri()})})
    result = repo.check_all()
    assert (result.status, "hidden" in result.out + result.err) == (2, False)


DOUBLING = {f"a{n}": {"allOf": [{"$ref": f"#/$defs/a{n + 1}"}] * 2} for n in range(40)} | {"a40": {}}


@pytest.mark.parametrize(
    ("schema", "document", "words"),
    [
        ({"$ref": "#"}, {}, "in a circle"),
        ({"$ref": "#/$defs/a0", "$defs": DOUBLING}, {}, "ran out of time"),
        ({"multipleOf": 0.1}, float("inf"), "cannot compute"),
    ],
)
def test_a_schema_that_cannot_finish_leaves_the_file_unmeasured(repo, monkeypatch, schema, document, words):
    monkeypatch.setattr(keywords, "SECONDS", 0.2)
    repo.adopt(None)
    repo.write({"ratchet.toml": RULE, **files(schema, document)})
    (finding,) = repo.check().findings("unmeasured")
    assert words in finding["message"]
