"""./dev on a pretend machine, whose installers, compilers and network are scripts that note how they were called."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BASICS = """bash cat chmod cp cut dirname env flock grep mkdir mv nproc readlink realpath rm sed sha256sum sleep
            touch uname"""
INSTALLER = """
prefix=$5
[[ ! -e $prefix ]] || exit 9
mkdir -p "$prefix/bin"
[[ ! -v INTERRUPT ]] || exit 130
sleep "${DELAY:-0}"
"""


class Dev(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with spaces "))).resolve()
        self.bin = self.folder / "bin"
        self.bin.mkdir()
        for name in BASICS.split():
            (self.bin / name).symlink_to(shutil.which(name) or name)
        self.script(self.bin / "micromamba", INSTALLER)
        for name in ("cmake", "ctest", "npm", "python", "xdotool", "jackd", "pulseaudio", "oscsend", "ip"):
            self.script(self.bin / name)
        self.root = self.clone("a clone")

    def script(self, file: Path, body: str = "") -> Path:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f'#!/usr/bin/env bash\n(IFS="|"; echo "${{0##*/}}|$*") >>"{self.folder}/calls"\n{body}\n')
        file.chmod(0o755)
        return file

    def clone(self, name: str) -> Path:
        root = self.folder / name
        shutil.copytree(ROOT / "tools", root / "tools")
        shutil.copytree(ROOT / "tests/mcp", root / "tests/mcp")
        shutil.copy(ROOT / "dev", root)
        shutil.copy(ROOT / "environment.yml", root)
        return root

    def start(self, *arguments: str, **variables: str) -> subprocess.Popen[str]:
        environment = {"PATH": str(self.bin), "HOME": str(self.folder / "home"), **variables}
        return subprocess.Popen(
            [self.root / "dev", *arguments],
            cwd=self.folder,
            env={name: value for name, value in environment.items() if value},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def finish(self, process: subprocess.Popen[str], code: int = 0) -> str:
        printed, _ = process.communicate(timeout=60)
        self.assertEqual(process.returncode, code, printed)
        return printed

    def dev(self, *arguments: str, code: int = 0) -> str:
        return self.finish(self.start(*arguments), code)

    def calls(self, program: str) -> list[list[str]]:
        log = self.folder / "calls"
        lines = log.read_text().splitlines() if log.exists() else []
        return [line.split("|")[1:] for line in lines if line.startswith(f"{program}|")]

    def test_exec_becomes_the_command_in_the_callers_folder_without_a_home(self) -> None:
        self.script(self.root / "build/bin/ghostlight", 'echo "$$ $PWD"; exit 7')
        process = self.start("exec", "ghostlight", "a b", "*", HOME="")
        self.assertEqual(self.finish(process, 7), f"{process.pid} {self.folder}\n")
        self.assertEqual(self.calls("ghostlight"), [["a b", "*"]])
        self.assertEqual(self.calls("micromamba") + self.calls("cmake"), [])

    def test_wrong_usage_installs_nothing(self) -> None:
        for arguments in ([], ["fly"], ["exec"], ["package", "--tiny"], ["run", "a", "b"]):
            self.assertIn("usage:", self.dev(*arguments, code=2))
        self.assertEqual(self.calls("micromamba"), [])

    def test_two_clones_at_once_share_one_install(self) -> None:
        first = self.start("build", DELAY="0.3")
        self.root = self.clone("another")
        self.finish(self.start("build", DELAY="0.3"))
        self.finish(first)
        self.assertEqual(len(self.calls("micromamba")), 1)

    def test_an_interrupted_install_is_done_again(self) -> None:
        self.finish(self.start("build", INTERRUPT="1"), 130)
        self.assertEqual(self.calls("cmake"), [])
        self.dev("build")
        self.assertEqual(len(self.calls("micromamba")), 2)

    def test_a_changed_environment_is_installed_and_built_with(self) -> None:
        self.dev("build")
        with (self.root / "environment.yml").open("a") as file:
            file.write("  - extra=1.0 # A comment\n")
        self.dev("build")
        old, new = self.calls("micromamba")
        self.assertEqual(new[5:], [*old[5:], "extra=1.0"])
        self.assertIn(f"-DCMAKE_PREFIX_PATH={new[4]}", self.calls("cmake")[-2])

    def test_mamba_and_conda_serve_too_from_conda_forge_alone(self) -> None:
        for old, new in (("micromamba", "mamba"), ("mamba", "conda")):
            (self.bin / old).rename(self.bin / new)
            self.finish(self.start("build", XDG_CACHE_HOME=str(self.folder / new)))
            self.assertEqual(self.calls(new)[0][5:8], ["--override-channels", "--channel", "conda-forge"])

    def test_a_fetched_micromamba_runs_only_if_its_checksum_is_right(self) -> None:
        release = (self.bin / "micromamba").rename(self.folder / "release")
        self.script(self.bin / "curl", f'cp "{release}" "${{*: -2:1}}"')
        self.assertIn("wrong checksum", self.dev("build", code=1))
        self.assertEqual(self.calls("micromamba"), [])
        script = self.root / "tools/install.sh"
        script.write_text(re.sub("[0-9a-f]{64}", hashlib.sha256(release.read_bytes()).hexdigest(), script.read_text()))
        self.dev("build")
        self.assertEqual(len(self.calls("micromamba")), 1)

    def test_missing_system_packages_are_named_or_installed(self) -> None:
        self.assertTrue(self.dev("test", code=1).endswith(": xvfb\n"))
        self.script(self.bin / "apt-get")
        self.script(self.bin / "sudo", '"$@"')
        self.dev("test")
        self.assertEqual(self.calls("apt-get")[-1][-2:], ["--no-install-recommends", "xvfb"])
        self.assertEqual(bool(self.calls("sudo")), os.geteuid() != 0)
        self.assertEqual(len(self.calls("ctest")), 1)

    def test_a_failed_lint_or_build_fails_the_tests(self) -> None:
        self.script(self.bin / "Xvfb")
        self.script(self.bin / "python", "exit 1")
        self.dev("test", code=1)
        self.script(self.bin / "python")
        self.script(self.bin / "cmake", "[[ ${*: -1} != tests ]]")
        self.dev("test", code=1)
        self.assertEqual(self.calls("ctest"), [])
        self.assertEqual(len(self.calls("npm")), 1)

    def test_run_plays_on_a_display_and_renders_without_one(self) -> None:
        self.script(self.root / "build/bin/ghostlight")
        self.finish(self.start("run", DISPLAY=":99"))
        self.assertIn(str(self.root / "build/frames"), self.dev("run", "my show.json"))
        played, rendered = self.calls("ghostlight")
        self.assertEqual(played, ["play", str(self.root / "examples/demo.json")])
        self.assertEqual(rendered[:2], ["render", str(self.folder / "my show.json")])


if __name__ == "__main__":
    unittest.main()
