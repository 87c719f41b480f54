"""What the peers' scripts share: their options, where bench/install puts things, and their one line of output."""

import argparse
import importlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType

# Each peer runs its frames this often and is credited with its quickest round, so the first doubles as a warm-up.
ROUNDS = 3

XDG_CACHE = Path(os.environ.get("XDG_CACHE_HOME", ""))
ENVIRONMENT = (XDG_CACHE if XDG_CACHE.is_absolute() else Path.home() / ".cache") / "ghostlight/peers"


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def size(text: str) -> tuple[int, int]:
    width, height = map(positive, text.split("x"))
    return width, height


def parse_options(count: int = 1) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--frames", type=positive, default=600)
    parser.add_argument("--size", type=size, default=(1920, 1080), metavar="WxH")
    parser.add_argument("--gpu", default="", metavar="NAME", help="a part of the Vulkan device's name, or cpu")
    parser.add_argument("--input", type=Path, help="the file or folder that the workload reads")
    return parser.parse_args()


def not_installed(peer: str) -> SystemExit:
    return SystemExit(f"{peer} is not installed. Run bench/install in Ghostlight's source folder.")


def import_numpy() -> ModuleType:
    """Starts the script again in the peers' environment first, if there is one."""
    python = ENVIRONMENT / "bin/python"
    if python.exists() and not ENVIRONMENT.samefile(sys.prefix):
        os.execv(python, [str(python), *sys.argv])
    # These can hold NumPy to an older processor's kernels.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "NPY_DISABLE_CPU_FEATURES"):
        os.environ.pop(name, None)
    try:
        return importlib.import_module("numpy")
    except ImportError:
        raise not_installed("NumPy") from None


def find_program(name: str, peer: str) -> str:
    program = shutil.which(name, path=f"{ENVIRONMENT / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}")
    if program is None:
        raise not_installed(peer)
    return program


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    """Returns all that the command printed, and exits with that if it failed."""
    result = subprocess.run(
        command,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{result.stdout[-2000:]}")
    return result.stdout


def report(name: str, ms: float, check: float, **more: object) -> None:
    print(json.dumps({"name": name, "ms": ms, "check": check, **more}))
