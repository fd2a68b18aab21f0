"""Writes Data/three_blocks_taichi.csv by running Taichi's own mpm128 example.

Run it with a Python that has the taichi package.
"""

import runpy
import tempfile
from pathlib import Path

import numpy as np
import taichi

ROOT = Path(__file__).resolve().parents[2]
POINTS_IN_BLOCK = 3000
STEPS_IN_ROW = 100


def block_points() -> np.ndarray:
    state, numbers = 1, []
    for _ in range(3 * POINTS_IN_BLOCK * 2):
        state = state * 48271 % 2147483647
        numbers.append(state / 2147483647)
    corners = np.array([[[0.3 + 0.1 * block, 0.05 + 0.32 * block]] for block in range(3)])
    points: np.ndarray = corners + 0.2 * np.reshape(numbers, (3, POINTS_IN_BLOCK, 2))
    return points


def main() -> None:
    source = (Path(taichi.__file__).parent / "examples/simulation/mpm128.py").read_text()
    without_window = source[: source.index('print("[Hint]')].replace("ti.gpu", "ti.cpu")
    rows = ["Time,LiquidX,LiquidY,JellyX,JellyY,SnowX,SnowY"]
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "mpm128.py"
        script.write_text(without_window)
        example = runpy.run_path(str(script))
        example["reset"]()
        example["gravity"][None] = [0, -1]
        example["x"].from_numpy(block_points().reshape(-1, 2).astype(np.float32))
        for row in range(1, 31):
            for _ in range(STEPS_IN_ROW):
                example["substep"]()
            centres = example["x"].to_numpy().astype(float).reshape(3, -1, 2).mean(axis=1)
            rows.append(",".join([f"{row / 100:.2f}", *(f"{x:.5f}" for x in centres.flat)]))
    (ROOT / "Data/three_blocks_taichi.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
