"""Times libpng on one core, decoding a folder's PNGs from memory into one RGBA buffer."""

import ctypes
import sys
import time

import peer

PNG_IMAGE_VERSION = 1
PNG_FORMAT_RGBA = 3


class Image(ctypes.Structure):
    """png_image of png.h."""

    _fields_ = (
        ("opaque", ctypes.c_void_p),
        *((name, ctypes.c_uint32) for name in ("version", "width", "height", "format", "flags", "colors", "trouble")),
        ("message", ctypes.c_char * 64),
    )


def main() -> None:
    options = peer.parse_options()
    installed = peer.ENVIRONMENT / "lib/libpng16.so.16"
    try:
        libpng = ctypes.CDLL(str(installed) if installed.exists() else installed.name)
    except OSError:
        raise peer.not_installed("libpng") from None
    files = [path.read_bytes() for path in options.input.glob("*.png")]
    pixels = (ctypes.c_uint8 * 0)()
    rounds = []
    for _ in range(peer.ROUNDS):
        check = 0
        start = time.perf_counter()
        for file in files:
            image = Image(version=PNG_IMAGE_VERSION)
            begun = libpng.png_image_begin_read_from_memory(ctypes.byref(image), file, ctypes.c_size_t(len(file)))
            image.format = PNG_FORMAT_RGBA
            if len(pixels) != image.width * image.height * 4:
                pixels = (ctypes.c_uint8 * (image.width * image.height * 4))()
            if not begun or not libpng.png_image_finish_read(ctypes.byref(image), None, pixels, 0, None):
                sys.exit(f"libpng failed: {image.message.decode()}")
            check += pixels[-2]  # The last pixel's blue.
        rounds.append(time.perf_counter() - start)
    version = libpng.png_access_version_number()
    peer.report(f"libpng {version // 10000}.{version // 100 % 100}.{version % 100}", min(rounds) * 1000, check)


if __name__ == "__main__":
    main()
