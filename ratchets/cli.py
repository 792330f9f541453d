"""The command line. It imports next to nothing, so that git is at work while the rest loads."""

from __future__ import annotations

import os
import sys
from importlib import import_module

from ratchets import __version__
from ratchets.errors import RatchetError

_NEEDS_NO_REPOSITORY = ("explain", "completion")


def main(argv: list[str]) -> int:
    """Run one command. 0: nothing blocks. 1: an error finding. 2: could not check."""
    try:
        status = _dispatch(argv)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except RatchetError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return _fail("interrupted; no file is half written")
    except OSError as error:
        return _fail(f"{error.filename or 'input or output'}: {error.strerror or error}; fix that and run it again")
    except Exception as error:
        if os.environ.get("RATCHET_DEBUG"):
            raise
        return _fail(f"a fault in ratchet itself ({error!r}); please report it, with the output of RATCHET_DEBUG=1")
    return status


def _dispatch(argv: list[str]) -> int:
    if argv == ["--version"]:
        print(f"ratchet {__version__}")
        return 0
    from ratchets.arguments import parse

    try:
        args = parse(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    if args.command in _NEEDS_NO_REPOSITORY:
        return int(import_module(f"ratchets.commands.{args.command}").run(args))
    from ratchets.git.repository import Repository

    repo = Repository()
    with repo.watching(not getattr(args, "staged", False), with_ignored=args.command == "run") as watch:
        if getattr(args, "base", None):
            repo.expect_ref(args.base)
        from ratchets.renderers.terminal import progress
        from ratchets.workspace import opened

        with opened(repo, watch, progress) as workspace:
            return int(import_module(f"ratchets.commands.{args.command}").run(workspace, args))


def _fail(message: str) -> int:
    from contextlib import suppress

    from ratchets.git.events import on_github
    from ratchets.renderers import github, terminal

    with suppress(OSError):
        terminal.show_failure(message)
        if on_github():
            sys.stderr.write(github.failure(message))
    return 2


def run() -> None:
    """The entry point of the `ratchet` program."""
    import gc

    gc.set_threshold(200_000, 20, 20)  # A run makes many small objects and few cycles.
    _replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    status = main(sys.argv[1:])
    if sys.platform == "linux":  # Elsewhere the workers' semaphores need an orderly exit.
        try:
            sys.stderr.flush()
        finally:
            os._exit(status)  # Everything is written and closed; tearing the interpreter down would only add time.
    sys.exit(status)


def _replace_closed_streams() -> None:
    """After `2>&-` Python has no `sys.stderr`, and the next file that is opened would get its number."""
    for descriptor in (0, 1, 2):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)  # It gets the lowest free number: this one.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
