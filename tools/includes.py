"""Follows #include lines in C++ and GLSL without running a preprocessor, so inactive #if branches count too."""

import re
from pathlib import Path

INCLUDE = re.compile(rb'^[ \t]*#[ \t]*(?:include|embed)[ \t]*["<]([^">]+)[">]', re.MULTILINE)


class Includes:
    def __init__(self) -> None:
        self.known: dict[Path, list[str]] = {}

    def names(self, file: Path) -> list[str]:
        if file not in self.known:
            self.known[file] = [name.decode() for name in INCLUDE.findall(file.read_bytes())]
        return self.known[file]

    def reach(self, source: Path, folders: list[Path]) -> set[Path]:
        """The source, and every file that it includes at any depth from beside the includer or from these folders."""
        reached = {source}
        unread = [source]
        while unread:
            file = unread.pop()
            candidates = (folder / name for name in self.names(file) for folder in [file.parent, *folders])
            found = {header.resolve() for header in candidates if header.is_file()} - reached
            reached |= found
            unread += found
        return reached
