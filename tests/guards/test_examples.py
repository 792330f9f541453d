"""Each kind's own examples, and the files that are generated from the kinds."""

import pytest

from ratchets import validation
from ratchets.kinds import BUILT_IN, find_kind
from tools import generate

EXAMPLES = [(name, example) for name in BUILT_IN for example in find_kind(name).examples]


@pytest.mark.parametrize(("name", "example"), EXAMPLES, ids=[name for name, _ in EXAMPLES])
def test_example(repo, name, example):
    repo.adopt(f"[rules.{name}]\n{example.settings}\n", example.base)
    repo.write(example.passes)
    assert [f for f in repo.check("--artifacts").findings() if f["severity"] == "error"] == []
    repo.git("add", "--all")
    repo.git("reset", "--quiet", "--hard")
    repo.write(example.fails)
    assert repo.check("--artifacts").verdict == (1, "growth error")
    assert repo.accept("--artifacts").status == 0
    assert repo.check("--artifacts").verdict == (0, "accepted notice")
    assert repo.check_all("--artifacts").status == repo.run("report", "--artifacts").status == 0
    assert repo.run("status", "--artifacts").status == repo.run("explain", name).status == 0


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_kind_explains_itself(name):
    kind = find_kind(name)
    assert kind.summary and kind.explanation and kind.examples


def test_generated_files_are_up_to_date():
    for path, text in generate.files().items():
        assert path.read_text(encoding="utf-8") == text, "run `python -m tools.generate`"


@pytest.mark.parametrize("name", ["config", "baseline", "check", "report"])
def test_every_key_of_a_schema_has_a_description(name):
    def undescribed(schema, where):
        if isinstance(schema, dict):
            for key, part in schema.get("properties", {}).items():
                if not part.keys() & {"description", "$ref"} and not where.endswith("/if"):
                    yield f"{where}/{key}"
        for key, part in schema.items() if isinstance(schema, dict) else enumerate(schema):
            if isinstance(part, dict | list):
                yield from undescribed(part, f"{where}/{key}")

    assert list(undescribed(validation.schema(name), "")) == []
