"""Times Python's json.load of a show file: the load alone, without the interpreter's start-up or freeing the result."""

import json
import platform
import time
from pathlib import Path

import peer


def load(show: Path) -> tuple[float, int]:
    start = time.perf_counter()
    with show.open(encoding="utf-8") as file:
        document = json.load(file)
    return time.perf_counter() - start, len(document["nodes"])


def main() -> None:
    options = peer.parse_options()
    seconds, nodes = min(load(options.input) for _ in range(options.frames))
    peer.report(f"json.load of Python {platform.python_version()}", seconds * 1000, nodes)


if __name__ == "__main__":
    main()
