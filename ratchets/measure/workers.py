"""Scans files: in this process at first, and on every core once the rest is seen to be worth it."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ratchets.errors import RatchetError, Unmeasurable
from ratchets.git.objects import STORED, Blob, Objects
from ratchets.git.repository import Repository
from ratchets.kinds.exemptions import allowed
from ratchets.languages.source import Source
from ratchets.rules import Rule
from ratchets.sites import Problem

Job = tuple[Blob, list[int]]
"""A file, and the indexes of the rules that want it."""
Result = tuple[Any, ...]
"""A `Problem`, or plain tuples that are quick to store: `()`, or a syntax note and then the sites."""

_TRIAL_SECONDS, _WORTH_A_POOL_SECONDS = 0.05, 0.25
_SURELY_WORTH_A_POOL = 1500
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_CHUNKS_PER_CORE, _MAX_CORES = 24, 32


class Worker(NamedTuple):
    objects: Objects
    rules: Sequence[Rule]
    thorough: bool

    def __call__(self, job: Job) -> list[Result]:
        blob, wanted = job
        try:
            source = self.objects.source(blob)
        except Unmeasurable as error:
            return [Problem(error.cause)] * len(wanted)
        results = [self.scan(self.rules[index], source) for index in wanted]
        source.close()
        return results

    def scan(self, rule: Rule, source: Source) -> Result:
        try:
            sites = list((rule.kind.inventory if self.thorough or rule.is_bounded else rule.kind.scan)(source))
            if sites and rule.honours_exemptions and not rule.kind.reports:
                with suppress(Unmeasurable):  # Where comments cannot be read, none exempts anything.
                    sites = allowed(source, sites, rule.name)
        except Unmeasurable as error:
            return Problem(error.cause, error.line)
        except (RatchetError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic of the native scanner is no `Exception`.
            return Problem(f"the kind {rule.kind_name} failed on it ({error!r:.200}); exclude it and report this")
        return (source.note, *map(tuple, sites)) if sites or source.note else ()


def run(repo: Repository, worker: Worker, jobs: list[Job]) -> Iterator[list[Result]]:
    """The results of each job, in order."""
    stored = [blob.id for blob, _ in jobs if blob.where == STORED]
    worker.objects.expect(len(stored))
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    started = time.monotonic()
    for done, job in enumerate(jobs, 1):
        yield worker(job)
        spent, left = time.monotonic() - started, len(jobs) - done
        is_worth_it = left > _SURELY_WORTH_A_POOL or (
            spent > _TRIAL_SECONDS and spent / done * left > _WORTH_A_POOL_SECONDS
        )
        if usable > 1 and left > 1 and is_worth_it:
            yield from _in_pool(repo, worker, jobs[done:], min(usable, left, _MAX_CORES), len(stored))
            return


def _in_pool(repo: Repository, worker: Worker, jobs: list[Job], cores: int, stored: int) -> Iterator[list[Result]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context(_START_METHOD if threading.active_count() == 1 else "spawn")  # A fork copies held locks.
    try:
        pool = ProcessPoolExecutor(cores, context, _start, (repo, worker.rules, worker.thorough, stored))
    except (OSError, NotImplementedError):  # A sandbox without semaphores.
        yield from (worker(job) for job in jobs)
        return
    try:
        yield from pool.map(_work, jobs, chunksize=max(len(jobs) // (cores * _CHUNKS_PER_CORE), 1))
    except BrokenProcessPool as error:
        raise RatchetError("a worker process was killed, perhaps for lack of memory; run the command again") from error
    finally:
        pool.shutdown(cancel_futures=True)


_this_process: list[Worker] = []


def _start(repo: Repository, rules: Sequence[Rule], thorough: bool, stored: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _this_process.append(Worker(Objects(repo), rules, thorough))
    _this_process[0].objects.expect(stored)


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(job: Job) -> list[Result]:
    return _this_process[0](job)
