"""Draws show.json in the --input folder with Blender's Cycles, at --count samples a pixel, into cycles.rgba beside it.

The picture is 8-bit sRGB, and `check` is its mean. It takes minutes, so it is kept in the cache.
"""

import hashlib
import json
import shutil
import time
from pathlib import Path

import peer

SCRIPT = Path(__file__).absolute().parent / "cycles_scene.py"


def main() -> None:
    options = peer.parse_options()
    blender = peer.find_program("blender", "Blender")
    name = peer.run([blender, "--version"]).splitlines()[0]
    arguments = [str(number) for number in (*options.size, options.count)]
    show = options.input / "show.json"
    key = hashlib.sha256(b"\0".join([show.read_bytes(), SCRIPT.read_bytes(), " ".join([name, *arguments]).encode()]))
    kept = peer.ENVIRONMENT.parent / "cycles" / key.hexdigest()
    picture = options.input / "cycles.rgba"
    if not kept.with_suffix(".json").exists():
        start = time.perf_counter()
        running = ["--background", "--factory-startup", "--python-exit-code", "1", "--python", str(SCRIPT)]
        peer.run([blender, *running, "--", show, picture, *arguments])
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(picture, kept)
        kept.with_suffix(".json").write_text(json.dumps(1000 * (time.perf_counter() - start)))
    pixels = kept.read_bytes()
    picture.write_bytes(pixels)
    peer.report(f"Cycles in {name}", json.loads(kept.with_suffix(".json").read_text()), sum(pixels) / len(pixels))


if __name__ == "__main__":
    main()
