"""Cases whose error comes from the size of the lattice or grid, or from where it falls."""

import numpy as np
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    body,
    box,
    cantilever,
    floor,
    held_up_to,
    in_region,
    loaded_from,
    mpm,
    settled,
    summary,
    wall,
)
from solid_cases import on_axis

SETTLING = {"Gravity": NO_GRAVITY, "LoadSteps": 1}


def placed(shape, shift=(0, 0, 0), degrees=0):
    result = simple.Transform(Input=shape)
    result.Transform.Translate, result.Transform.Rotate = list(shift), [0, 0, degrees]
    return result


def errors_against(solver, reference):
    rows = summary(simple.CompareWithFEA(Input=solver, Reference=reference))
    return [rows[name]["RelativeL2Error"] for name in ("Displacement", "Stress")]


def shifted_ring(cell):
    """The errors of displacement and of stress in MPM's equilibrium, at four places on the grid."""
    shape = simple.Disk(InnerRadius=0.12, OuterRadius=0.2, CircumferentialResolution=128)
    errors = []
    for shift in np.outer([0, 0.25, 0.5, 0.75], [cell, cell, 0]):
        ring = body(placed(shape, shift), YoungsModulus=210e9)
        ring = loaded_from(held_up_to(ring, shift[0] - 0.18), shift[0] + 0.18, Force=[0, -1000, 0])
        solver = simple.MPMSolver(Input=[ring], Analysis="Equilibrium", CellSize=cell, **SETTLING)
        errors.append(errors_against(solver, simple.FEASolver(Input=[ring], **SETTLING)))
    return np.transpose(errors)


def thin_cantilever(spacings):
    """The deflection of a lattice's tip over FEA's."""
    beam = [cantilever(1, 1, 0.05, YoungsModulus=210e9)]
    lattice, mesh = (
        on_axis(settled(name, beam, 0.05 / spacings), 1, 0.025)[-1, 1]
        for name in ("DEMSolver", "FEASolver")
    )
    return lattice / mesh


def strained_cantilever(spacings=96):
    """The errors of displacement and of stress in a fine lattice that strains by about 9%."""
    beam = [cantilever(1, YoungsModulus=115470.05, PoissonsRatio=1 / 3)]
    mesh = simple.FEASolver(Input=beam, ElementSize=0.008, **SETTLING)
    return errors_against(settled("DEMSolver", beam, 0.3 / spacings), mesh)


def slanted_sliding(degrees=30, friction=0.3):
    """The acceleration of one elastic block on another in MPM, over Coulomb's."""
    top, base = (
        body(placed(box(low, high), degrees=-degrees), Friction=friction, YoungsModulus=5e6)
        for low, high in [((0.1, 0), (0.5, 0.1)), ((0, -0.15), (2, 0))]
    )
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    held = simple.ParticleSupport(Input=base)
    in_region(held, "Plane", Origin=[-0.1 * sine, -0.1 * cosine, 0], Normal=[sine, cosine, 0])
    solver = mpm([top, held], 0.6, frames=3, CellSize=0.02)
    states = [arrays(solver, time) for time in (0.2, 0.4, 0.6)]
    ways = [s["Displacement"][s["BodyId"] == 0].mean(axis=0) @ [cosine, -sine, 0] for s in states]
    return np.diff(ways, 2)[0] / 0.2**2 / (GRAVITY * (sine - friction * cosine))


def round_column(cell):
    """The radius to which sand of radius 80 mm and height 120 mm spreads on a sticky floor."""
    shape = simple.Cylinder(Radius=0.08, Height=0.12, Center=[0, 0.06, 0], Resolution=64)
    sand = body(shape, "Sand", FrictionAngle=32, YoungsModulus=1e6)
    end = arrays(mpm([sand, wall(floor(), Sticky=1)], 0.6, CellSize=cell), 0.6)
    return np.quantile(np.hypot(*end["Points"].T[::2]), 0.999)


def still_water(cell=0.0125):
    """The fastest current after 3 s, in a depth of 0.2 m without viscosity."""
    water = body(box((0, 0), (0.4, 0.2)), "Liquid", Viscosity=0, BulkModulus=5e5)
    solver = mpm([water, wall(box((0, 0), (0.4, 1)), Friction=0)], 3, CellSize=cell)
    return np.linalg.norm(arrays(solver, 3)["Velocity"], axis=1).max()
