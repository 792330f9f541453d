"""Text with its layout taken out, so that a formatter's output equals its input."""

from hashlib import blake2b

_LOWER = bytes(range(256)).lower()
_LAYOUT = b" \t\f\v\r\"'`,;|&()\\"


def _squeezed(text: str) -> bytes:
    """On bytes, `translate` stays quick when the text is not all ASCII."""
    return text.encode(errors="replace").translate(_LOWER, _LAYOUT)


def squeeze(text: str) -> str:
    """Drop what formatters add, remove or respell, but keep the line breaks."""
    return _squeezed(text.removeprefix("\ufeff")).decode()


def fingerprint(text: str) -> str:
    return blake2b(_squeezed(text).replace(b"\n", b""), digest_size=8).hexdigest()
