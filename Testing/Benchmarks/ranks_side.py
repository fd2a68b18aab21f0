"""Times one frame on one thread a rank: mpirun pvbatch --symmetric ranks_side.py PLUGIN CASE."""

import resource
import sys
from typing import Any

from cases import CASES, Stepping
from paraview import simple
from plugin_solvers import body_of, seconds_to, solver_for


def stepped(solver: Any, step: float, steps: int) -> tuple[Any, int]:
    solver.TimeStep, solver.FrameInterval, solver.EndTime = step, step * steps, step * steps
    return solver, steps


def cubic_lattice() -> tuple[Any, int]:
    cube = body_of(simple.Box(), "Elastic", YoungsModulus=1e6, Density=1000)
    cube.InitialVelocity, cube.InitialAngularVelocity = [1, 0, 0], [0, 0, 0.2]
    return stepped(simple.DEMSolver(Input=[cube], Spacing=1 / 99, Gravity=[0, 0, 0]), 1e-4, 100)


def sand() -> tuple[Any, int]:
    """A cube of grains that settles in a tilted box."""
    grains = body_of(simple.Box(), "Sand", YoungsModulus=1e6, GrainSize=0.01118, SizeRatio=1.02)
    inputs = [grains, simple.ParticleWall(Input=simple.Box(XLength=1.05), Friction=0.5)]
    return stepped(simple.DEMSolver(Input=inputs, Gravity=[5, -8, 0]), 1e-4, 150)


def peak_mebibytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def told(solver: Any, name: str) -> float:
    solver.SMProxy.UpdatePropertyInformation()
    return float(solver.SMProxy.GetProperty(name).GetElement(0))


def main() -> None:
    simple.LoadPlugin(sys.argv[1], ns=vars(simple))
    case = CASES.get(sys.argv[2])
    if isinstance(case, Stepping):
        solver, steps = solver_for(case, case.steps), case.steps
    else:
        solver, steps = {"lattice-3d-1e6": cubic_lattice, "sand-1e6": sand}[sys.argv[2]]()
    solver.NumberOfThreads, solver.CacheSize = 1, 0
    idle = peak_mebibytes()
    solver.UpdatePipeline(0)
    sent = told(solver, "BytesSent")
    seconds = seconds_to(solver, solver.EndTime)
    nanoseconds = 1e9 * seconds / (steps * told(solver, "NumberOfParticles"))
    traffic = (told(solver, "BytesSent") - sent) / steps / 1024
    held, peak = told(solver, "MemoryNeededMiB"), peak_mebibytes() - idle
    sys.stdout.write(f"RESULT {nanoseconds} {held} {peak} {traffic}\n")


main()
