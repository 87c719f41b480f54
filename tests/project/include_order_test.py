"""A layer includes only those before it in GHOSTLIGHT_LAYERS, and only src/gpu sees Vulkan."""

import re
import tempfile
import unittest
from pathlib import Path

from includes import Includes

ROOT = Path(__file__).resolve().parents[2]
LAYERS = re.findall(r"set\(GHOSTLIGHT_LAYERS ([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())[0].split()
VULKAN = re.compile(r"vulkan/|vk_mem_alloc|SDL_vulkan")


def violations(src: Path) -> list[str]:
    includes = Includes()
    found = []
    for file in sorted(file for file in src.rglob("*") if file.is_file()):
        name = file.relative_to(src)
        layer = name.parts[0]
        if layer not in LAYERS:
            found.append(f"{name} is in no layer")
            continue
        allowed = [src / earlier for earlier in LAYERS[: LAYERS.index(layer) + 1]]
        for header in sorted(includes.reach(file, [src, src / layer])):
            if not any(header.is_relative_to(folder) for folder in allowed):
                found.append(f"{name} reaches {header.relative_to(src.parent)}")
            if layer != "gpu" and any(VULKAN.search(included) for included in includes.names(header)):
                found.append(f"{name} reaches Vulkan")
    return found


class IncludeOrder(unittest.TestCase):
    def test_the_sources_keep_it(self) -> None:
        self.assertEqual(violations(ROOT / "src"), [])

    def test_planted_violations_are_caught(self) -> None:
        files = {
            "base/angled.cpp": "#  include <image/blur.hpp>",
            "base/fine.hpp": "#include <vector>",
            "base/relative.cpp": '#include "../image/blur.hpp"',
            "gpu/device.hpp": '#include <vulkan/vulkan.h>\n#include "base/fine.hpp"',
            "gpu/upward.comp": '#include "image/color.glsl"',
            "image/blur.hpp": "",
            "image/color.glsl": "",
            "image/direct.cpp": "#include <vulkan/vulkan_core.h>",
            "image/indirect.cpp": '#include "gpu/device.hpp"',
            "stray/file.cpp": "",
        }
        with tempfile.TemporaryDirectory() as folder:
            src = Path(folder).resolve() / "src"
            for name, text in files.items():
                (src / name).parent.mkdir(parents=True, exist_ok=True)
                (src / name).write_text(text)
            expected = [
                "base/angled.cpp reaches src/image/blur.hpp",
                "base/relative.cpp reaches src/image/blur.hpp",
                "gpu/upward.comp reaches src/image/color.glsl",
                "image/direct.cpp reaches Vulkan",
                "image/indirect.cpp reaches Vulkan",
                "stray/file.cpp is in no layer",
            ]
            self.assertEqual(violations(src), expected)


if __name__ == "__main__":
    unittest.main()
