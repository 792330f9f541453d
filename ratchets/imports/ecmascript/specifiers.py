"""What a specifier says by its spelling alone."""

import re

from ratchets.imports.targets import SLASH, Origin, Target

_NODE = """
    _http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _stream_duplex _stream_passthrough
    _stream_readable _stream_transform _stream_wrap _stream_writable _tls_common _tls_wrap assert assert/strict
    async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns dns/promises domain
    events fs fs/promises http http2 https inspector inspector/promises module net os path path/posix path/win32
    perf_hooks process punycode querystring readline readline/promises repl stream stream/consumers stream/promises
    stream/web string_decoder sys timers timers/promises tls trace_events tty url util util/types v8 vm wasi
    worker_threads zlib
"""
BUILT_INS = frozenset(_NODE.split())
PACKAGE_NAME = re.compile(r"@[\w~.-]+/[\w~.-]+|\w[\w~.-]*")
_SCHEME = re.compile(r"[a-z][\w+-]*:")
_QUERY = re.compile(r"(?<=.)[?#].*")
_AS_DATA = re.compile(r"[?&](?:raw|url)(?:&|$)")
_ASSET = re.compile(
    r"\.(?:s?css|sass|less|styl|json|ya?ml|toml|txt|md|html|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf|mp[34]|wasm|node)$"
)


def plain(written: str) -> str:
    """Without a bundler's loaders (`raw-loader!./a`) and query (`./a?worker`)."""
    return _QUERY.sub("", written.rpartition("!")[2]) or written


def inert_origins(written: str, specifier: str) -> tuple[Origin, ...]:
    """An asset need not exist, and a file that is imported as text or as a URL does not run either."""
    if _AS_DATA.search(written):
        return (Origin.MISSING, Origin.FILE)
    return (Origin.MISSING,) if _ASSET.search(specifier) else ()


def is_path(specifier: str) -> bool:
    return specifier in (".", "..") or specifier.startswith(("./", "../", "/"))


def split(specifier: str) -> tuple[str, str]:
    """A bare specifier's package, and the path inside it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def foreign(specifier: str) -> Target | None:
    """A built-in, or a specifier with a scheme: `npm:` and URLs are outside, and the rest comes from the platform."""
    bare = specifier.removeprefix("node:")
    if bare in BUILT_INS:
        names = (specifier, bare, f"node:{bare}")
        return Target(Origin.BUILT_IN, names, SLASH, package="node:" + bare.partition("/")[0])
    if not _SCHEME.match(specifier):
        return None
    if specifier.startswith(("npm:", "jsr:")):
        versioned, inside = split(specifier.partition(":")[2].lstrip("/"))
        package = re.sub(r"(?<=.)@.*", "", versioned)
        return Target(Origin.OUTSIDE, (f"{package}/{inside}".rstrip("/"), specifier), SLASH, package=package)
    if specifier.startswith(("http:", "https:")):
        server = "/".join(specifier.split("/")[:3])
        return Target(Origin.OUTSIDE, (specifier,), SLASH, package=server)
    return Target(Origin.BUILT_IN, (specifier,), SLASH, package=specifier.partition("/")[0])
