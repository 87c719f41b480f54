"""Times NumPy on a frame's analysis of a looped WAV file: level, spectrum, bands, onsets and a tempo's correlation."""

import time
import wave

import peer

EDGES = [1, 2, 3, 4, 5, 7, 9, 11, 14, 18, 22, 28, 35, 43, 53, 66, 81, 100, 123, 152, 187, 230, 275, 320]


def main() -> None:
    options = peer.parse_options()
    np = peer.import_numpy()
    with wave.open(str(options.input)) as file:
        lap = np.frombuffer(file.readframes(file.getnframes()), np.int16).reshape(-1, 2).astype(np.float32) / 32768
    sound = np.tile(lap, (2, 1)).T.copy()
    window = (np.blackman(2049)[:-1] / (0.42 * 2048)).astype(np.float32)
    short_window = (np.blackman(1025)[:-1] / (0.42 * 1024)).astype(np.float32)
    band_edges = np.geomspace(2, 683, 9).astype(int)
    rounds = []
    for _ in range(peer.ROUNDS):
        bands = np.zeros(9, np.float32)
        peaks, roots = np.zeros((2, len(EDGES)), np.float32)
        rises, correlation = np.zeros((2, 456), np.float32)
        start = time.perf_counter()
        for frame in range(options.frames):
            end = len(lap) + (48000 + frame * 800) % len(lap)
            both = sound[:, end - 2048 : end]
            np.sqrt(np.einsum("ij,ij", both, both) / both.size)
            np.abs(both).max()
            mono = both[0] + both[1]
            spectrum = np.abs(np.fft.rfft(mono * window))
            bands += (np.sqrt(np.add.reduceat(spectrum * spectrum, band_edges)) - bands) * 0.1
            # Three short spectra, 256 samples apart, in one call.
            hops = np.ndarray((3, 1024), np.float32, mono, 512 * 4, (256 * 4, 4))
            amplitudes = np.abs(np.fft.rfft(hops * short_window)[:, :370])
            levels = np.sqrt(np.add.reduceat(amplitudes * amplitudes, EDGES, axis=1))
            decibels = 20 * np.log10(1 + levels * 1e4)
            np.maximum(decibels - peaks - 2, 0).sum(axis=1).max()
            np.maximum(decibels.max(axis=0), peaks - 0.75, out=peaks)
            root = np.sqrt(levels[-1])
            rises[1:] = rises[:-1]
            rises[0] = np.maximum(root - roots, 0).sum()
            roots = root
            correlation += (rises[0] * rises - correlation) * 0.003
        rounds.append(time.perf_counter() - start)
    peer.report(f"NumPy {np.__version__}", min(rounds) * 1000 / options.frames, float(spectrum[::8].sum()))


if __name__ == "__main__":
    main()
