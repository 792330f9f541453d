"""Many files, large files, and large configurations."""

from tools.bench.shapes.jobs import Job, Shape, edited
from tools.bench.shapes.texts import casts, modules, numbered, with_one_more_cast


def _moved(count: int) -> Job:
    old = modules(count, "old")
    new = {path: f"import new\n{text}" for path, text in modules(count, "new").items()}
    return Job(old, dict.fromkeys(old) | new)


def _split(lines: int) -> Job:
    line = "value_@ = compute(@)\n"
    parts = {f"part{start}.py": numbered(line, min(750, lines - start), start) for start in range(0, lines, 750)}
    return Job({"long.py": numbered(line, lines)}, {"long.py": None, **parts}, status=0)


def _deep_folders(depth: int) -> Job:
    files = modules(200, "/".join("d" * depth))
    return Job(files, with_one_more_cast(files))


def _rules(count: int) -> Job:
    config = numbered('[rules.word-@]\nkind = "text"\nregex = "word @"\n', count)
    return Job({"ratchet.toml": config, **modules(20)}, dict.fromkeys(modules(20), "# word 1\n"))


def _packages(count: int) -> Job:
    files = {}
    for package in range(count):
        files[f"p{package}/ratchet.toml"] = "[rules.type-assertions]\n[rules.env-vars]\n[rules.line-cap]\n"
        files |= {f"p{package}/m{n}.py": casts(f"v{package}_{n}", 2) for n in range(5)}
    return Job(files, {}, ["ratchet", "check", "--all"], status=0)


def _records(count: int) -> Job:
    records = {}
    for number, path in enumerate(modules(count)):
        top = f'version = 2\nid = "{number:08x}"\nreason = "agreed"\n'
        records[f"baselines/accepted/r{number}.toml"] = f'{top}[files.type-assertions."{path}"]\ncast.added = 1\n'
    return Job(modules(count), with_one_more_cast(modules(count)) | records, status=0)


SHAPES = (
    Shape("branch that moves and edits {} files", 2000, _moved),
    Shape("a file of {} lines, split into parts of 750", 100_000, _split),
    Shape("{} casts on one line", 20_000, edited({}, "a.ts", "f(@) as T;", "g(@) as T;")),
    Shape("200 files, {} folders deep", 400, _deep_folders),
    Shape("{} rules", 1000, _rules),
    Shape("{} accepted records", 1000, _records),
    Shape("`check --all` on {} packages", 300, _packages),
)
