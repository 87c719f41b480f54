"""Times NumPy on eight arithmetic steps over a spread of doubles."""

import time

import peer


def main() -> None:
    options = peer.parse_options(count=1_000_000)
    np = peer.import_numpy()
    x = np.linspace(0, 1, options.count)
    y = np.empty_like(x)
    rounds = []
    for _ in range(peer.ROUNDS):
        start = time.perf_counter()
        for frame in range(options.frames):
            t = frame / 60
            np.add(x, t, out=y)
            np.multiply(y, 1.5, out=y)
            np.subtract(y, 0.25, out=y)
            np.maximum(y, 0.5, out=y)
            np.multiply(y, x, out=y)
            np.add(y, 2.0, out=y)
            np.subtract(y, t, out=y)
            np.multiply(y, 0.5, out=y)
        rounds.append(time.perf_counter() - start)
    peer.report(f"NumPy {np.__version__}", min(rounds) * 1000 / options.frames, float(y.sum()))


if __name__ == "__main__":
    main()
