"""Forbids a driver to fuse a shader's multiplications and additions, in a file of words that `glslang -x` has written.

GLSL's `precise` would do that, but glslang never returns from one whose operands come from a buffer reference.
"""

import re
import sys
from pathlib import Path

HEADER_WORDS = 5
OP_DECORATE = 71
NO_CONTRACTION = 42
# OpFAdd, OpFSub, OpFMul and OpFDiv, and the products from OpVectorTimesScalar to OpDot.
ARITHMETIC = {129, 131, 133, 136, *range(142, 149)}


def unfused(words: list[int]) -> list[int]:
    """Return the module with NoContraction on the result of each of those."""
    starts = []
    at = HEADER_WORDS
    while at < len(words):
        starts.append(at)
        at += words[at] >> 16
    first = next(start for start in starts if words[start] & 0xFFFF == OP_DECORATE)
    results = [words[start + 2] for start in starts if words[start] & 0xFFFF in ARITHMETIC]
    added = [word for result in results for word in (3 << 16 | OP_DECORATE, result, NO_CONTRACTION)]
    return words[:first] + added + words[first:]


def main() -> None:
    """Rewrite the file that the command line names."""
    file = Path(sys.argv[1])
    words = [int(word, 16) for word in re.findall(r"0x[0-9a-f]{8}", file.read_text())]
    file.write_text("".join(f"{word:#010x},\n" for word in unfused(words)))


if __name__ == "__main__":
    main()
