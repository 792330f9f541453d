"""A stand-in for a type checker, and the real tools where they are installed."""

import os
import shutil
import sys

import pytest

TOOL = """
import os, pathlib, re, sys
if log := os.environ.get("RUNS"):
    with open(log, "a") as file:
        print(os.getcwd(), file=file)
settings = pathlib.Path("mypy.ini")
words = "bad|odd" if settings.exists() and "strict" in settings.read_text() else "bad"
files = []
for target in map(pathlib.Path, sys.argv[1:] or ["."]):
    if not target.exists():
        sys.exit(f"cannot read {target}")
    files += sorted(target.rglob("*.py")) if target.is_dir() else [target]
found = []
for file in files:
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if line == "broken(":
            print(f"{file}:{number}: error: Invalid syntax  [syntax]")
            print("Found 1 error in 1 file (errors prevented further checking)")
            sys.exit(2)
        if call := re.match(rf"({words})_(\\w+)\\(", line):
            found.append(f'{file}:{number}: error: "{call[2]}" is {call[1]}  [arg-type]')
print(*found, f"Found {len(found)} errors in 1 file (checked 1 source file)", sep="\\n")
sys.exit(bool(found))
"""
"""Reports calls of `bad_*`, and of `odd_*` if `mypy.ini` says `strict`. It logs each run to the file `$RUNS`."""


def calls(*names):
    """Calls on lines 1, 11, 21 and so on."""
    return "".join(f"{name}()\n" + "".join(f"pad_{i}_{n} = {n}\n" for n in range(9)) for i, name in enumerate(names))


def python(program=TOOL):
    return [sys.executable, "-S", "-c", program]


def run(repo, *command, base="main", **options):
    """`ratchet run`, by default with the stand-in."""
    return repo.run("run", "--base", base, "--format", "json", "--", *(command or python()), **options)


def real(name):
    """A tool's program, beside this Python or on the PATH. Without it, the test is skipped."""
    program = shutil.which(name, path=os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()]))
    if program is None:
        pytest.skip(f"{name} is not installed")
    return program


def contents(root):
    """Every file and link below a folder, without ratchet's cache."""
    found = {}
    for folder, folders, files in os.walk(root):
        for name in (*folders, *files):
            location = os.path.join(folder, name)
            if os.path.islink(location):
                found[location] = os.readlink(location)
            elif os.path.isfile(location) and os.path.join(".git", "ratchet") not in location:
                with open(location, "rb") as file:
                    found[location] = file.read()
    return found
