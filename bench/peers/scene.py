"""Times Filament and three.js on the scene file in the --input folder, and reports the faster, with both under `peers`.

`check` is the mean difference of the last picture from Ghostlight's, on a scale from 0 to 1. If the environment
variable GHOSTLIGHT_PEER_PICTURES names a folder, all the last pictures are saved there.
"""

import argparse
import http.server
import json
import os
import queue
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import zlib
from dataclasses import dataclass
from pathlib import Path

import peer

SECONDS = 30  # No further round begins after this long.
HERE = Path(__file__).absolute().parent  # Not resolved: in a build tree it is reached through a link.
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",  # WebGL then runs through ANGLE on a CPU driver of Vulkan, which VK_DRIVER_FILES chooses.
    "--disable-gpu-watchdog",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class LeftOutError(Exception):
    pass


@dataclass
class Run:
    name: str
    rounds: list[float]
    gpu: str
    picture: bytes


def cpu_driver(folder: Path) -> tuple[Path, dict[str, str]]:
    """Ghostlight's own lavapipe, and the environment in which Vulkan finds nothing else."""
    library = (HERE.parents[3] / "lib/ghostlight/libvulkan_lvp.so").resolve()
    if not library.exists():
        raise LeftOutError("this Ghostlight has no CPU driver to lend")
    manifest = folder / "driver.json"
    entry = {"library_path": str(library), "api_version": "1.4.0"}
    manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": entry}))
    return library, {"VK_DRIVER_FILES": str(manifest)}


def time_filament(folder: Path, gpu: str) -> Run:
    try:
        program = Path(peer.find_program("filament-peer", "it"))
    except SystemExit as missing:
        raise LeftOutError(missing) from None
    environment: dict[str, str] = {}
    if "llvmpipe" in gpu:
        library, environment = cpu_driver(folder)
        environment["LD_LIBRARY_PATH"] = str(library.parent)  # The loader, and a libstdc++ new enough for the driver.
    materials, picture = program.parent.parent / "share/filament-peer", folder / "filament.rgba"
    printed = peer.run([program, folder / "scene.bin", materials, picture, str(peer.ROUNDS), str(SECONDS)], environment)
    rounds = [float(ms) for ms in re.findall(r"^round: (\S+)", printed, re.M)]
    device = re.findall(r"Selected physical device '(.*)' from", printed)[0]
    return Run("Filament 1.9.25", rounds, device, picture.read_bytes())


def serve(files: list[Path], posts: "queue.Queue[bytes]") -> http.server.HTTPServer:
    """Serves these files on loopback, and queues what the page posts."""
    by_name = {f"/{file.name}": file for file in files}

    class Handler(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            return str(by_name.get(path.split("?")[0], ""))

        def do_POST(self) -> None:
            posts.put(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def time_three(folder: Path, gpu: str) -> Run:
    if "llvmpipe" not in gpu:
        raise LeftOutError("it is timed only on the CPU driver")
    chromium = shutil.which("chromium")
    library = peer.ENVIRONMENT / "lib/node_modules/three/build"
    if chromium is None or not library.exists():
        raise LeftOutError(peer.not_installed("it or Chromium"))
    environment = {**os.environ, **cpu_driver(folder)[1]}
    posts: queue.Queue[bytes] = queue.Queue()
    server = serve([folder / "scene.bin", *(HERE / "three").iterdir(), *library.iterdir()], posts)
    page = f"http://127.0.0.1:{server.server_port}/index.html?rounds={peer.ROUNDS}&seconds={SECONDS}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile, tempfile.TemporaryFile() as log:
        flags = [*CHROMIUM_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        with subprocess.Popen([chromium, *flags, page], env=environment, stdout=log, stderr=log) as browser:
            threading.Thread(target=lambda: posts.put(b'{"exit": %d}' % browser.wait()), daemon=True).start()
            try:
                result = json.loads(posts.get())
                if "rounds" not in result:
                    log.seek(0)
                    sys.exit(f"three.js failed: {result}\n{log.read()[-2000:].decode(errors='replace')}")
                return Run(f"three.js r{result['version']}", result["rounds"], result["gpu"], posts.get())
            finally:
                browser.terminate()


def difference(ours: bytes, theirs: bytes) -> float:
    pairs = (pair for part in range(3) for pair in zip(ours[part::4], theirs[part::4], strict=True))
    return sum(abs(a - b) for a, b in pairs) / (255 * len(ours) * 3 / 4)


def save(name: str, picture: bytes, options: argparse.Namespace) -> None:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    if folder := os.environ.get("GHOSTLIGHT_PEER_PICTURES"):
        width, height = options.size
        colors = bytearray(picture)
        del colors[3::4]
        rows = b"".join(b"\0" + colors[at : at + 3 * width] for at in range(0, len(colors), 3 * width))
        bodies = [b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, f"{name}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies)))


def main() -> None:
    options = peer.parse_options()
    if options.input is None:
        sys.exit("this script is run by: ghostlight bench base --peers")
    ours = (options.input / "ghostlight.rgba").read_bytes()
    save("ghostlight", ours, options)
    peers: dict[str, object] = {}
    left_out: list[str] = []
    timed: list[tuple[float, str, float]] = []
    for key, title, time in (("filament", "Filament", time_filament), ("three", "three.js", time_three)):
        try:
            run = time(options.input, options.gpu)
            if options.gpu.split(",")[0] not in run.gpu:  # ANGLE drops commas.
                raise LeftOutError(f"it took another device, {run.gpu}")
        except LeftOutError as reason:
            left_out.append(f"{title}: {reason}")
            continue
        save(key, run.picture, options)
        ms, check = min(run.rounds), difference(ours, run.picture)
        timed.append((ms, run.name, check))
        peers[key] = {"name": run.name, "ms": ms, "check": check, "rounds": run.rounds, "gpu": run.gpu}
    ms, name, check = min(timed, default=(0, "none", 0))
    peer.report(name, ms, check, peers=peers, left_out=left_out)


if __name__ == "__main__":
    main()
