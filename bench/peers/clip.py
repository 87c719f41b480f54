"""Takes the CPU time in which the ffmpeg program decodes a clip, as fast as it can and then at the clip's own pace."""

import re

import peer


def decode(program: str, frames: int, *input_options: str) -> tuple[float, int]:
    """Returns the milliseconds a frame, without those of starting up, and the count of frames."""
    printed = peer.run(
        [program, "-benchmark", "-stream_loop", "-1", *input_options, "-frames:v", str(frames), "-f", "null", "-"]
    )
    user, system = re.findall(r"utime=([\d.]+)s stime=([\d.]+)s", printed)[-1]
    return (float(user) + float(system)) * 1000 / frames, int(re.findall(r"frame=\s*(\d+)", printed)[-1])


def main() -> None:
    options = peer.parse_options()
    program = peer.find_program("ffmpeg", "FFmpeg")
    ms, frames = min(decode(program, options.frames, "-i", str(options.input)) for _ in range(peer.ROUNDS))
    paced, _ = decode(program, options.frames, "-re", "-i", str(options.input))
    peer.report(f"FFmpeg {peer.run([program, '-version']).split()[2]}", ms, frames, paced_ms=paced)


if __name__ == "__main__":
    main()
