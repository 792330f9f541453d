"""Starts the user's tool, passes signals on to it, and collects what it prints."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from types import FrameType
from typing import IO, NamedTuple

from ratchets.errors import RatchetError

_SECONDS_TO_STOP = 5
_STOP_SIGNALS = [signal.Signals[name] for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


class Output(NamedTuple):
    command: Sequence[str]
    status: int
    """Below zero for the signal that killed the tool."""
    out: str
    err: str


class Signalled(KeyboardInterrupt):
    """A signal that ends the run as Ctrl-C does."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


class Tool(NamedTuple):
    """A command that is running. It prints to files, so it never waits for ratchet to read."""

    command: Sequence[str]
    process: "subprocess.Popen[bytes]"
    out: IO[bytes]
    err: IO[bytes]

    def wait(self) -> Output:
        status = self.process.wait()
        return Output(self.command, status, _text(self.out), _text(self.err))


def variables() -> dict[str, str]:
    """The user's own, but for one: on GitHub Actions some tools print annotations in place of their report."""
    return {name: value for name, value in os.environ.items() if name != "GITHUB_ACTIONS"}


@contextmanager
def started(command: Sequence[str], cwd: str, env: Mapping[str, str]) -> Iterator[Tool]:
    """If the block is left by an error or a signal, the tool and its children are stopped first."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            process = subprocess.Popen(
                command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True
            )
        except OSError as error:
            remedy = "install it, activate its environment, or give its path"
            raise RatchetError(f"{command[0]} cannot be started ({error.strerror}); {remedy}") from error
        try:
            yield Tool(command, process, out, err)
        except BaseException as error:
            _stop(process, _signal_for(error))
            raise


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """So that a run that is told to end stops its tool and removes its checkout."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handled = [number for number in _STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, _interrupt)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def _interrupt(number: int, _frame: FrameType | None) -> None:
    raise Signalled(number)


def _signal_for(error: BaseException) -> int:
    if isinstance(error, Signalled):
        return error.number
    return signal.SIGINT if isinstance(error, KeyboardInterrupt) else signal.SIGTERM


def _stop(process: "subprocess.Popen[bytes]", number: int) -> None:
    """Ask, and then insist. A second Ctrl-C ends the wait."""
    if hasattr(os, "killpg"):
        with suppress(OSError, subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(process.pid, number)
            process.wait(_SECONDS_TO_STOP)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="surrogateescape")
