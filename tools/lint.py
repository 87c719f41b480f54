"""Checks the project's files, or those named, with the linter of each one's language. Run it as ./dev lint."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from tidy import Tidy

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = [".ci", "bench", "src", "tests", "tools"]
FORMATTED = {".cpp", ".hpp", ".h", ".comp", ".glsl"}


def project_files() -> list[Path]:
    found = (file for folder in FOLDERS for file in (ROOT / folder).rglob("*"))
    return sorted([ROOT / "dev", *(file for file in found if file.is_file() and "node_modules" not in file.parts)])


def is_shell(file: Path) -> bool:
    return file.suffix == ".sh" or (not file.suffix and file.read_bytes().startswith(b"#!/usr/bin/env bash"))


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *files], cwd=ROOT, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("files", type=Path, nargs="*")
    options = parser.parse_args()
    files = [file.resolve() for file in options.files] or project_files()
    for file in files:
        if not file.is_file():
            sys.exit(f"error: {file} is not a file")

    python = [file for file in files if file.suffix == ".py"]
    os.environ["MYPYPATH"] = str(ROOT / "tools")  # The tests import from there.
    mypy = ["mypy", "--strict", "--no-error-summary", f"--cache-dir={options.build}/mypy"]
    verdicts = {
        "clang-format": passes(["clang-format", "--dry-run", "--Werror"], [f for f in files if f.suffix in FORMATTED]),
        "shellcheck": passes(["shellcheck", "--external-sources"], [file for file in files if is_shell(file)]),
        "ruff check": passes(["ruff", "check", "--quiet", "--no-cache"], python),
        "ruff format": passes(["ruff", "format", "--diff", "--quiet", "--no-cache"], python),
        "mypy": passes(mypy, python),
        "clang-tidy": Tidy(ROOT, options.build, options.cache).passes(files, options.jobs),
    }
    failed = [name for name, passed in verdicts.items() if not passed]
    print(f"lint: {', '.join(failed)} found problems" if failed else f"lint: {len(files)} files are clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
