"""Where the tools come from. Compilers and Node are the machine's own."""

import os
import subprocess
import sys
from pathlib import Path

_PYTHON = {
    "python": """
        bandit==1.9.4 basedpyright==1.40.2 black==26.12.0 coverage==7.18.1 flake8==7.5.0 isort==9.0.2 mypy==2.5.0
        pylint==4.2.1 pyrefly==1.5.3 ruff==0.17.8 ty==1.5.0
    """,
    "semgrep": "semgrep==1.190.0",
}
"""By virtual environment: semgrep pins many of its dependencies."""
_NODE = """
    @biomejs/biome@2.6.12 c8@12.0.0 eslint@10.17.0 nyc@18.0.0 oxlint@1.100.0 prettier@3.10.3 pyright@1.1.414
    typescript@7.1.2 typescript5@npm:typescript@5.9.3 vitest@4.1.12 @vitest/coverage-v8@4.1.12
"""


def install(scratch: Path) -> None:
    """Install what the folder lacks, and put it first on the `PATH`."""
    for name, requirements in _PYTHON.items():
        if not (scratch / name).exists():
            subprocess.run([sys.executable, "-m", "venv", scratch / name], check=True)
            subprocess.run([scratch / name / "bin/pip", "install", "--quiet", *requirements.split()], check=True)
    if not (scratch / "node").exists():
        options = ["--prefix", str(scratch / "node"), "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *options, *_NODE.split()], stdout=sys.stderr, check=True)
    folders = [scratch / "node/node_modules/.bin", *(scratch / name / "bin" for name in _PYTHON)]
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    os.environ["NODE_PATH"] = str(scratch / "node/node_modules")
