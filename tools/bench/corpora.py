"""Git repositories made of published packages, and the branches that are checked in them."""

import os
import random
import shutil
import subprocess
import time
from collections.abc import Sequence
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

    def sources(self) -> list[str]:
        """The files that are neither tests nor declarations."""
        paths = self.git("ls-files", "-z", "*.py", "*.ts").split("\0")
        return [path for path in paths if path and not any(word in path for word in _NOT_SOURCE)]

    def add_debt(self, count: int) -> list[str]:
        """A cast and a suppression in each of some random files."""
        chosen = sorted(random.Random(1).sample(self.sources(), count))
        for path in chosen:
            with (self.root / path).open("a", encoding="utf-8") as file:
                file.write("\n" + _DEBT[Path(path).suffix])
        return chosen

    def add_history(self, commits: int) -> None:
        """Each commit adds a cast and a suppression to three random files."""
        chance, sources = random.Random(1), self.sources()
        stream: list[bytes] = []
        contents: dict[str, bytes] = {}
        for index in range(commits):
            stream.append(b"commit refs/heads/history\ncommitter B <b@example.com> %d +0000\ndata 0\n" % (3600 * index))
            if index == 0:
                stream.append(b"from refs/heads/main\n")
            for path in chance.sample(sources, 3):
                old = contents.get(path) or (self.root / path).read_bytes()
                contents[path] = old + b"\n" + _DEBT[Path(path).suffix].encode()
                stream.append(b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(contents[path]), contents[path]))
        self.git("fast-import", "--quiet", "--force", feed=b"".join(stream))


def published(name: str, scratch: Path, copies: int = 1) -> Corpus:
    """Built once, and then reset."""
    corpus = Corpus(scratch / (name if copies == 1 else f"{name}-{copies}"))
    if not (corpus.root / ".git/packed-refs").exists():
        shutil.rmtree(corpus.root, ignore_errors=True)
        if copies == 1:
            _unpack(SOURCES[name], scratch, corpus.root)
        else:
            _unpack_copies(SOURCES[name], scratch, corpus.root, copies)
        if name == "long-files":
            _keep_long_files(corpus.root)
        _start(corpus)
    corpus.restart()
    return corpus


def written(name: str, scratch: Path, files: dict[str, str]) -> Corpus:
    corpus = Corpus(scratch / name)
    shutil.rmtree(corpus.root, ignore_errors=True)
    for path, text in files.items():
        (corpus.root / path).parent.mkdir(parents=True, exist_ok=True)
        (corpus.root / path).write_text(text, encoding="utf-8")
    _start(corpus)
    return corpus


def _unpack(requirements: Sequence[str], scratch: Path, root: Path) -> None:
    for index, requirement in enumerate(requirements):
        shutil.copytree(unpacked(requirement, scratch), root / f"package{index}" if len(requirements) > 1 else root)


def _unpack_copies(requirements: Sequence[str], scratch: Path, root: Path, copies: int) -> None:
    """Each copy differs from the others by a comment, so that no blob is shared."""
    for copy in range(copies):
        folder = root / f"copy{copy}"
        _unpack(requirements, scratch, folder)
        for file in folder.rglob("*.py"):
            file.write_bytes(file.read_bytes() + f"\n# {folder.name}\n".encode())


def _keep_long_files(root: Path) -> None:
    for file in [file for file in root.rglob("*") if file.is_file()]:
        if file.suffix != ".py" or file.read_bytes().count(b"\n") < LONG_LINES:
            file.unlink()


def _start(corpus: Corpus) -> None:
    corpus.git("init", "--quiet", "--initial-branch=main")
    corpus.commit()
    corpus.git("tag", "packages")
    corpus.git("gc", "--quiet")
