"""Times the scenes in which a cost could grow steeply: pvpython cliffs.py PLUGIN [name ...]."""

import sys
from typing import Any

import numpy as np
from paraview import simple
from plugin_solvers import body_of, seconds_to
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject


def output_of(solver: Any, port: int) -> Any:
    return WrapDataObject(solver.GetClientSideObject().GetOutputDataObject(port))


def one_frame(solver: Any, end: float, threads: int) -> tuple[float, str]:
    """The seconds that it takes after frame 0, and a report."""
    solver.EndTime = solver.FrameInterval = end
    solver.NumberOfThreads = threads
    solver.UpdatePipeline(0)
    seconds = seconds_to(solver, end)
    count, steps = (
        output_of(solver, 0).GetNumberOfPoints(),
        output_of(solver, 1).RowData["Steps"][1],
    )
    each = 1e9 * seconds / (count * steps)
    return seconds, f"{count} particles, {steps:.0f} steps, {seconds:.2f} s, {each:.0f} ns each"


def block(centre: tuple[float, float, float], *sides: float) -> Any:
    return simple.Box(Center=centre, XLength=sides[0], YLength=sides[1], ZLength=sides[2])


def fine_wall() -> None:
    for spin in (0, 2):
        for rings in (16, 50, 158):
            shell = simple.Sphere(Radius=1, ThetaResolution=2 * rings, PhiResolution=rings + 1)
            wall = simple.ParticleWall(Input=shell, AngularVelocity=[0, 0, spin])
            sand = body_of(simple.Sphere(Radius=0.99, ThetaResolution=48, PhiResolution=25), "Sand")
            _, report = one_frame(simple.MPMSolver(Input=[sand, wall], CellSize=0.12), 0.1, 1)
            print(f"MPM sand in {4 * rings**2} triangles that turn at {spin} rad/s: {report}")


def rigid_bodies() -> None:
    for gap in (0.1, 0):
        cubes = [block((0, (0.2 + gap) * i, 0), 0.2, 0.2, 0.2) for i in range(4)]
        inputs = [body_of(cube, "Rigid") for cube in cubes]
        inputs.append(simple.ParticleWall(Input=block((0, 0.9 - gap, 0), 2, 2, 2)))
        solver = simple.MPMSolver(Input=inputs, CellSize=0.02, TimeStep=2e-4)
        _, report = one_frame(solver, 0.04, 1)
        print(f"MPM, four rigid cubes {'apart' if gap else 'in a stack'}: {report}")


def fracture() -> None:
    concrete = {"YoungsModulus": 3e10, "Density": 2400, "TensileStrength": 3e6}
    for threads in (1, 2):
        cube = body_of(block((0, 0.05, 0), 0.1, 0.1, 0.1), "Brittle", **concrete)
        cube.InitialVelocity = [0, -10, 0]
        wall = simple.ParticleWall(Input=block((0, 0.5, 0), 1, 1, 1))
        solver = simple.DEMSolver(Input=[cube, wall], Spacing=0.004)
        print(f"DEM, concrete that shatters, on {threads}: {one_frame(solver, 2e-4, threads)[1]}")


def stiff_snow() -> None:
    for integration in ("Explicit", "Semi-implicit"):
        slab = body_of(block((0, 0.1, 0), 0.4, 0.2, 0.4), "Icy Snow")
        slab.InitialVelocity = [0, -0.5, 0]
        wall = simple.ParticleWall(Input=block((0, 1, 0), 2, 2, 2))
        solver = simple.MPMSolver(Input=[slab, wall], CellSize=0.02, Integration=integration)
        _, report = one_frame(solver, 0.1, 1)
        height = np.mean(output_of(solver, 0).Points[:, 1])
        print(f"MPM, icy snow that lands, {integration}: {report}; its middle is at {height:.4f}")


simple.LoadPlugin(sys.argv[1], ns=vars(simple))
for measure in (fine_wall, rigid_bodies, fracture, stiff_snow):
    if measure.__name__ in (sys.argv[2:] or [measure.__name__]):
        measure()
