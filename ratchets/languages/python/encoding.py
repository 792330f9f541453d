"""A Python file's bytes as text. It is UTF-8, unless one of its first two lines names another encoding."""

from ratchets.errors import Unmeasurable
from ratchets.languages.base import unified

_USUAL = b"coding: utf-8 -*-"
_REMEDY = "save it as UTF-8 or exclude it"


def decode(data: bytes) -> str:
    try:
        if b"coding" not in _first_two_lines(data).replace(_USUAL, b""):
            return unified(data.decode().removeprefix("\ufeff"))
        from importlib.util import decode_source

        return decode_source(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unmeasurable(f"it is not in its encoding, {error.encoding}; {_REMEDY}", line) from error
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise Unmeasurable(f"its first two lines name no encoding that fits it; {_REMEDY}") from error


def _first_two_lines(data: bytes) -> bytes:
    end = data.find(b"\n", data.find(b"\n") + 1)
    return data if end < 0 else data[:end]
