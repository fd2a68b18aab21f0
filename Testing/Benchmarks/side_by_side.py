"""Times the plugin and a peer in alternation, and prints the medians as a Markdown table."""

import argparse
import math
import re
import subprocess
from pathlib import Path
from statistics import median

from cases import CASES, Lattice, Timing
from lammps_side import time_lammps
from warp_side import time_warp

HERE = Path(__file__).resolve().parent
PLUGIN = HERE.parents[1] / "build/release/lib/ParticleMechanics/ParticleMechanics.so"


def time_plugin(name: str, threads: int) -> Timing:
    command = ["pvpython", "--dr", str(HERE / "plugin_side.py"), str(PLUGIN), name, str(threads)]
    ((seconds, energy),) = re.findall(
        r"RESULT (\S+) (\S+)", subprocess.check_output(command, text=True)
    )
    return Timing(float(seconds), float(energy))


def compare(name: str, threads: int, rounds: int) -> str:
    case = CASES[name]
    is_lattice = isinstance(case, Lattice)
    ours, theirs = [], []
    for _ in range(rounds):
        own = time_plugin(name, threads)
        peer = time_lammps(case, threads) if isinstance(case, Lattice) else time_warp(case)
        tolerance = 1e-6 if is_lattice else 1e-2
        if not math.isclose(own.elastic_energy, peer.elastic_energy, rel_tol=tolerance):
            raise SystemExit(f"{name}: the two sides disagree: {own} against {peer}")
        ours.append(1e9 * own.seconds / (case.count * case.steps))
        theirs.append(1e9 * peer.seconds / (case.count * case.steps))
    ratios = [peer / own for own, peer in zip(ours, theirs, strict=True)]
    return (
        f"| {name} | {threads} | {median(ours):.1f} | {'LAMMPS' if is_lattice else 'Warp'} "
        f"| {median(theirs):.1f} | {median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f}) |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| Case | Threads | Plugin, ns | Peer | Peer, ns | Ratio (range) |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name in options.cases:
        # Warp runs on one thread of a CPU.
        for threads in (1, 2) if isinstance(CASES[name], Lattice) else (1,):
            print(compare(name, threads, options.rounds), flush=True)


if __name__ == "__main__":
    main()
