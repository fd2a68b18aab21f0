"""Times an equilibrium, from set-up to output: pvpython statics_side.py PLUGIN CASE THREADS.

For a bracket it then times CalculiX on the same mesh, and prints a second result.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import calculix
import decks
import numpy as np
from cases import CASES, ROW_HEIGHT, Beam, Bracket, MetalBracket
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData


def point_array(source: Any, name: str) -> Any:
    source.UpdatePipeline(1)
    return vtk_to_numpy(
        source.GetClientSideObject().GetOutputDataObject(0).GetPointData().GetArray(name)
    )


def settle(solver: Any, threads: int) -> tuple[float, Any]:
    solver.NumberOfThreads, solver.LoadSteps = threads, 1
    start = time.perf_counter()
    displacements = point_array(solver, "Displacement")
    return time.perf_counter() - start, displacements


def time_beam(case: Beam, threads: int) -> None:
    j, i = np.divmod(np.arange(case.rows * case.columns), case.columns)
    lattice = vtkPolyData()
    lattice.SetPoints(vtkPoints())
    places = case.spacing * np.column_stack([i + j % 2 / 2, j * ROW_HEIGHT, 0 * i])
    lattice.GetPoints().SetData(numpy_to_vtk(places, deep=True))
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(lattice)
    body = simple.ParticleBody(Input=source, Material="Springs")
    body.Material.Stiffness = case.stiffness
    held = simple.ParticleSupport(Input=body, Region="Plane")
    held.Region.Origin, held.Region.Normal = [0.75 * case.spacing, 0, 0], [1, 0, 0]
    load = simple.ParticleLoad(Input=held, Region="Plane", Force=[0, -1, 0])
    load.Region.Origin, load.Region.Normal = (
        [(case.columns - 1.25) * case.spacing, 0, 0],
        [-1, 0, 0],
    )
    solver = simple.DEMSolver(Input=[load], Analysis="Equilibrium", Gravity=[0, 0, 0])
    seconds, displacements = settle(solver, threads)
    print("RESULT", seconds, displacements[i == case.columns - 1, 1].mean())


def time_bracket(case: Bracket, threads: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        mesh = calculix.mesh_bracket(Path(folder), case.element_size)
        held = calculix.set_up(simple.OpenDataFile(str(mesh)))
        solver = simple.FEASolver(
            Input=[held], Gravity=calculix.GRAVITY, LargeDeflection=case.large_deflection
        )
        seconds, displacements = settle(solver, threads)
        print("RESULT", seconds, displacements[:, 1].min(), len(displacements), "nodes")
        results, seconds = calculix.solve(mesh, case.large_deflection, threads)
        print("RESULT", seconds, point_array(simple.OpenDataFile(str(results)), "U")[:, 1].min())


def time_metal_bracket(case: MetalBracket, threads: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        mesh = calculix.mesh_bracket(Path(folder), case.element_size)
        held = calculix.set_up(simple.OpenDataFile(str(mesh)), "Metal")
        solver = simple.FEASolver(Input=[held], Gravity=calculix.GRAVITY, Analysis=case.analysis)
        solver.NumberOfThreads, solver.LoadSteps = threads, 5
        has_modes = case.analysis == "Modes"
        start = time.perf_counter()
        solver.UpdatePipeline(solver.NumberOfModes if has_modes else 1)
        seconds = time.perf_counter() - start
        result = solver.GetClientSideObject().GetOutputDataObject(0)
        count = result.GetNumberOfPoints()
        if has_modes:
            own = result.GetFieldData().GetArray("Frequency").GetValue(0)
        else:
            own = point_array(solver, "Displacement")[:, 1].min()
        print("RESULT", seconds, own, count, "nodes")
        peer = decks.Run(solver, Path(folder), threads)
        found = peer.eigenvalues()[-1] if has_modes else peer.fields("DISP", count)[-1, :, 1].min()
        print("RESULT", peer.seconds, found)


def main() -> None:
    simple.LoadPlugin(sys.argv[1], ns=vars(simple))
    case, threads = CASES[sys.argv[2]], int(sys.argv[3])
    if isinstance(case, Beam):
        time_beam(case, threads)
    elif isinstance(case, Bracket):
        time_bracket(case, threads)
    elif isinstance(case, MetalBracket):
        time_metal_bracket(case, threads)


main()
