"""The comments of ruff, flake8, pylint and bandit."""

import re
from collections.abc import Iterator

from ratchets.languages.directives import CLOSE, FILE, LINE, NEXT, OPEN, OPEN_INSIDE, Comment, Directive, Form, names
from ratchets.languages.python.suppressions import outline

_CODE = r"[A-Z]+[0-9]+"
_CODES = rf"(?:{_CODE}[,\s]*)+"
_PYLINT_VERB = r"(?<![\w-])(skip-file|disable-all|disable-next|disable-msg|enable-msg|disable|enable)\b"
_PYLINT_WORD = r"[\w-]{2,}|[CREIWF]"
_PYLINT_GROUPS = """
    c r w e f i async basic classes dataclass design exceptions format imports
    lambda-expressions logging main match_statements method_args metrics miscellaneous modified_iteration nested_min_max
    newstyle nonascii-checker refactoring similarities spelling stdlib string threading typecheck unicode_checker
    looping-through-iterator unnecessary_ellipsis unsupported_version variables
"""
_PYLINT_MESSAGE = r"[A-Za-z]\d{4}|[a-z]+(?:-[a-z]+)+|fixme|unreachable"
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
    if gap != " ":
        yield from _ruff_noqa(rest, LINE)
    elif listed := re.match(rf"(?i):\s?({_CODES})", rest):
        if rules := _codes(" ".join(filter(str.isupper, names(listed[1])))):
            yield Directive("noqa", rules, LINE)
    else:
        unread = rest.lstrip().startswith((":", "[")) or re.match(rf"\s*{_CODES}", rest)
        yield Directive("noqa", (), LINE, detail="codes count only in the form `# noqa: E501`" if unread else "")


def _codes(listed: str) -> tuple[str, ...]:
    """ruff needs nothing between two of them."""
    return tuple(dict.fromkeys(re.findall(_CODE, listed)))


def _ruff_noqa(rest: str, extent: str) -> Iterator[Directive]:
    if listed := re.match(rf"\s*:\s*({_CODES})", rest):
        yield Directive("noqa", _codes(listed[1]), extent)
    elif re.match(r"\s*\Z|\s+[^\s:]", rest):
        yield Directive("noqa", (), extent)


def _flake8_file(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if comment.alone:
        detail = "flake8 skips the whole file, whatever codes follow" if match[1].lstrip().startswith(":") else ""
        yield Directive("noqa", (), FILE, detail=detail)


def _ruff_file(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    if comment.alone:
        yield from _ruff_noqa(match[1], FILE)


def _ruff_brackets(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """`enable` ends only a `disable` that has the same codes in the same order."""
    verb, listed = match[1], names(match[2])
    rules = tuple(name for name in listed if re.fullmatch(rf"{_CODE}|[a-z][a-z0-9-]+", name))
    if not rules:
        return
    if verb == "ignore":
        yield Directive("noqa", rules, comment.extent)
    elif comment.alone and verb == "file-ignore":
        yield Directive("noqa", rules, FILE)
    elif comment.alone:
        extent = OPEN if verb == "disable" else CLOSE
        yield Directive("noqa", rules, extent, reach=outline.rest_of_block, pair=",".join(listed))


def _pylint(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """One comment may hold several verbs, each with its list."""
    _, *parts = re.split(_PYLINT_VERB, match[1])
    for verb, rest in zip(parts[::2], parts[1::2], strict=True):
        listed = _pylint_names(rest) if re.match(r"[^\w=]*=", rest) else []
        if verb in ("skip-file", "disable-all"):
            yield Directive("pylint", (), FILE)
        elif verb == "disable" and "all" in listed:
            yield Directive("pylint", (), FILE, detail="pylint skips the whole file, wherever `disable=all` stands")
        elif comment.alone or verb.startswith("disable"):
            yield from _pylint_messages(_pylint_placed(verb, comment), listed)


def _pylint_names(listed: str) -> list[str]:
    """pylint tries every word, and prose often follows. After a space, only what it may know is taken for a name."""
    found = []
    for item in listed.split(","):
        words = re.findall(_PYLINT_WORD, item)
        found += words[:1]
        found += filter(_may_be_known, words[1:])
    return list(dict.fromkeys(found))


def _may_be_known(word: str) -> bool:
    """The category `I` holds only notes, and in prose it is the pronoun."""
    return bool(re.fullmatch(_PYLINT_MESSAGE, word)) or (_is_group(word) and word != "I")


def _is_group(name: str) -> bool:
    return name == "all" or name.lower() in _PYLINT_GROUPS.split()


def _pylint_messages(placed: Directive, listed: list[str]) -> Iterator[Directive]:
    groups = list(filter(_is_group, listed))
    if "all" in groups:
        yield placed
    elif groups and placed.extent != CLOSE:
        yield placed._replace(detail=f"`{groups[0]}` is a whole group of messages")
    if rules := tuple(name for name in listed if name not in groups and name != "ALL"):
        yield placed._replace(rules=rules)


def _pylint_placed(verb: str, comment: Comment) -> Directive:
    """A blanket directive with the extent that the verb has at this place."""
    if verb == "disable-next":
        return Directive("pylint", (), NEXT, reach=outline.statement_below)
    if not comment.alone:
        return Directive("pylint", (), LINE, reach=outline.pylint_statement)
    if verb.startswith("enable"):
        return Directive("pylint", (), CLOSE, reach=outline.pylint_rest_of_block)
    if comment.leading and not comment.indented:
        return Directive("pylint", (), OPEN)  # The usual place, whose reach is known without an outline.
    return Directive("pylint", (), OPEN_INSIDE if comment.indented else OPEN, reach=outline.pylint_rest_of_block)


def _bandit(match: re.Match[str], comment: Comment) -> Iterator[Directive]:
    """Of words that only commas join, bandit reads the last. If it knows none that it reads, it silences all."""
    read = re.findall(r"(?i)(?:(B\d+|[a-z\d_]+),?)+", match[1])
    if any(map(_is_bandit_test, read)):
        words = dict.fromkeys([*re.findall(r"\w+", match[1]), *read])
        yield Directive("nosec", tuple(filter(_is_bandit_test, words)), LINE)
    else:
        yield Directive("nosec", (), LINE, detail="bandit reads no test that it knows in it" if read else "")


def _is_bandit_test(word: str) -> bool:
    return bool(re.fullmatch(_BANDIT_ID, word)) or word in _BANDIT_NAMES.split()


FORMS = (
    Form("noqa", r"(?i)#(\s*)noqa([^#]*)", _noqa),
    Form("flake8", r"(?i)#\s*flake8\s*[:=]\s*noqa([^#]*)", _flake8_file),
    Form("ruff", r"#\s*ruff\s*:\s*(?i:noqa)([^#]*)", _ruff_file),
    Form("ruff", r"#\s*ruff\s*:\s*(ignore|file-ignore|disable|enable)\s*\[([^\]#]*)\]", _ruff_brackets),
    Form("pylint:", r"\bpylint:([^;#]*)", _pylint),
    Form("nosec", r"#\s*nosec:?([^#]*)", _bandit),
)
