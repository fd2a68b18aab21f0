"""Times one rank and two in turn, and prints a Markdown table: ranks.py PLUGIN [CASE ...]."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np

MPIRUN = "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader"
MPIRUN += " --mca oob_tcp_if_include lo"
NAMES = ["corotated-1e6", "snow-1e6", "lattice-1e6", "lattice-3d-1e6", "sand-1e6"]
ROUNDS = 3


def on_fullest_rank(name: str, count: int, at_once: int = 1) -> np.ndarray:
    side = ["pvbatch", "--dr", "--symmetric", str(Path(__file__).with_name("ranks_side.py"))]
    command = [*MPIRUN.split(), "-np", str(count), *side, sys.argv[1], name]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(at_once)]
    lines = re.findall(r"RESULT (.*)", "".join(run.communicate()[0] for run in runs))
    return np.asarray(np.array([line.split() for line in lines], float).max(axis=0))


def main() -> None:
    """Two runs at once, which exchange nothing, show what the machine's two cores can give."""
    print(
        "| Case | One rank | Speed-up (range) | Two runs | Memory | At the peak | Sent in a step |"
    )
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for name in sys.argv[2:] or NAMES:
        ways = [(1, 1), (2, 1), (1, 2)]
        rounds = [np.vstack([on_fullest_rank(name, *way) for way in ways]) for _ in range(ROUNDS)]
        one, two, _ = np.median(rounds, axis=0)
        times = np.array(rounds)[:, :, 0]
        ratios, ceiling = times[:, 0] / times[:, 1], np.median(2 * times[:, 0] / times[:, 2])
        print(
            f"| {name} | {one[0]:.1f} ns "
            f"| {np.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) | {ceiling:.2f} "
            f"| {two[1] / one[1]:.0%} of {one[1]:.0f} MiB | {two[2] / one[2]:.0%} "
            f"| {two[3]:.0f} KiB |",
            flush=True,
        )


main()
