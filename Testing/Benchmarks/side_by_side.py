"""Times the plugin and a peer in alternation, and prints the medians as a Markdown table."""

import argparse
import math
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from cases import (
    CASES,
    Beam,
    Block,
    Bracket,
    Drum,
    Grains,
    Lattice,
    MetalBracket,
    PackedBed,
    Stepping,
    ThreeBlocks,
    Timing,
)
from lammps_bed import AGREEMENT, pack, time_grains
from lammps_side import time_motion, time_settling
from taichi_side import time_block, time_three_blocks
from warp_side import time_warp

HERE = Path(__file__).resolve().parent
PLUGIN = HERE.parents[1] / "build/release/lib/ParticleMechanics/ParticleMechanics.so"


@dataclass(frozen=True)
class Peer:
    name: str
    threads: tuple[int, ...]
    tolerance: float  # Within which the two sides' results must agree.
    time: Callable[[Any, int, list[Timing]], Timing]  # Also given what pvpython has timed.


PEERS: dict[type, list[Peer]] = {
    Lattice: [Peer("LAMMPS", (1, 2), 1e-6, lambda case, n, _: time_motion(case, n))],
    Grains: [Peer("LAMMPS", (1, 2), AGREEMENT, lambda case, n, _: time_grains(case, n))],
    Block: [
        Peer("Warp", (1,), 0.01, lambda case, *_: time_warp(case)),
        Peer("Taichi", (2,), 0.01, lambda case, n, _: time_block(case, n)),
    ],
    ThreeBlocks: [Peer("Taichi", (2,), 0.03, lambda case, n, _: time_three_blocks(case, n))],
    Beam: [
        Peer("LAMMPS", (1, 2), 1.1e-3, lambda case, n, own: time_settling(case, n, own[0].result))
    ],
    Bracket: [Peer("CalculiX", (1, 2), 1e-4, lambda _case, _n, both: both[1])],
    MetalBracket: [Peer("CalculiX", (1, 2), 1e-2, lambda _case, _n, both: both[1])],
}


def in_pvpython(script: str, name: str, threads: int, kernels: str) -> list[Timing]:
    command = ["pvpython", "--dr", str(HERE / script), str(PLUGIN), name, str(threads), kernels]
    results = re.findall(r"RESULT (\S+) (\S+)", subprocess.check_output(command, text=True))
    return [Timing(float(seconds), float(result)) for seconds, result in results]


def compare(name: str, peer: Peer, threads: int, rounds: int) -> str:
    case = CASES[name]
    script, scale, unit = "statics_side.py", 1.0, "s"
    ours: dict[str, list[float]] = {"widest": []}
    if isinstance(case, Stepping):
        script, ours["avx2"] = "plugin_side.py", []
        if not isinstance(case, Drum):
            scale, unit = 1e9 / (case.count * case.steps), "ns"
    theirs = []
    for _ in range(rounds):
        timings = {kernels: in_pvpython(script, name, threads, kernels) for kernels in ours}
        other = peer.time(case, threads, timings["widest"])
        theirs.append(scale * other.seconds)
        for kernels, (own, *_) in timings.items():
            if not math.isclose(own.result, other.result, rel_tol=peer.tolerance):
                raise SystemExit(f"{name}: the two sides disagree: {own} against {other}")
            ours[kernels].append(scale * own.seconds)
    row = f"| {name} | {threads} | {peer.name} | {median(theirs):.1f} {unit} |"
    for times in ours.values():
        ratios = [other / own for own, other in zip(times, theirs, strict=True)]
        spread = f" ({min(ratios):.1f} to {max(ratios):.1f})" if rounds > 1 else ""
        row += f" {median(times):.1f} {unit} | {median(ratios):.1f}{spread} |"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| Case | Threads | Peer | Its time | Plugin | Ratio | With AVX2 | Ratio |")
    print("| --- " * 8 + "|")
    for name in options.cases:
        case = CASES[name]
        if isinstance(case, PackedBed) and not case.file.exists():
            pack(case)
        for peer in next(peers for kind, peers in PEERS.items() if isinstance(case, kind)):
            for threads in peer.threads:
                print(compare(name, peer, threads, options.rounds), flush=True)


if __name__ == "__main__":
    main()
