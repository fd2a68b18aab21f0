"""The stepping cases as solvers of the plugin, which must be loaded."""

import time
from typing import Any

import numpy as np
from cases import (
    ROW_HEIGHT,
    Block,
    Drum,
    Grains,
    Lattice,
    PackedBed,
    SettlingBed,
    Stepping,
    ThreeBlocks,
)
from paraview import simple
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
from vtkmodules.vtkCommonDataModel import vtkPolyData


def points_of(places: np.ndarray, **arrays: np.ndarray) -> Any:
    data = WrapDataObject(vtkPolyData())
    data.Points = places
    for name, values in arrays.items():
        data.PointData.append(values, name)
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(data.VTKObject)
    return source


def body_of(shape: Any, material: str, **parameters: float) -> Any:
    body = simple.ParticleBody(Input=shape, Material=material, PlaneState="Strain")
    for name, value in parameters.items():
        setattr(body.Material, name, value)
    return body


def lattice_solver(case: Lattice) -> Any:
    width, height = case.side - 0.5, (case.side - 1) * ROW_HEIGHT
    sheet = simple.Plane(Origin=[0, 0, 0], Point1=[width, 0, 0], Point2=[0, height, 0])
    body = body_of(sheet, "Springs", Stiffness=1, ParticleMass=1)
    body.InitialAngularVelocity = [0, 0, case.spin]
    return simple.DEMSolver(Input=[body], Spacing=1, Gravity=[0, 0, 0])


def solid_of(shape: Any, material: str, case: Grains | Block) -> Any:
    moduli = {"YoungsModulus": case.youngs_modulus, "PoissonsRatio": case.poissons_ratio}
    return body_of(shape, material, Density=case.density, **moduli)


def walls_of(case: Grains) -> list[Any]:
    middle = [side / 2 for side in case.box]
    box = simple.Box(Center=middle)
    box.XLength, box.YLength, box.ZLength = case.box
    if not isinstance(case, Drum):
        return [simple.ParticleWall(Input=box, Friction=case.friction)]
    axis = simple.Line(Point1=[*middle[:2], 0], Point2=[*middle[:2], case.box[2]])
    axis.Resolution = case.rings
    shell = simple.Tube(Input=axis, Radius=middle[0], NumberofSides=case.sides, Capping=0)
    drum = simple.ParticleWall(Input=shell, Friction=case.friction, Pivot=middle)
    drum.AngularVelocity = [0, 0, case.spin]
    box.XLength = box.YLength = 2 * case.box[0]
    return [drum, simple.ParticleWall(Input=box, Friction=0)]


def grains_solver(case: Grains) -> Any:
    centres, radii, velocities = case.start()
    spheres = solid_of(points_of(centres, Velocity=velocities, Radius=radii), "Rigid", case)
    spheres.Material.Friction, spheres.Material.Restitution = case.friction, case.restitution
    gravity = [9.81 * share for share in case.gravity]
    return simple.DEMSolver(Input=[spheres, *walls_of(case)], Gravity=gravity)


def block_solver(case: Block) -> Any:
    body = solid_of(simple.Box(), case.material, case)
    body.InitialVelocity, body.InitialAngularVelocity = [case.drift, 0, 0], [0, 0, case.spin]
    return simple.MPMSolver(Input=[body], CellSize=case.cell, Gravity=[0, 0, 0])


def three_blocks_solver(case: ThreeBlocks) -> Any:
    snow = {"CriticalStretch": 0.0045, "MinimumHardening": 0.1, "MaximumHardening": 5}
    materials: dict[str, dict[str, float]] = {
        "Liquid": {"BulkModulus": 5000 * 0.2 / (1.2 * 0.6), "Viscosity": 0},
        "Elastic": {"YoungsModulus": 1500, "PoissonsRatio": 0.2},
        "Snow": {"YoungsModulus": 5000, **snow},
    }
    low, high = 3 * case.cell, 1 - 3 * case.cell
    square = simple.Plane(Origin=[low, low, 0], Point1=[high, low, 0], Point2=[low, high, 0])
    inputs = [simple.ParticleWall(Input=square, Friction=0)]
    for flat, (name, parameters) in zip(case.points(), materials.items(), strict=True):
        volumes = np.full(len(flat), case.cell**2 / 4)
        seed = points_of(np.pad(flat, [(0, 0), (0, 1)]), Volume=volumes)
        inputs.append(body_of(seed, name, Density=1, **parameters))
    return simple.MPMSolver(Input=inputs, CellSize=case.cell, Gravity=[0, -30, 0])


SOLVERS: dict[type, Any] = {
    Lattice: lattice_solver,
    PackedBed: grains_solver,
    SettlingBed: grains_solver,
    Drum: grains_solver,
    Block: block_solver,
    ThreeBlocks: three_blocks_solver,
}


def solver_for(case: Stepping, steps_in_frame: int) -> Any:
    solver = SOLVERS[type(case)](case)
    solver.TimeStep, solver.FrameInterval = case.step, steps_in_frame * case.step
    solver.EndTime = case.steps * case.step
    if isinstance(case, Drum):
        solver.TimeStep = 0
    return solver


def seconds_to(source: Any, when: float) -> float:
    start = time.perf_counter()
    source.UpdatePipeline(when)
    return time.perf_counter() - start
