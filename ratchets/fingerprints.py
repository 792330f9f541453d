"""Text with its layout taken out, so that a formatter's output equals its input."""

_QUOTES = b"\"'`"
_LAYOUT = b" \t\f\v\r,;|&()\\"
_RESPELLED = bytes(range(256)).lower().translate(bytes.maketrans(_QUOTES, b'"""'))
"""A table for `translate`: lower case, and `"` for every quote."""


def _squeezed(text: str, dropped: bytes) -> bytes:
    """On bytes, `translate` stays quick when the text is not all ASCII."""
    return text.encode(errors="replace").translate(_RESPELLED, dropped)


def squeeze(text: str, keep_quotes: bool = False) -> str:
    """Drop what formatters add, remove or respell, but keep the line breaks. Quotes that are kept become `"`."""
    dropped = _LAYOUT if keep_quotes else _LAYOUT + _QUOTES
    return _squeezed(text.removeprefix("\ufeff"), dropped).decode()


def fingerprint(text: str) -> str:
    """A short hash that is the same however the text is wrapped or formatted."""
    from hashlib import blake2b

    return blake2b(_squeezed(text, _LAYOUT + _QUOTES + b"\n"), digest_size=8).hexdigest()
