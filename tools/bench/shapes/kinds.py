"""Much input for one kind."""

import json

from tools.bench.shapes.jobs import Job, Shape
from tools.bench.shapes.texts import numbered, rule


def _names_in_two_files(count: int) -> Job:
    flags = numbered('flag("name_@")\n', count)
    return Job(rule("names", "regex = 'flag\\(\"(\\w+)\"'"), {"a.py": flags, "b.py": flags})


def _unique_items(count: int) -> Job:
    items = [{"id": number, "name": f"row {number}"} for number in range(count)]
    config = rule("schema", 'include = ["*.json"]\nschema.uniqueItems = true')
    return Job(config | {"a.json": "[]"}, {"a.json": json.dumps(items)}, status=0)


def _unclosed_comments(count: int) -> Job:
    config = rule("schema", 'include = ["*.jsonc"]\nschema.type = "object"')
    return Job(config | {"a.jsonc": "{}"}, {"a.jsonc": "{}\n" + "/* a\n" * count}, status=2)


SHAPES = (
    Shape("`names`: the same {} new names in two files", 20_000, _names_in_two_files),
    Shape("`schema`: `uniqueItems` on {} objects", 5000, _unique_items),
    Shape("`schema`: JSONC with {} unclosed `/*`", 20_000, _unclosed_comments),
)
