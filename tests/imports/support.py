"""Short ways to ask the command about imports."""

import json


def rule(kind="imports", **settings):
    """JSON spells strings, lists and booleans as TOML does."""
    lines = (f"{key} = {_toml(value)}\n" for key, value in settings.items())
    return f"[rules.{kind}]\n" + "".join(lines)


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)


def package(name, **fields):
    return json.dumps({"name": name, **fields}, indent=2) + "\n"


def sites(repo, files, **settings):
    """`path:line key` of each counted site of one rule."""
    repo.git("init", "--quiet")
    repo.write({"ratchet.toml": rule(baseline=False, **settings), **files})
    result = repo.run("report")
    assert result.status == 0, result
    (report,) = result.json["rules"].values()
    found = ((path, site) for path, entry in sorted(report["files"].items()) for site in entry["sites"])
    return [f"{path}:{site['line']} {site['key']}" for path, site in found if site["exemption"] is None]


def lines_of(repo, files, **settings):
    """The line of each counted site."""
    return [int(site.partition(" ")[0].rpartition(":")[2]) for site in sites(repo, files, **settings)]


def messages(result, code="growth"):
    return "\n".join(finding["message"] for finding in result.findings(code))


def unmeasured(result):
    assert result.status == 2, result
    return [f"{finding['path']}:{finding['line']}" for finding in result.findings("unmeasured")]
