"""clang-tidy's cache skips what has not changed, and nothing else."""

import contextlib
import io
import json
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from tidy import Tidy

ROOT = Path(__file__).resolve().parents[2]


class TidyCache(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = self.clone("first")
        self.assertIn("checking 1,", self.lint(passes=True))

    def clone(self, name: str, flag: str = "-O2") -> Path:
        root = self.folder / name
        (root / "build").mkdir(parents=True)
        (root / "src").mkdir()
        shutil.copy(ROOT / ".clang-tidy", root)
        (root / "src/inner.hpp").write_text("#ifdef BAD\nvoid BadName();\n#endif\nvoid good_name();\n")
        (root / "src/outer.hpp").write_text('#include "inner.hpp"\n')
        source = root / "unit.cpp"
        source.write_text('#include "outer.hpp"\n')
        command = shlex.join(["g++", "-std=c++23", flag, f"-I{root}/src", "-c", str(source)])
        entry = {"directory": str(root / "build"), "file": str(source), "command": command}
        (root / "build/compile_commands.json").write_text(json.dumps([entry]))
        return root

    def lint(self, passes: bool, file: str = "unit.cpp") -> str:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            verdict = Tidy(self.root, self.root / "build", self.folder / "cache").passes([self.root / file], 1)
        self.assertEqual(verdict, passes, printed.getvalue())
        return printed.getvalue()

    def test_another_clone_shares_the_result(self) -> None:
        self.root = self.clone("second clone")
        self.assertIn("checking 0,", self.lint(passes=True))

    def test_a_finding_in_a_changed_header_is_reported_every_time(self) -> None:
        (self.root / "src/inner.hpp").write_text("void BadName();\n")
        self.assertIn("BadName", self.lint(passes=False))
        self.assertIn("BadName", self.lint(passes=False, file="src/inner.hpp"))

    def test_changed_flags_count(self) -> None:
        self.root = self.clone("second", flag="-DBAD")
        self.assertIn("BadName", self.lint(passes=False))

    def test_a_changed_configuration_counts(self) -> None:
        settings = self.root / ".clang-tidy"
        settings.write_text(settings.read_text().replace("FunctionCase: lower_case", "FunctionCase: CamelCase"))
        self.assertIn("good_name", self.lint(passes=False))

    def test_a_source_that_nothing_builds_is_reported(self) -> None:
        (self.root / "orphan.cpp").touch()
        self.assertIn("no target builds", self.lint(passes=False, file="orphan.cpp"))


if __name__ == "__main__":
    unittest.main()
