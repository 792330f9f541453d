"""What a made-up job is, and how it becomes a repository."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tools.bench import corpora
from tools.bench.branches import CHECK, adopted
from tools.bench.corpora import Corpus
from tools.bench.shapes.texts import numbered
from tools.bench.timing import Command

WITH_ARTIFACTS = (*CHECK, "--artifacts")


class Job(NamedTuple):
    base: Mapping[str, str]
    """The files of `main`. `init` adds the baselines, and the configuration if there is none."""
    head: Mapping[str, str | None]
    """What the branch writes, and with `None` deletes."""
    words: Sequence[str] = CHECK
    status: int = 1
    then: Callable[[Corpus], object] = lambda corpus: None
    """Runs once, after the branch is committed."""


class Shape(NamedTuple):
    title: str
    """With `{}` for the size."""
    size: int
    job: Callable[[int], Job]


def prepared(job: Job, name: str, scratch: Path) -> tuple[Corpus, Command]:
    """The command starts each time from the branch's commit, with no cache."""
    corpus = adopted(corpora.written(name, scratch, job.base))
    corpus.write(job.head)
    corpus.commit()
    job.then(corpus)

    def reset() -> None:
        corpus.git("reset", "--quiet", "--hard")
        corpus.git("clean", "--quiet", "-df")
        corpus.drop_cache()

    return corpus, Command(job.words, reset, (job.status,))


def edited(config: Mapping[str, str], path: str, old: str, new: str, around: str = "{}") -> Callable[[int], Job]:
    """One file of many numbered pieces, in place of the `{}` of `around`. The branch edits each, and adds one."""

    def job(count: int) -> Job:
        before = around.replace("{}", numbered(old, count))
        after = around.replace("{}", numbered(new, count + 1))
        return Job({**config, path: before}, {path: after})

    return job
