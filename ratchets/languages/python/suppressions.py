"""The suppression comments of Python's tools. Where tools disagree, the reading that silences more wins."""

import re
from collections.abc import Iterator

from ratchets.languages.directives import BLOCK, CLOSE, FILE, LINE, NEXT, OPEN, Comment, Directive, Form, names
from ratchets.sites import Span

_CODES = r"(?:[A-Z]+[0-9]+[,\s]*)+"
_BRACKETS = r"(?:\s*\[([^\]#]*)\])?"
_RUFF_EXTENTS = {"file-ignore": FILE, "disable": OPEN, "enable": CLOSE}
_PYLINT_GROUPS = """
    all c r w e f i async basic classes dataclass design exceptions format imports
    lambda-expressions logging main match_statements method_args metrics miscellaneous modified_iteration nested_min_max
    newstyle nonascii-checker refactoring similarities spelling stdlib string threading typecheck unicode_checker
    looping-through-iterator unnecessary_ellipsis unsupported_version variables
"""
_PYLINT_MESSAGE = r"[A-Z]\d{4}|[a-z]+(?:-[a-z]+)+"
_BANDIT_ID = r"B(?:001|10[1-8]|11[023]|20[12]|30[1-8]|31\d|32[134]|40[1-9]|41[1-35]|50[1-9]|60[1-9]|61[0-5]|70[1-4])"
_BANDIT_NAMES = """
    assert_used exec_used set_bad_file_permissions hardcoded_bind_all_interfaces hardcoded_password_string
    hardcoded_password_funcarg hardcoded_password_default hardcoded_tmp_directory try_except_pass try_except_continue
    request_without_timeout flask_debug_true tarfile_unsafe_members pickle marshal md5 ciphers cipher_modes mktemp_q
    eval mark_safe urllib_urlopen random telnetlib xml_bad_cElementTree xml_bad_ElementTree xml_bad_expatreader
    xml_bad_expatbuilder xml_bad_sax xml_bad_minidom xml_bad_pulldom ftplib unverified_context
    hashlib_insecure_functions import_telnetlib import_ftplib import_pickle import_subprocess import_xml_etree
    import_xml_sax import_xml_expat import_xml_minidom import_xml_pulldom import_xmlrpclib import_httpoxy
    import_pycrypto import_pyghmi request_with_no_cert_validation ssl_with_bad_version ssl_with_bad_defaults
    ssl_with_no_version weak_cryptographic_key yaml_load ssh_no_host_key_verification snmp_insecure_version
    snmp_weak_cryptography paramiko_calls subprocess_popen_with_shell_equals_true subprocess_without_shell_equals_true
    any_other_function_with_shell_equals_true start_process_with_a_shell start_process_with_no_shell
    start_process_with_partial_path hardcoded_sql_expressions linux_commands_wildcard_injection django_extra_used
    django_rawsql_used logging_config_insecure_listen trojansource pytorch_load huggingface_unsafe_download
    jinja2_autoescape_false use_of_mako_templates django_mark_safe markupsafe_markup_xss
"""


def _noqa(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """flake8 reads exactly `# noqa`, as a blanket one unless codes follow closely. ruff takes any spacing."""
    gap, rest = match[1], match[2]
    if gap == " " and (codes := re.match(rf"(?i):\s?({_CODES})", rest)):
        if rules := tuple(filter(str.isupper, names(codes[1]))):
            yield Directive("noqa", rules, LINE)
    elif gap == " ":
        unread = rest.lstrip().startswith((":", "[")) or re.match(rf"\s*{_CODES}", rest)
        yield Directive("noqa", (), LINE, detail="codes count only in the form `# noqa: E501`" if unread else "")
    else:
        yield from _ruff_noqa(rest, LINE)


def _ruff_noqa(rest: str, extent: str) -> Iterator[Directive]:
    if codes := re.match(rf"\s*:\s*({_CODES})", rest):
        yield Directive("noqa", names(codes[1]), extent)
    elif re.match(r"\s*\Z|\s+[^\s:]", rest):
        yield Directive("noqa", (), extent)


def _file_noqa(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if comment.alone and match[1] == "ruff":
        yield from _ruff_noqa(match[2], FILE)
    elif comment.alone:
        detail = "flake8 skips the whole file, whatever codes follow" if match[2].lstrip().startswith(":") else ""
        yield Directive("noqa", (), FILE, detail=detail)


def _ruff_brackets(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    rules = tuple(name for name in names(match[2]) if re.fullmatch(r"[A-Z]+[0-9]+|[a-z][a-z0-9-]+", name))
    if rules and (comment.alone or match[1] == "ignore"):
        yield Directive("noqa", rules, _RUFF_EXTENTS.get(match[1], comment.extent))


def _ignore(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """`type: ignore` and each checker's own spelling of it. Before any code, it covers the file."""
    tool = "type-ignore" if match[1] in ("type", "mypy") else match[1]
    whole_file = comment.leading and match[1] in ("type", "ty")
    if whole_file and match[1] == "type" and names(match[2]):
        yield Directive(tool, (), FILE, detail="at the top, pyright skips the whole file, whatever codes follow")
    else:
        yield Directive(tool, names(match[2]), FILE if whole_file else comment.extent)


def _mypy_settings(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if not comment.alone:
        return
    settings = re.findall(r'([\w-]+)\s*(?:=\s*("[^"]*"|[^,]*))?', match[1].partition("#")[0])
    for key, value in ((key.replace("_", "-"), value.strip()) for key, value in settings):
        if key == "ignore-errors" and value.lower() not in ("false", "no", "off", "0"):
            yield Directive("type-ignore", (), FILE)
        elif key == "disable-error-code" and names(value):
            yield Directive("type-ignore", names(value), FILE)


def _pyright_settings(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if comment.alone and (rules := re.findall(r"\b(report\w+)\s*=\s*(?:false|none)\b", match[1])):
        yield Directive("pyright", tuple(rules), FILE)


def _pyrefly_file(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if comment.leading:
        yield Directive("pyrefly", names(match[1]), FILE)


def _pylint(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """On a line of its own, `disable` reaches to the end of the indented block, or of the module."""
    verb, items = match[1], [item.split() for item in (match[2] or "").split(",")]
    # Prose often follows. After a space, only what looks like a message is one.
    listed = names(" ".join(w for item in items for w in item if w is item[0] or re.fullmatch(_PYLINT_MESSAGE, w)))
    if verb in ("skip-file", "disable-all"):
        yield Directive("pylint", (), FILE)
        return
    extent = CLOSE if verb == "enable" else NEXT if verb == "disable-next" else LINE
    if extent == LINE and comment.alone:
        extent = BLOCK if comment.indented else OPEN
    groups = [name for name in listed if name.lower() in _PYLINT_GROUPS.split()]
    if groups and (extent != CLOSE or "all" in groups):
        detail = "" if "all" in groups else f"`{groups[0]}` is a whole group of messages"
        yield Directive("pylint", (), extent, detail=detail)
    if rules := tuple(name for name in listed if name not in groups):
        yield Directive("pylint", rules, extent)


def _bandit(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    words = re.findall(r"\w+", match[1])
    rules = [word for word in words if re.fullmatch(_BANDIT_ID, word) or word in _BANDIT_NAMES.split()]
    detail = "it names no test that bandit knows" if words and not rules else ""
    yield Directive("nosec", tuple(dict.fromkeys(rules)), LINE, detail=detail)


def _coverage(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    yield Directive("coverage", (f"no-{match[1].lower()}",), LINE)


def _formatter(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """A trailing `off` skips one line, in ruff."""
    closes = match[1] in ("on", "enable")
    if comment.alone and match[1] != "skip":
        yield Directive("fmt", ("off",), CLOSE if closes else OPEN)
    elif not comment.alone and not closes:
        yield Directive("fmt", ("skip",), LINE)


def _isort(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if match[2] == "skip_file":
        yield Directive("isort", ("skip",), FILE)
    elif match[2] == "skip" and not comment.alone:
        yield Directive("isort", ("skip",), LINE)
    elif match[2] != "skip" and match[1] and comment.alone:
        yield Directive("isort", ("off",), OPEN if match[2] == "off" else CLOSE)


def in_docstrings(text: str, docstrings: list[Span]) -> Iterator[Directive]:
    """isort looks for this form on every line, and documents it for the module's docstring."""
    for docstring in docstrings:
        if match := re.compile(r"isort: ?skip_file").search(text, *docstring):
            yield Directive("isort", ("skip",), FILE, *match.span())


FORMS: tuple[Form, ...] = (
    ("noqa", r"(?i)#(\s*)noqa([^#]*)", _noqa),
    ("noqa", r"#\s*(ruff(?=\s*:)|(?i:flake8))\s*[:=]\s*(?i:noqa)([^#]*)", _file_noqa),
    ("ruff", r"#\s*ruff\s*:\s*(ignore|file-ignore|disable|enable)\s*\[([^\]#]*)\]", _ruff_brackets),
    ("ignore", rf"#\s*(type|mypy|pyright|ty|pyrefly)\s*:\s*ignore(?![\w-]){_BRACKETS}", _ignore),
    ("mypy:", r"\A# mypy: (.*)", _mypy_settings),
    ("pyright:", r"\A#\s*pyright:(.*)", _pyright_settings),
    ("pyrefly", rf"#\s*pyrefly\s*:\s*ignore-errors\b{_BRACKETS}", _pyrefly_file),
    (
        "pylint",
        r"\bpylint\s*:\s*(skip-file|disable-all|disable-next|disable(?:-msg)?|enable)\b(?:\s*=([\w\s,-]*))?",
        _pylint,
    ),
    ("nosec", r"#\s*nosec:?([^#]*)", _bandit),
    ("pragma", r"(?i)#\s*pragma[:\s]?\s*no\s*(cover|branch)", _coverage),
    ("fmt", r"[#;]\s*fmt\s*:\s*(skip|off|on)\s*(?=[#;]|\Z)", _formatter),
    ("yapf", r"#\s*yapf\s*:\s*(disable|enable)\s*(?=#|\Z)", _formatter),
    ("isort:", r"isort:( ?)(skip_file|skip|off|on)\b", _isort),
)
