"""Times two runs on an idle machine, and beside a busy process on each core.

pvpython busy.py PLUGIN
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

from paraview import simple

simple.LoadPlugin(sys.argv[1], ns=vars(simple))
import particlemechanics as pm  # noqa: E402


def seconds_of(make: Callable[[], Any], rivals: int) -> float:
    solver = make()
    solver.UpdatePipeline(0)
    others = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(rivals)]
    try:
        start = time.monotonic()
        pm.run(solver, progress=False)
        return time.monotonic() - start
    finally:
        for other in others:
            other.kill()
            other.wait()


def falling(material: str) -> list[Any]:
    block = simple.Plane(Origin=[0.1, 0.1, 0], Point1=[0.5, 0.1, 0], Point2=[0.1, 0.5, 0])
    tank = simple.Plane(Origin=[0, 0, 0], Point1=[1, 0, 0], Point2=[0, 1, 0])
    return [simple.ParticleBody(Input=block, Material=material), simple.ParticleWall(Input=tank)]


RUNS = {
    "MPM snow": lambda: simple.MPMSolver(Input=falling("Snow"), CellSize=1 / 128),
    "DEM sand": lambda: simple.DEMSolver(Input=falling("Sand"), Spacing=0.006, EndTime=0.3),
}

cores = len(os.sched_getaffinity(0))
print("| Case | Idle, s | Busy, s | Ratio; its share would make it 2 |\n| --- | --- | --- | --- |")
for name, make in RUNS.items():
    rounds = [[seconds_of(make, rivals) for rivals in (0, cores)] for _ in range(3)]
    idle, busy = map(statistics.median, zip(*rounds, strict=True))
    print(f"| {name} | {idle:.1f} | {busy:.1f} | {busy / idle:.1f} |", flush=True)
