"""Times one rank and two in alternation, and prints a Markdown table: ranks.py PLUGIN [CASE ...]."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np

MPIRUN = "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader"
MPIRUN += " --mca oob_tcp_if_include lo"
NAMES = ["corotated-1e6", "snow-1e6", "lattice-1e6", "lattice-3d-1e6", "sand-1e6"]
ROUNDS = 3


def on_fullest_rank(count: int, name: str) -> np.ndarray:
    side = ["pvbatch", "--dr", "--symmetric", str(Path(__file__).with_name("ranks_side.py"))]
    command = [*MPIRUN.split(), "-np", str(count), *side, sys.argv[1], name]
    lines = re.findall(r"RESULT (.*)", subprocess.check_output(command, text=True))
    return np.array([line.split() for line in lines], float).max(axis=0, keepdims=True)


def main() -> None:
    print("| Case | One rank | Speed-up (range) | Held | At the peak | Sent in a step | Seeding |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for name in sys.argv[2:] or NAMES:
        rounds = [np.vstack([on_fullest_rank(n, name) for n in (1, 2)]) for _ in range(ROUNDS)]
        one, two = np.median(rounds, axis=0)
        ratios = [both[0, 0] / both[1, 0] for both in rounds]
        print(
            f"| {name} | {one[0]:.1f} ns "
            f"| {np.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) "
            f"| {two[1] / one[1]:.0%} of {one[1]:.0f} MiB | {two[2] / one[2]:.0%} "
            f"| {two[3]:.0f} KiB | {two[4]:.1f} s for {one[4]:.1f} |",
            flush=True,
        )


main()
