"""Text with its layout taken out, so that a formatter's output equals its input."""

from hashlib import blake2b

_QUOTES, _LAYOUT = b"\"'`", b" \t\f\v\r,;|&()\\"
_PLAIN = bytes(range(256)).lower().translate(bytes.maketrans(_QUOTES, b'"""'))


def _squeezed(text: str, dropped: bytes = _LAYOUT + _QUOTES) -> bytes:
    """On bytes, `translate` stays quick when the text is not all ASCII."""
    return text.encode(errors="replace").translate(_PLAIN, dropped)


def squeeze(text: str, keep_quotes: bool = False) -> str:
    """Drop what formatters add, remove or respell, but keep the line breaks. Quotes that are kept become `"`."""
    return _squeezed(text.removeprefix("\ufeff"), _LAYOUT + _QUOTES * (not keep_quotes)).decode()


def fingerprint(text: str) -> str:
    return blake2b(_squeezed(text).replace(b"\n", b""), digest_size=8).hexdigest()
