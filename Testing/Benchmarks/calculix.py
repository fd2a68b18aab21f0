"""A bracket meshed by Gmsh, and solved by CalculiX under its own weight. Runs in pvpython."""

import os
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkUnstructuredGridReader
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridWriter

MATERIAL = {"YoungsModulus": 2e7, "PoissonsRatio": 0.3, "Density": 1200}
YIELDING = {"YieldStress": 2.2e5, "HardeningModulus": 1e6}
GRAVITY = [0, -8, 6]

GEOMETRY = """
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 0.2, 0.4};
Box(2) = {0.8, 0, 0, 0.2, 0.7, 0.4};
Cylinder(3) = {0.4, -1, 0.2, 0, 2, 0, 0.1};
BooleanUnion(4) = {Volume{1}; Delete;}{Volume{2}; Delete;};
BooleanDifference(5) = {Volume{4}; Delete;}{Volume{3}; Delete;};
Physical Volume(1) = {5};
"""

STEP = """*MATERIAL, NAME=M
*ELASTIC
{YoungsModulus}, {PoissonsRatio}
*DENSITY
{Density}
*SOLID SECTION, ELSET=ALL, MATERIAL=M
*STEP{large}
*STATIC
*BOUNDARY
HELD, 1, 3
*DLOAD
ALL, GRAV, 10, 0, -0.8, 0.6
*NODE FILE
U
*EL FILE
S
*END STEP
"""


def mesh_bracket(folder: Path, size: float) -> Path:
    (folder / "bracket.geo").write_text(GEOMETRY)
    command = f"gmsh bracket.geo -3 -order 2 -clmax {size} -o bracket.vtk -v 1"
    subprocess.run(command.split(), cwd=folder, check=True)
    return folder / "bracket.vtk"


def set_up(geometry: Any, material: str = "Elastic") -> Any:
    body = simple.ParticleBody(Input=geometry, Material=material)
    for name, value in (MATERIAL | (YIELDING if material == "Metal" else {})).items():
        setattr(body.Material, name, value)
    held = simple.ParticleSupport(Input=body, Region="Plane")
    held.Region.Origin, held.Region.Normal = [0, 0, 0], [1, 0, 0]
    return held


def read_block(results: str, name: str, nodes: int, components: int) -> Any:
    lines = results.split(f" -4  {name}")[-1].splitlines()
    rows = [line for line in lines if line.startswith(" -1")][:nodes]
    values = [[float(row[13 + 12 * i : 25 + 12 * i]) for i in range(components)] for row in rows]
    return numpy_to_vtk(np.array(values), deep=True)


def solve(mesh: Path, large_deflection: bool, threads: int = 1) -> tuple[Path, float]:
    """Returns a VTK file with the arrays U and S, and the seconds that ccx took."""
    reader = vtkUnstructuredGridReader()
    reader.SetFileName(str(mesh))
    reader.Update()
    grid = reader.GetOutput()
    points = vtk_to_numpy(grid.GetPoints().GetData())
    cells = vtk_to_numpy(grid.GetCells().GetConnectivityArray()).reshape(-1, 10) + 1
    deck = ["*NODE"]
    deck += [f"{i}, {x:.12g}, {y:.12g}, {z:.12g}" for i, (x, y, z) in enumerate(points, 1)]
    deck += ["*ELEMENT, TYPE=C3D10, ELSET=ALL"]
    deck += [", ".join(map(str, [i, *cell])) for i, cell in enumerate(cells, 1)]
    deck += ["*NSET, NSET=HELD", *map(str, np.flatnonzero(points[:, 0] < 1e-9) + 1)]
    deck += [STEP.format(large=", NLGEOM" if large_deflection else "", **MATERIAL)]
    mesh.with_suffix(".inp").write_text("\n".join(deck))

    start = time.perf_counter()
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    subprocess.check_output(["ccx", mesh.stem], cwd=mesh.parent, env=environment)
    seconds = time.perf_counter() - start

    results = mesh.with_suffix(".frd").read_text()
    for name, block, components in (("U", "DISP", 3), ("S", "STRESS", 6)):
        array = read_block(results, block, len(points), components)
        array.SetName(name)
        grid.GetPointData().AddArray(array)
    writer = vtkXMLUnstructuredGridWriter()
    writer.SetFileName(str(mesh.with_suffix(".vtu")))
    writer.SetInputData(grid)
    writer.Write()
    return mesh.with_suffix(".vtu"), seconds
