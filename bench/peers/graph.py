"""Times Pure Data, and litegraph.js if it is installed, on chains of 100 scalar nodes that all change on every frame.

Pure Data computes in single precision, so its check agrees with a double's to about five digits.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import peer

STEPS = ["+ 1.5", "* 0.999", "max -1", "- 0.25"]
CHAIN_LENGTH = 100
# Loading a canvas takes time quadratic in its objects. A subpatch costs one more message for each 1,000 nodes.
CHAINS_PER_SUBPATCH = 10


class Canvas:
    """The lines of a Pure Data file. Objects are known by the order in which they were added."""

    def __init__(self, header: str) -> None:
        self.lines = [f"#N canvas 0 0 400 400 {header};"]
        self.count = 0

    def add(self, text: str, kind: str = "obj") -> int:
        self.lines.append(f"#X {kind} 0 0 {text};")
        self.count += 1
        return self.count - 1

    def after(self, source: int, text: str, outlet: int = 0, kind: str = "obj") -> int:
        added = self.add(text, kind)
        self.connect(source, added, outlet)
        return added

    def connect(self, source: int, sink: int, outlet: int = 0, inlet: int = 0) -> None:
        self.lines.append(f"#X connect {source} {outlet} {sink} {inlet};")

    def printer(self, label: str) -> int:
        digits = self.add("makefilename %.9g")
        self.after(digits, f"print {label}")
        return digits


def subpatch(name: str, chains: range) -> Canvas:
    canvas = Canvas(f"{name} 0")
    frame = canvas.add("inlet")
    printer = canvas.printer("end")
    finish = canvas.after(canvas.add("r finish"), "t b b")
    for chain in chains:
        node = canvas.after(frame, f"+ {chain}")
        for depth in range(1, CHAIN_LENGTH):
            node = canvas.after(node, STEPS[depth % 4])
        # The end is wired to the printer only after the timing. A bang then makes it repeat its last result.
        canvas.after(finish, rf"\; pd-{name} connect {node} 0 {printer} 0", outlet=1, kind="msg")
        canvas.connect(finish, node)
    return canvas


def patch(chains: int, frames: int) -> str:
    canvas = Canvas("12")
    program = canvas.after(canvas.add("loadbang"), "t b b")
    canvas.after(program, r"\; finish bang \; pd quit", kind="msg")
    one_round = canvas.after(canvas.after(canvas.after(program, f"f {peer.ROUNDS}", outlet=1), "until"), "t b b b")
    timer = canvas.after(one_round, "realtime", outlet=2)
    canvas.connect(one_round, timer, inlet=1)
    canvas.connect(timer, canvas.printer("ms"))
    frame = canvas.after(canvas.after(canvas.after(one_round, f"f {frames}", outlet=1), "until"), "f")
    canvas.connect(canvas.after(frame, "+ 1"), frame, inlet=1)
    canvas.connect(canvas.after(one_round, "f 0", outlet=2), frame, inlet=1)
    for first in range(0, chains, CHAINS_PER_SUBPATCH):
        name = f"from{first}"
        canvas.lines += subpatch(name, range(first, min(first + CHAINS_PER_SUBPATCH, chains))).lines
        canvas.after(frame, f"pd {name}", kind="restore")
    return "\n".join(canvas.lines) + "\n"


def time_litegraph(chains: int, frames: int) -> list[object]:
    library = peer.ENVIRONMENT / "lib/node_modules/litegraph.js"
    if not library.exists():
        return []
    script = Path(__file__).with_name("litegraph.js")
    node = peer.find_program("node", "Node.js")
    return [json.loads(peer.run([node, script, library, str(chains), str(frames), str(peer.ROUNDS)]))]


def main() -> None:
    options = peer.parse_options(count=1000)
    chains = max(options.count // CHAIN_LENGTH, 1)
    pd = peer.find_program("pd", "Pure Data")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "graph.pd")
        file.write_text(patch(chains, options.frames))
        printed = peer.run([pd, "-noprefs", "-nogui", "-noaudio", "-nomidi", "-batch", "-stderr", "-open", file])
    rounds, ends = (
        [float(n) for n in re.findall(rf"^{label}: symbol (\S+)", printed, re.M)] for label in ("ms", "end")
    )
    if len(rounds) != peer.ROUNDS or len(ends) != chains:
        sys.exit(f"Pure Data did not run the patch:\n{printed[-2000:]}")
    version = re.findall(r"\d+\.\d+", peer.run([pd, "-version"]))[0]
    others = time_litegraph(chains, options.frames)
    peer.report(f"Pure Data {version}", min(rounds) / options.frames, sum(ends), others=others)


if __name__ == "__main__":
    main()
