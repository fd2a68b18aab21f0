"""Times one frame of a case, output included: pvpython plugin_side.py PLUGIN CASE THREADS."""

import sys
import time
from typing import Any

from cases import CASES, ROW_HEIGHT, Block, Lattice
from paraview import simple


def lattice_solver(case: Lattice) -> Any:
    width, height = case.side - 0.5, (case.side - 1) * ROW_HEIGHT
    sheet = simple.Plane(Origin=[0, 0, 0], Point1=[width, 0, 0], Point2=[0, height, 0])
    body = simple.ParticleBody(
        Input=sheet, Material="Springs", InitialAngularVelocity=[0, 0, case.spin]
    )
    body.Material.Stiffness = body.Material.ParticleMass = 1
    return simple.DEMSolver(Input=[body], Spacing=1)


def block_solver(case: Block) -> Any:
    body = simple.ParticleBody(Input=simple.Box(), Material=case.material)
    body.InitialVelocity, body.InitialAngularVelocity = [case.drift, 0, 0], [0, 0, case.spin]
    body.Material.YoungsModulus, body.Material.Density = case.youngs_modulus, case.density
    body.Material.PoissonsRatio = case.poissons_ratio
    return simple.MPMSolver(Input=[body], CellSize=case.cell)


def main() -> None:
    simple.LoadPlugin(sys.argv[1], ns=vars(simple))
    case = CASES[sys.argv[2]]
    assert isinstance(case, Lattice | Block)
    solver = lattice_solver(case) if isinstance(case, Lattice) else block_solver(case)
    solver.Gravity, solver.NumberOfThreads = [0, 0, 0], int(sys.argv[3])
    solver.TimeStep = case.step
    solver.FrameInterval = solver.EndTime = end = case.steps * case.step
    solver.UpdatePipeline(0)
    start = time.perf_counter()
    solver.UpdatePipeline(end)
    seconds = time.perf_counter() - start

    particles, history = (solver.GetClientSideObject().GetOutputDataObject(i) for i in (0, 1))
    assert particles.GetNumberOfPoints() == case.count
    assert history.GetValueByName(1, "Steps").ToInt() == case.steps
    print("RESULT", seconds, history.GetValueByName(1, "ElasticEnergy").ToDouble())


main()
