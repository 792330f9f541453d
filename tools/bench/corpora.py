"""Git repositories made of published packages, and the branches that are checked in them."""

import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from tools.oracles.packages import unpacked

SOURCES = {
    "main": ["homeassistant==2025.10.0"],
    "typescript": [
        "effect@3.10.0",
        "rxjs@7.8.2",
        "zod@3.25.76",
        "ra-core@5.4.0",
        "@tldraw/editor@3.4.0",
        "vega-lite@5.21.0",
        "apache-arrow@17.0.0",
        "ethers@6.13.4",
        "@reduxjs/toolkit@2.3.0",
    ],
    "monorepo": [
        "tldraw@3.15.0",
        "@tldraw/editor@3.15.0",
        "@tldraw/state@3.15.0",
        "@tldraw/state-react@3.15.0",
        "@tldraw/store@3.15.0",
        "@tldraw/tlschema@3.15.0",
        "@tldraw/utils@3.15.0",
        "@tldraw/validate@3.15.0",
    ],
    "long-files": ["homeassistant==2025.10.0", "django==5.2.7", "sqlalchemy==2.0.44", "mypy==1.18.2", "sympy==1.14.0"],
    "generated": ["google-cloud-compute==1.20.1", "kubernetes==31.0.0"],
    "medium": ["django==5.2.7"],
    "rxjs": ["rxjs@7.8.2"],
    "small": ["httpx==0.28.1"],
}
LONG_LINES = 1000
"""The corpus `long-files` keeps only the files that have this many."""
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("GIT", "CI", "PYTHON"))}
ENVIRONMENT |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
ENVIRONMENT |= {"FALLOW_UPDATE_CHECK": "off", "DO_NOT_TRACK": "1"}
for _role in ("AUTHOR", "COMMITTER"):
    ENVIRONMENT |= {f"GIT_{_role}_NAME": "Benchmark", f"GIT_{_role}_EMAIL": "benchmark@example.com"}

_NOT_SOURCE = ("test", ".spec.", ".d.ts", "vendor", "gen")
_DEBT = {
    ".py": "from typing import cast\nbenchmarked = cast(int, 1)  # noqa: B018\n",
    ".ts": "export const benchmarked = 1 as number; // eslint-disable-line benchmarked\n",
}


class Corpus:
    def __init__(self, root: Path) -> None:
        self.root = root

    def git(self, *args: str, feed: bytes = b"") -> str:
        command = ["git", "-c", "gc.auto=0", *args]
        return subprocess.check_output(command, cwd=self.root, env=ENVIRONMENT, input=feed).decode().strip()

    def commit(self) -> None:
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--allow-empty", "--message=Change")

    def settle(self) -> None:
        """Git rereads every file that is as new as its index, which no checkout that has stood a second does."""
        time.sleep(1.1)
        self.git("update-index", "--refresh")

    def restart(self) -> None:
        """Back on `main` as the packages came."""
        self.git("checkout", "--quiet", "--force", "-B", "main", "packages")
        self.git("clean", "--quiet", "-dxf")

    def branch(self) -> None:
        self.commit()
        self.git("checkout", "--quiet", "-B", "topic")

    def drop_cache(self) -> None:
        shutil.rmtree(self.root / ".git/ratchet", ignore_errors=True)

    def write(self, files: Mapping[str, str | None]) -> None:
        """`None` deletes a file."""
        for path, text in files.items():
            file = self.root / path
            if text is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text, encoding="utf-8")

    def append(self, path: str, text: str) -> None:
        with (self.root / path).open("a", encoding="utf-8") as file:
            file.write(f"\n{text}")

    def sources(self) -> list[str]:
        """The files that are neither tests nor declarations."""
        paths = self.git("ls-files", "-z", "*.py", "*.ts").split("\0")
        return [path for path in paths if path and not any(word in path for word in _NOT_SOURCE)]

    def add_debt(self, count: int) -> list[str]:
        """A cast and a suppression in each of some random files."""
        chosen = sorted(random.Random(1).sample(self.sources(), count))
        for path in chosen:
            self.append(path, _DEBT[Path(path).suffix])
        return chosen

    def add_history(self, commits: int, addition: str = _DEBT[".py"]) -> None:
        """The branch `history`. Each commit adds to three random files, with its own number in place of `@`."""
        chance, sources = random.Random(1), self.sources()
        stream: list[bytes] = []
        contents: dict[str, bytes] = {}
        for index in range(commits):
            stream.append(b"commit refs/heads/history\ncommitter B <b@example.com> %d +0000\ndata 0\n" % (3600 * index))
            if index == 0:
                stream.append(b"from refs/heads/main\n")
            for path in chance.sample(sources, 3):
                old = contents.get(path) or (self.root / path).read_bytes()
                contents[path] = old + b"\n" + addition.replace("@", str(index)).encode()
                stream.append(b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(contents[path]), contents[path]))
        self.git("fast-import", "--quiet", "--force", feed=b"".join(stream))


def published(name: str, scratch: Path) -> Corpus:
    """Built once, and then reset."""
    corpus = Corpus(scratch / name)
    if not (corpus.root / ".git/packed-refs").exists():
        shutil.rmtree(corpus.root, ignore_errors=True)
        if name == "monorepo":
            _assemble_workspace(SOURCES[name], scratch, corpus)
        else:
            _unpack(SOURCES[name], scratch, corpus.root)
        if name == "long-files":
            _keep_long_files(corpus.root)
        _start(corpus)
        corpus.git("tag", "packages")
        corpus.git("gc", "--quiet")
    corpus.restart()
    return corpus


def written(name: str, scratch: Path, files: Mapping[str, str]) -> Corpus:
    corpus = Corpus(scratch / name)
    shutil.rmtree(corpus.root, ignore_errors=True)
    corpus.root.mkdir()
    corpus.write(files)
    _start(corpus)
    return corpus


def _unpack(requirements: Sequence[str], scratch: Path, root: Path) -> None:
    for index, requirement in enumerate(requirements):
        shutil.copytree(unpacked(requirement, scratch), root / f"package{index}" if len(requirements) > 1 else root)


def _assemble_workspace(requirements: Sequence[str], scratch: Path, corpus: Corpus) -> None:
    """The packages of one monorepo as they stand in it: without their build output, and entered at their source."""
    for requirement in requirements:
        package = unpacked(requirement, scratch)
        manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
        for key in ("exports", "module", "types", "jest"):
            manifest.pop(key, None)
        manifest["main"] = "./src/index.ts"
        folder = "packages/" + manifest["name"].rpartition("/")[2]
        shutil.copytree(package / "src", corpus.root / folder / "src")
        corpus.write({f"{folder}/package.json": json.dumps(manifest, indent=2)})
    corpus.write({"package.json": json.dumps({"name": "monorepo", "private": True, "workspaces": ["packages/*"]})})


def _keep_long_files(root: Path) -> None:
    for file in [file for file in root.rglob("*") if file.is_file()]:
        if file.suffix != ".py" or file.read_bytes().count(b"\n") < LONG_LINES:
            file.unlink()


def _start(corpus: Corpus) -> None:
    corpus.git("init", "--quiet", "--initial-branch=main")
    corpus.commit()
