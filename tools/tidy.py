"""Runs clang-tidy on what has changed.

A pass is remembered under a hash of the file, the project's headers that it reaches, its flags, the configuration and
the installed packages (which stand for clang-tidy and every system header). The clone's own path is left out.
"""

import hashlib
import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from includes import Includes

# The environment's g++ searches its include folder unasked, so the compile commands do not name it.
OPTIONS = ["--quiet", f"--extra-arg=-isystem{sys.prefix}/include"]


@dataclass
class Unit:
    source: Path
    reached: set[Path]  # The source and its headers.
    key: str


class Tidy:
    def __init__(self, root: Path, build: Path, cache: Path) -> None:
        self.root = root
        self.clone = re.compile(re.escape(str(root)) + r"(?![\w.-])")
        self.build = build
        self.cache = cache
        self.packages = sorted(file.name for file in Path(sys.prefix, "conda-meta").glob("*.json"))
        self.includes = Includes()

    def passes(self, files: list[Path], jobs: int) -> bool:
        commands = json.loads((self.build / "compile_commands.json").read_bytes())
        ours = (entry for entry in commands if self.build not in Path(entry["file"]).parents)
        units = [self.unit(Path(entry["file"]), shlex.split(entry["command"])) for entry in ours]
        chosen: dict[str, Unit] = {}
        orphans = False
        # Sources first, so that a header is checked through one that is being checked anyway.
        for file in sorted((f for f in files if f.suffix in {".cpp", ".hpp", ".h"}), key=lambda f: f.suffix != ".cpp"):
            users = [unit for unit in units if file in unit.reached]
            if users:
                best = min(users, key=lambda unit: (unit.key not in chosen, len(unit.reached)))
                chosen[best.key] = best
            elif file.suffix == ".cpp":
                print(f"{file}: no target builds this file")
                orphans = True
        stale = [unit for key, unit in chosen.items() if not (self.cache / key).exists()]
        if chosen:
            print(f"clang-tidy: checking {len(stale)}, unchanged {len(chosen) - len(stale)}", flush=True)
        self.cache.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(jobs) as pool:
            return all(list(pool.map(self.check, stale))) and not orphans

    def check(self, unit: Unit) -> bool:
        command = ["clang-tidy", "-p", str(self.build), *OPTIONS, str(unit.source)]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
        elif unit.key.endswith(self.contents(unit.reached)):  # Not edited meanwhile.
            (self.cache / unit.key).touch()
        return result.returncode == 0

    def unit(self, source: Path, arguments: list[str]) -> Unit:
        folders = [Path(argument[2:]) for argument in arguments if argument.startswith("-I")]
        reached = self.includes.reach(source, folders)
        settings = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(self.root)]
        configuration = self.contents({file for file in settings if file.exists()})
        context = self.digest([*arguments, *OPTIONS, *self.packages, configuration])
        return Unit(source, reached, context + self.contents(reached))

    def contents(self, files: set[Path]) -> str:
        return self.digest([f"{file} {hashlib.sha256(file.read_bytes()).hexdigest()}" for file in sorted(files)])

    def digest(self, parts: list[str]) -> str:
        return hashlib.sha256(self.clone.sub("", "\0".join(parts)).encode()).hexdigest()[:32]
