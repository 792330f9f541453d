"""Real git repositories, and the command run in them."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from ratchets.cli import main

PROJECT = Path(__file__).parent.parent
GITHUB = {"GITHUB_ACTIONS": "true"}
CAP = "[rules.line-cap]\nmax = 5\n"
CASTS = "[rules.type-assertions]\n"
SUPPRESSIONS = "[rules.suppressions]\n[rules.blanket-suppressions]\n"
ENV_VARS = "[rules.env-vars]\n"


def lines(count, stem="item"):
    """That many distinct lines, valid in Python and in JavaScript."""
    return "".join(f"{stem}_{number} = {number}\n" for number in range(count))


def casts(*names):
    """An import on line 1, then one cast per name."""
    return "".join(["from typing import cast\n", *(f"{name} = cast(str, read_{name}())\n" for name in names)])


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    def findings(self, code=None):
        return [finding for finding in self.json["findings"] if code in (None, finding["code"])]

    @property
    def growth(self):
        """`path:line` of every growth finding."""
        return [f"{finding['path']}:{finding['line']}" for finding in self.findings("growth")]

    @property
    def verdict(self):
        """The exit code, then `code severity` once for each such pair among the findings."""
        return (self.status, *sorted({f"{finding['code']} {finding['severity']}" for finding in self.findings()}))


class Repo:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.root.mkdir(parents=True, exist_ok=True)
        ambient = ("GIT", "CI", "NO_COLOR", "FORCE_COLOR", "PRE_COMMIT")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ambient)}
        self.env.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1", COLUMNS="200")
        self.env.update(GIT_AUTHOR_NAME="Test", GIT_AUTHOR_EMAIL="test@example.com")
        self.env.update(GIT_COMMITTER_NAME="Test", GIT_COMMITTER_EMAIL="test@example.com")

    def git(self, *args, check=True):
        done = subprocess.run(["git", *args], cwd=self.root, env=self.env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text or bytes by path. `None` deletes."""
        for name, content in files.items():
            target = self.root / name
            if content is None:
                target.unlink()
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def entries(self, rule, folder=""):
        """A baseline's entries, as `{"path key": count}`, or `{"key": count}` where they are over the whole scope."""
        table = tomllib.loads(self.read(f"{folder}baselines/{rule}.toml"))
        by_file = {f"{path} {key}": n for path, keys in table.get("files", {}).items() for key, n in keys.items()}
        return by_file | table.get("names", {}) | table.get("scope", {})

    def record_files(self, folder=""):
        return sorted((self.root / folder / "baselines/accepted").glob("*.toml"))

    def records(self, folder=""):
        """`(reason, "rule path key", added, inherited)` for each line of each accepted record."""
        found = []
        for file in self.record_files(folder):
            table = tomllib.loads(file.read_text(encoding="utf-8"))
            places = [
                (f"{rule} {path}", keys) for rule, by in table.get("files", {}).items() for path, keys in by.items()
            ]
            for place, keys in [*places, *table.get("scope", {}).items()]:
                for key, amounts in keys.items():
                    found.append(
                        (table["reason"], f"{place} {key}", amounts.get("added", 0), amounts.get("inherited", 0))
                    )
        return sorted(found)

    def merge_to_main(self):
        """Commit, and move `main` here."""
        self.commit()
        self.git("branch", "--force", "main")

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def adopt(self, config, files=None, init_options=()):
        """Commit the files, the configuration and its baselines on `main`, then switch to the branch `topic`."""
        self.git("init", "--quiet", "--initial-branch=main", *init_options)
        self.write(files or {})
        if config is not None:
            self.write({"ratchet.toml": config})
            result = self.run("init")
            assert result.status == 0, result
        self.commit()
        self.git("switch", "--quiet", "--create", "topic")
        return self

    def land(self, files, merge=True):
        """Commit on `main`, as someone else would, and by default merge that into `topic`."""
        self.git("switch", "--quiet", "main")
        self.commit(files)
        self.git("switch", "--quiet", "topic")
        if merge:
            self.git("merge", "--quiet", "--no-edit", "main")

    def clone(self, *options, name="clone"):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "--quiet", *options, self.root.as_uri(), str(self.root.parent / name))
        return Repo(self.root.parent / name)

    def run(self, *args, env=None, cwd="."):
        """The command, in this process."""
        out, err = io.StringIO(), io.StringIO()
        with (
            mock.patch.dict(os.environ, self.env | (env or {}), clear=True),
            contextlib.chdir(self.root / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            status = main(list(args))
        return Result(status, out.getvalue(), err.getvalue())

    def start(self, *args, env=None, **options):
        """The command, as a process of its own."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
        command = [sys.executable, "-m", "ratchets", *args]
        return subprocess.Popen(command, cwd=self.root, env=self.env | (env or {}), **options)

    def check(self, *args, **options):
        return self.run("check", "--base", "main", "--format", "json", *args, **options)

    def check_all(self, *args, **options):
        return self.run("check", "--all", "--format", "json", *args, **options)

    def prune(self, *args, **options):
        return self.run("prune", "--base", "main", *args, **options)

    def accept(self, *args, reason="agreed in review"):
        return self.run("accept", "--base", "main", "--reason", reason, *args)

    def sites(self, config, files):
        """`(line, key)` of each counted site that the one rule of `config` finds in `files`."""
        self.git("init", "--quiet")
        self.write({"ratchet.toml": config, **files})
        result = self.run("report")
        assert result.status == 0, result
        (rule,) = result.json["rules"].values()
        found = [site for entry in rule["files"].values() for site in entry["sites"]]
        return [(site["line"], site["key"]) for site in found if site["exemption"] is None]
