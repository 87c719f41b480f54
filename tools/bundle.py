"""Installs relocatable programs: copies them and the libraries that they need, stripped, and sets run paths."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

# These must be the ones that match the system's loader.
GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|mvec|pthread|resolv|rt|util))\.so")
# A process can have only one of each of these, because objects made by them pass between us and the drivers.
SHARED = re.compile(r"lib(gcc_s|stdc\+\+|xcb|Xau|Xdmcp)\.so")
# These have to match the machine's JACK server and ALSA's settings, so ours are only for a machine that has none.
SPARE = re.compile(r"lib(asound|jack|db-[\d.]+)\.so")
# The packages whose code is in the programs themselves, having come as headers.
COMPILED_IN = {"cli11", "cpp-httplib", "glm", "nlohmann_json", "vulkan-memory-allocator", "xxhash"}
# And those whose files CMake installs by itself.
COPIED = {"font-ttf-source-code-pro"}


def needed_libraries(file: Path) -> dict[str, Path]:
    listing = subprocess.run(["ldd", file], capture_output=True, text=True, check=True).stdout
    if "=> not found" in listing:
        sys.exit(f"{file} needs a library that is missing:\n{listing}")
    found = re.findall(r"^\t(\S+) => (.+) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found if not GLIBC.match(Path(name).name)}


def copy_binary(source: Path, target: Path, run_path: str, strip: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run([strip, "--strip-unneeded", "-o", target, source], check=True)
    # This writes DT_RUNPATH. A DT_RPATH would also apply to the system's GPU driver, and hand it our libraries.
    subprocess.run(["patchelf", "--set-rpath", run_path, target], check=True)


def rename_libraries(file: Path, renamed: dict[str, str]) -> None:
    changes = [word for old, new in renamed.items() for word in ("--replace-needed", old, new)]
    subprocess.run(["patchelf", *changes, file], check=True)
    if file.name in renamed.values():
        subprocess.run(["patchelf", "--set-soname", file.name, file], check=True)


def copy_licences(libraries: list[Path], folder: Path) -> None:
    """Gives each library's package, conda's or Debian's, a folder with its licence."""
    prefix = Path(sys.prefix).resolve()
    files = {library.resolve() for library in libraries}
    names = {str(file.relative_to(prefix)) for file in files if file.is_relative_to(prefix)}
    for record in (prefix / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] in COMPILED_IN | COPIED or names.intersection(package["files"]):
            target = folder / package["name"]
            target.mkdir(parents=True, exist_ok=True)
            (target / "ABOUT").write_text(f"{record.stem} from conda-forge, under {package['license']}\n")
            texts = Path(package["extracted_package_dir"], "info/licenses")
            if texts.is_dir():
                shutil.copytree(texts, target, dirs_exist_ok=True)
    for file in files:
        if not file.is_relative_to(prefix) and shutil.which("dpkg-query"):
            owner = subprocess.run(["dpkg-query", "-S", f"*/{file.name}"], capture_output=True, text=True).stdout
            if (text := Path("/usr/share/doc", owner.split(":")[0], "copyright")).is_file():
                (folder / text.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copy(text, folder / text.parent.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True)
    parser.add_argument("--strip", required=True)
    kind = parser.add_mutually_exclusive_group(required=True)
    kind.add_argument("--programs", type=Path, nargs="+", default=[])
    kind.add_argument("--drivers", type=Path, nargs="+", default=[])
    kind.add_argument("--libraries", type=Path, nargs="+", default=[], help="loaded on demand, and not beside a driver")
    kind.add_argument("--fonts", type=Path, nargs="+", default=[])
    options = parser.parse_args()

    for font in options.fonts:
        (options.prefix / "share/ghostlight/fonts").mkdir(parents=True, exist_ok=True)
        shutil.copy(font, options.prefix / "share/ghostlight/fonts")

    libraries = {file.name: file for file in options.drivers + options.libraries}
    for file in options.programs + options.drivers + options.libraries:
        libraries |= needed_libraries(file)
    # The system's drivers are loaded before ours, and may leave older libraries behind under the usual names.
    private = (name for driver in options.drivers for name in needed_libraries(driver) if not SHARED.match(name))
    renamed = {name: f"ghostlight-{name}" for name in private}

    for program in options.programs:
        copy_binary(program, options.prefix / "bin" / program.name, "$ORIGIN/../lib/ghostlight", options.strip)
    for name, library in libraries.items():
        target = options.prefix / "lib/ghostlight" / ("spare" if SPARE.match(name) else "") / renamed.get(name, name)
        copy_binary(library, target, "$ORIGIN", options.strip)
        if renamed:
            rename_libraries(target, renamed)
    copy_licences([*libraries.values(), *options.fonts], options.prefix / "share/ghostlight/licences")


if __name__ == "__main__":
    main()
