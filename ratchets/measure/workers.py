"""Scans files: in this process at first, and on every core once the rest is seen to be worth it."""

import os
import signal
import sys
import threading
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, suppress
from typing import Any

from ratchets.errors import RatchetError, Unmeasurable
from ratchets.git.objects import Blob, Objects
from ratchets.git.repository import Repository
from ratchets.kinds.exemptions import allowed
from ratchets.languages.source import Source
from ratchets.measure.kept import KeptSources
from ratchets.rules import Rule
from ratchets.sites import Problem, Site

Job = tuple[Blob, list[int]]
"""A file, and the indexes of the rules that want it. Those that only count come last."""
Result = tuple[Any, ...]
"""A `Problem`, or plain tuples that are quick to store: `()`, or a syntax note and then the sites."""

_TRIAL_SECONDS = 0.05
_WORTH_A_POOL_SECONDS = 0.25
_SURELY_WORTH_A_POOL = 1500
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_CHUNKS_PER_CORE = 24
_MAX_CORES = 32


class Worker:
    def __init__(self, objects: Objects, rules: Sequence[Rule], thorough: bool, kept: KeptSources | None) -> None:
        self.objects, self.rules, self.thorough = objects, rules, thorough
        self._kept = kept

    def __call__(self, job: Job) -> list[Result]:
        blob, wanted = job
        try:
            source = self.objects.source(blob)
        except Unmeasurable as error:
            return [Problem(error.cause)] * len(wanted)
        results = [self.scan(self.rules[index], source) for index in wanted]
        source.close()
        if self._kept and not any(isinstance(result, Problem) for result in results):
            self._kept.add(blob.id, source)
        return results

    def scan(self, rule: Rule, source: Source) -> Result:
        try:
            sites = self._sites(rule, source)
        except Unmeasurable as error:
            return Problem(error.cause, error.line)
        except (RatchetError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic of the native scanner is no `Exception`.
            return Problem(f"the kind {rule.kind_name} failed on it ({error!r:.200}); exclude it and report this")
        return (source.note, *map(tuple, sites)) if sites or source.note else ()

    def _sites(self, rule: Rule, source: Source) -> list[Site]:
        # Tests that stand inside a source file are left out by their place, which a mere count does not have.
        source.counts_only = rule.counts_only and not source.once(source.language.tests)
        find = rule.kind.inventory if self.thorough or rule.counting.needs_every_site else rule.kind.scan
        sites = list(find(source))
        if sites and not rule.settings["tests"] and not rule.kind.reports:
            sites = _outside_tests(source, sites)
        if sites and rule.honours_exemptions and not rule.kind.reports:
            with suppress(Unmeasurable):  # Where comments cannot be read, none exempts anything.
                sites = allowed(source, sites, rule.name)
        return sites


def _outside_tests(source: Source, sites: list[Site]) -> list[Site]:
    """Less the sites in the tests that a source file holds. A site with no extent stands for its whole file."""
    tests = source.once(source.language.tests)
    if not tests:
        return sites
    edges = [source.position(offset) for span in tests for offset in span]
    kept = []
    for site in sites:
        start = (site.line, site.column)
        is_inside = bisect_right(edges, start) % 2 == 1
        if not is_inside or start == (site.end_line, site.end_column):
            kept.append(site)
    return kept


def run(repo: Repository, worker: Worker, jobs: list[Job]) -> Iterator[list[Result]]:
    """The results of each job, in order."""
    cores = min(_usable_cores(), _MAX_CORES)
    if jobs:
        yield worker(jobs[0])  # It is not timed, since it pays for importing its language.
    jobs = jobs[1:]
    started = time.monotonic()
    for done, job in enumerate(jobs, 1):
        yield worker(job)
        left = len(jobs) - done
        if cores > 1 and left > 1 and _is_worth_a_pool(time.monotonic() - started, done, left):
            yield from _in_pool(repo, worker, jobs[done:], min(cores, left))
            return


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _is_worth_a_pool(seconds: float, done: int, left: int) -> bool:
    if left > _SURELY_WORTH_A_POOL:
        return True
    return seconds > _TRIAL_SECONDS and seconds / done * left > _WORTH_A_POOL_SECONDS


def _in_pool(repo: Repository, worker: Worker, jobs: list[Job], cores: int) -> Iterator[list[Result]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context(_START_METHOD if threading.active_count() == 1 else "spawn")  # A fork copies held locks.
    try:
        with _spawning_safely():
            pool = ProcessPoolExecutor(cores, context, _start, (repo, worker.rules, worker.thorough))
    except (OSError, NotImplementedError):  # A sandbox without semaphores.
        yield from (worker(job) for job in jobs)
        return
    try:
        with _spawning_safely():  # Every worker starts here, as the jobs are handed in.
            results = pool.map(_work, jobs, chunksize=max(len(jobs) // (cores * _CHUNKS_PER_CORE), 1))
        yield from results
    except BrokenProcessPool as error:
        raise RatchetError("a worker process was killed, perhaps for lack of memory; run the command again") from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _spawning_safely() -> Iterator[None]:
    """A process is spawned as `python -c`, which imports from the current folder first: from the checkout."""
    with ExitStack() as undo:
        if not os.environ.get("PYTHONSAFEPATH"):
            os.environ["PYTHONSAFEPATH"] = "1"
            undo.callback(os.environ.pop, "PYTHONSAFEPATH", None)
        if sys.flags.ignore_environment and not sys.flags.safe_path:  # It inherits `-E`, and so ignores the variable.
            undo.enter_context(chdir(os.path.dirname(os.__file__)))
        yield


_this_process: list[Worker] = []


def _start(repo: Repository, rules: Sequence[Rule], thorough: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _this_process.append(Worker(Objects(repo), rules, thorough, kept=None))


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(job: Job) -> list[Result]:
    return _this_process[0](job)
