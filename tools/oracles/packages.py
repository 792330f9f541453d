"""The pinned packages, and how they reach the scratch folder."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

NODE_TOOLS = ("typescript@5.9.3", "eslint@9.39.1", "@typescript-eslint/parser@8.46.0", "hermes-eslint@0.32.0")

PACKAGES = {
    "effect@3.10.0": "src",
    "rxjs@7.8.2": "src",
    "zod@3.25.76": "src",
    "mobx@6.13.5": "",
    "@tanstack/react-router@1.120.0": "src",
    "@trpc/server@11.0.0": "src",
    "ra-core@5.4.0": "src",
    "svelte@5.20.0": "",
    "webpack@5.97.0": "lib",
    "react-native@0.74.0": "",
    "expo-modules-core@2.1.0": "",
    "@reduxjs/toolkit@2.3.0": "src",
    "@tldraw/editor@3.4.0": "src",
    "vue@2.7.16": "",
    "vega-lite@5.21.0": "src",
    "apache-arrow@17.0.0": "src",
    "ethers@6.13.4": "src.ts",
    "@temporalio/core-bridge@1.11.3": "",
    "django==5.2.7": "",
    "sqlalchemy==2.0.44": "",
    "pydantic==2.12.3": "",
    "pip==25.2": "",
    "mypy==1.18.2": "",
    "sentry-sdk==2.42.0": "",
    "openai==2.3.0": "",
}
"""A requirement of npm or of pip, and the folder in it that is compared."""


def install_node_tools(scratch: Path, name: str = "node", tools: Sequence[str] = NODE_TOOLS) -> Path:
    """The folder from which Node finds the tools: by default the compiler and ESLint."""
    folder = scratch / name
    if not (folder / "node_modules").exists():
        _run("npm", "install", "--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund", *tools)
    return folder / "node_modules"


def unpacked(requirement: str, scratch: Path) -> Path:
    """Download a package, unless it is there. Nothing in it is run."""
    folder = scratch / requirement.replace("/", "+")
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=scratch) as temporary:
            content = Path(temporary, "package")
            if "==" in requirement:
                options = ("--no-deps", "--only-binary=:all:", "--python-version=3.13.2", "--dest", temporary)
                _run(sys.executable, "-m", "pip", "download", *options, requirement)
                with zipfile.ZipFile(next(Path(temporary).glob("*.whl"))) as wheel:
                    wheel.extractall(content)
            else:
                _run("npm", "pack", "--pack-destination", temporary, requirement)
                with tarfile.open(next(Path(temporary).glob("*.tgz"))) as archive:
                    archive.extractall(temporary, filter="data")
            content.rename(folder)
    return folder / PACKAGES.get(requirement, "")


def _run(program: str, *arguments: str) -> None:
    done = subprocess.run([shutil.which(program) or program, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{program} {' '.join(arguments)} failed:\n{done.stderr}")
