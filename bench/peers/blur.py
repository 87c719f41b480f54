"""Times FFmpeg's gblur_vulkan, sigma 8 and size 49, on a picture that stays on the device.

`ms` is for half-float RGBA, as Ghostlight's images are, and `ms_8_bit` for bytes. `check` is the largest
difference from an exact Gaussian across an upright and a level edge, on a scale from 0 to 1.
"""

import argparse
import itertools
import math
import os
import re
import struct
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import peer

SIGMA = 8
SIZE = 49
WARM_FRAMES = 10
MOST_ERROR = 0.01  # An unblurred edge is off by 0.47.


@dataclass
class Format:
    name: str
    code: str  # For struct.
    white: int


HALVES = Format("rgbaf16le", "e", 1)
BYTES = Format("rgba", "B", 255)


@dataclass
class Result:
    ms: float
    error: float
    device: str


def picture(form: Format, width: int, height: int) -> bytes:
    """Red in the right half and green in the lower half."""
    rows = []
    for green in (0, form.white):
        left, right = (struct.pack(f"<4{form.code}", red, green, 0, form.white) for red in (0, form.white))
        rows.append(left * (width // 2) + right * (width - width // 2))
    return rows[0] * (height // 2) + rows[1] * (height - height // 2)


def largest_error(pixels: bytes, form: Format, width: int, height: int) -> float:
    pixel = struct.Struct(f"<4{form.code}")
    errors: list[float] = []
    for offset in range(-SIZE // 2, SIZE // 2):
        red, green, _, _ = pixel.unpack_from(
            pixels, ((height // 2 + offset) * width + width // 2 + offset) * pixel.size
        )
        exact = (1 + math.erf((offset + 0.5) / (SIGMA * math.sqrt(2)))) / 2
        errors += [abs(red / form.white - exact), abs(green / form.white - exact)]
    return max(errors)


def measure(ffmpeg: str, form: Format, options: argparse.Namespace) -> Result:
    width, height = options.size
    # The picture is uploaded once and repeated on the device. Only marked frames are downloaded, which waits for the
    # device. The first gap between marks is a download and one frame; each later one is that and `frames` more.
    marks = [WARM_FRAMES, *(WARM_FRAMES + 1 + index * (options.frames + 1) for index in range(peer.ROUNDS + 1))]
    chosen = "+".join(f"eq(n,{mark})" for mark in [0, *marks])
    filters = (
        f"hwupload,bench=start,loop={marks[-1]}:size=1,gblur_vulkan=sigma={SIGMA}:size={SIZE},"
        f"select='{chosen}',hwdownload,format={form.name},bench=stop,select='eq(n,{len(marks)})'"
    )
    device = "llvmpipe" if options.gpu == "cpu" else options.gpu.split(",")[0]  # FFmpeg's options end at a comma.
    drivers = os.pathsep.join(map(str, peer.ENVIRONMENT.glob("share/vulkan/icd.d/*.json")))
    with tempfile.TemporaryDirectory() as folder:
        sharp, blurred = Path(folder, "sharp"), Path(folder, "blurred")
        sharp.write_bytes(picture(form, width, height))
        command: list[str | Path] = [ffmpeg, "-hide_banner", "-nostats", "-v", "verbose"]
        command += ["-init_hw_device", f"vulkan=gpu:{device or 0}", "-filter_hw_device", "gpu"]
        command += ["-f", "rawvideo", "-pixel_format", form.name, "-video_size", f"{width}x{height}", "-i", sharp]
        command += ["-noauto_conversion_filters", "-vf", filters, "-fps_mode", "passthrough", "-f", "rawvideo", blurred]
        printed = peer.run(command, {"VK_ADD_DRIVER_FILES": drivers} if drivers else {})
        error = largest_error(blurred.read_bytes(), form, width, height)
    if not error < MOST_ERROR:
        sys.exit(f"FFmpeg's {form.name} picture is not the blur that was asked for: it is off by {error:.3f}")
    seconds = [float(time) for time in re.findall(r"\] t:([\d.]+) ", printed)][1:]
    download, *rounds = (later - earlier for earlier, later in itertools.pairwise(seconds))
    name = re.findall(r"Device \d+ selected: (.*) \(\w+\) \(0x", printed)[0]
    return Result((min(rounds) - download) * 1000 / options.frames, error, name)


def main() -> None:
    options = peer.parse_options()
    if min(options.size) < 2 * SIZE:
        sys.exit(f"the picture must be at least {2 * SIZE} pixels each way")
    ffmpeg = peer.find_program("ffmpeg", "FFmpeg")
    version = peer.run([ffmpeg, "-version"]).split()[2]
    deep = measure(ffmpeg, HALVES, options)
    shallow = measure(ffmpeg, BYTES, options)
    name = f"FFmpeg {version} gblur_vulkan"
    peer.report(name, deep.ms, deep.error, pixel_format=HALVES.name, ms_8_bit=shallow.ms, gpu=deep.device)


if __name__ == "__main__":
    main()
