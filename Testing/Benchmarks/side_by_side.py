"""Times the plugin and a peer in alternation, and prints the medians as a Markdown table."""

import argparse
import math
import re
import subprocess
from pathlib import Path
from statistics import median

from cases import CASES, Beam, Block, Lattice, Timing
from lammps_side import time_motion, time_settling
from warp_side import time_warp

HERE = Path(__file__).resolve().parent
PLUGIN = HERE.parents[1] / "build/release/lib/ParticleMechanics/ParticleMechanics.so"


def in_pvpython(script: str, name: str, threads: int) -> list[Timing]:
    command = ["pvpython", "--dr", str(HERE / script), str(PLUGIN), name, str(threads)]
    results = re.findall(r"RESULT (\S+) (\S+)", subprocess.check_output(command, text=True))
    return [Timing(float(seconds), float(result)) for seconds, result in results]


def time_both(name: str, threads: int) -> tuple[Timing, Timing, str, float]:
    """Returns our timing, the peer's, its name, and how closely their results must agree."""
    case = CASES[name]
    script = "plugin_side.py" if isinstance(case, Lattice | Block) else "statics_side.py"
    own, *others = in_pvpython(script, name, threads)
    if isinstance(case, Lattice):
        return own, time_motion(case, threads), "LAMMPS", 1e-6
    if isinstance(case, Block):
        return own, time_warp(case), "Warp", 1e-2
    if isinstance(case, Beam):
        return own, time_settling(case, threads, own.result), "LAMMPS", 1.1e-3
    return own, others[0], "CalculiX", 1e-4


def compare(name: str, threads: int, rounds: int) -> str:
    case = CASES[name]
    scale, unit = (
        (1e9 / (case.count * case.steps), "ns") if isinstance(case, Lattice | Block) else (1, "s")
    )
    ours, theirs = [], []
    for _ in range(rounds):
        own, peer, peer_name, tolerance = time_both(name, threads)
        if not math.isclose(own.result, peer.result, rel_tol=tolerance):
            raise SystemExit(f"{name}: the two sides disagree: {own} against {peer}")
        ours.append(scale * own.seconds)
        theirs.append(scale * peer.seconds)
    ratios = [peer / own for own, peer in zip(ours, theirs, strict=True)]
    return (
        f"| {name} | {threads} | {median(ours):.1f} {unit} | {peer_name} "
        f"| {median(theirs):.1f} {unit} "
        f"| {median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f}) |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| Case | Threads | Plugin | Peer | Its time | Ratio (range) |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name in options.cases:
        # Warp runs on one thread of a CPU.
        for threads in (1,) if isinstance(CASES[name], Block) else (1, 2):
            print(compare(name, threads, options.rounds), flush=True)


if __name__ == "__main__":
    main()
