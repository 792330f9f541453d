"""Reads a JSON list of paths on standard input, and prints the first line and the figure of each function in each.

Complexity is ruff's, and length comes from `ast` and `tokenize`. A file that this interpreter rejects is `null`.
"""

import ast
import json
import re
import subprocess
import sys
import warnings
from collections import defaultdict
from importlib.util import decode_source
from pathlib import Path

from tools.oracles.cpython import docstrings
from tools.oracles.cpython_text import Text

Figures = list[tuple[int, int]]

_OPTIONS = ("--isolated", "--no-cache", "--exit-zero", "--ignore-noqa", "--output-format=json", "--select=C901")
_FILES_AT_ONCE = 200


def complexities(ruff: str, paths: list[str]) -> dict[str, Figures]:
    found = defaultdict(list)
    for first in range(0, len(paths), _FILES_AT_ONCE):
        command = [ruff, "check", *_OPTIONS, "--config=lint.mccabe.max-complexity=0"]
        for finding in json.loads(subprocess.check_output([*command, *paths[first : first + _FILES_AT_ONCE]])):
            if figure := re.search(r"is too complex \((\d+) > 0\)", finding["message"]):
                found[finding["filename"]].append((finding["location"]["row"], int(figure[1])))
    return found


def lengths(path: str) -> Figures | None:
    try:
        text = Text(decode_source(Path(path).read_bytes()))
        tree = ast.parse(text.text)
    except (SyntaxError, ValueError):
        return None
    lines = text.without(text.comments() + docstrings(tree, text)).split("\n")
    holds_code = [bool(line.strip()) for line in lines]
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    return [(node.lineno, sum(holds_code[node.lineno - 1 : node.end_lineno])) for node in functions]


def main() -> None:
    warnings.simplefilter("ignore")
    paths = json.load(sys.stdin)
    by_ruff = complexities(sys.argv[1], paths)
    facts: list[dict[str, Figures] | None] = []
    for path in paths:
        found = lengths(path)
        facts.append(None if found is None else {"function-length": found, "complexity": by_ruff[path]})
    print(json.dumps(facts))


if __name__ == "__main__":
    main()
