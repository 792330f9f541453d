"""The names of the files that Python's modules and projects are made of."""

PYPROJECT, SETUP_CFG, SETUP_PY = "pyproject.toml", "setup.cfg", "setup.py"
PROJECT_FILES = (PYPROJECT, SETUP_CFG, SETUP_PY)
REQUIREMENTS_ENDINGS = (".txt", ".in", ".pip")
COMPILED_ENDINGS = (".pyx", ".so", ".pyd")
MODULE_ENDINGS = (".py", ".pyi", *COMPILED_ENDINGS)
