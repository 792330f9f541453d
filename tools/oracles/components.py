"""Compare what ratchet finds in components with what their frameworks' compilers do. Exits with 1 if any differ."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from ratchets.languages import COMPONENTS
from ratchets.languages.base import ANY, NON_NULL
from ratchets.languages.source import Source
from ratchets.languages.trees import field_text, span
from tools.oracles import packages
from tools.oracles.answers import HERE, Facts, files_in, print_table
from tools.oracles.differences import compare

COMPILERS = (
    "@vue/compiler-sfc@3.5.49",
    "@vue/compiler-dom@3.5.49",
    "svelte@5.64.0",
    "@astrojs/compiler@4.0.0",
    "typescript@5.9.3",
    "postcss@8.5.35",
    "postcss-scss@4.0.9",
    "@jridgewell/trace-mapping@0.3.31",
)
PACKAGES = (
    "@nuxt/ui@3.3.0",
    "primevue@4.3.0",
    "vitepress@1.6.3",
    "flowbite-svelte@1.33.1",
    "carbon-components-svelte@0.114.0",
    "layerchart@2.5.0",
    "@astrojs/starlight@0.43.3",
    "astro@7.5.3",
)
FACTS = ("lines", "comments", "calls", "casts", "escapes", "environment", "imports")
COLUMNS = ("files", "rejected", *FACTS, "differences")
PLAIN_READ = r"(?:process|import\.meta)\.env\s*\??\.\s*[\w$]+"
"""The environment reads that the oracle knows: it follows no aliases."""


def _compare_folder(folder: Path, scratch: Path, python: str) -> Counter[str]:
    paths = files_in(folder, tuple(COMPONENTS))
    command = ["node", str(HERE / "components.cjs")]
    environment = os.environ | {"NODE_PATH": str(packages.install_node_tools(scratch, "compilers", COMPILERS))}
    answers = json.loads(subprocess.check_output(command, input=json.dumps(paths).encode(), env=environment))
    tally = Counter[str]()
    for path, expected in zip(paths, answers, strict=True):
        tally += compare(path, expected, _measure)
    return tally


def _measure(source: Source) -> Facts:
    """Casts are rare in markup, so the arguments of calls show that no expression is missed."""
    language = source.language
    reads = {(start, end) for _, start, end in language.environment(source, ())}
    calls = [call for call in source.tree.find_all(kind="call_expression") if field_text(call, "function") != "import"]
    arguments = [call.field("arguments") for call in calls]
    return {
        "lines": len(language.code_lines(source)),
        "comments": source.comments,
        "calls": [span(listed) for listed in arguments if listed and listed.kind() == "arguments"],
        "casts": list(language.casts(source)),
        "escapes": [(start, end) for _, start, end in language.type_escapes(source, (ANY, NON_NULL))],
        "environment": [read for read in reads if re.fullmatch(PLAIN_READ, source.code(*read))],
        "imports": sorted(found.name for found in language.imports(source)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.oracles.components", description=__doc__)
    sys.exit(print_table(parser, COLUMNS, _compare_folder, PACKAGES))
