"""Made-up files."""


def numbered(template: str, count: int, start: int = 0) -> str:
    """The template `count` times, with a new number in place of each `@`."""
    return "".join(template.replace("@", str(number)) for number in range(start, start + count))


def casts(stem: str, count: int) -> str:
    return "from typing import cast\n" + numbered(f"{stem}_@ = cast(int, {stem}(@))\n", count)


def modules(count: int, folder: str = "src") -> dict[str, str]:
    """Python files with three casts each, in folders of twenty."""
    return {f"{folder}/p{n // 20}/m{n}.py": casts(f"v{n}", 3) + "x = 1\n" * 9 for n in range(count)}


def rule(name: str, settings: str = "") -> dict[str, str]:
    """A configuration with this one rule."""
    return {"ratchet.toml": f"[rules.{name}]\n{settings}\n"}


def with_one_more_cast(files: dict[str, str]) -> dict[str, str]:
    return {path: f"{text}added = cast(int, 1)\n" for path, text in files.items() if path.endswith(".py")}
