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
    circle,
    floor,
    held_up_to,
    in_region,
    loaded_from,
    mpm,
    placed,
    polygon,
    polyline,
    settled,
    source_of,
    starts,
    summary,
    wall,
)
from solid_cases import on_axis
from vtkmodules.vtkFiltersGeneral import vtkContourTriangulator

SETTLING = {"Gravity": NO_GRAVITY, "LoadSteps": 1}


def equilibrium(name, model, size=0):
    shared = {"Input": [model], **SETTLING}
    if name == "FEA":
        return simple.FEASolver(ElementSize=size, **shared)
    if name == "DEM":
        return simple.DEMSolver(Analysis="Equilibrium", Spacing=size, **shared)
    return simple.MPMSolver(Analysis="Equilibrium", CellSize=size, **shared)


def fork(width, degrees=0, filled=False):
    """0.6 by 0.12 m, with a slit from x = 0.1 to its far end."""
    mouth = 0.06 - 0.5 * np.tan(np.radians(degrees)) / 2
    root = 0.12 - mouth
    slit = [(0.6, mouth), (0.1, root), (0.1, root + width), (0.6, mouth + width)]
    corners = [(0, 0), (0.6, 0), *slit[: 2 if width == 0 else 3], slit[3], (0.6, 0.12), (0, 0.12)]
    return polygon(corners) if filled else polyline(*corners, closed=True)


def plate_with_hole():
    """0.1 m wide with a hole of 0.02 m, pulled by 1 MPa."""
    outline = polyline((-0.13, -0.05), (0.15, -0.05), (0.15, 0.05), (-0.13, 0.05), closed=True)
    plate = body(simple.AppendGeometry(Input=[outline, circle(0.01)]), YoungsModulus=2e11)
    return loaded_from(held_up_to(plate, -0.13), 0.15, Force=[1e5, 0, 0])


def stress_at_hole(name):
    """Over that far from it. The hole is a fifth of the width."""
    particles = arrays(equilibrium(name, plate_with_hole()), 1)
    return particles["Stress"][np.linalg.norm(starts(particles), axis=1) < 0.02, 0].max() / 1e6


def stress_in_bent_plate(name):
    """At a hole of 8 mm in a steel plate of 240 by 160 by 14 mm, with the default load steps."""
    outline = [(-110, -80), (130, -80), (130, 80), (-110, 80)]
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    rim = 4 * np.column_stack([np.cos(angles), np.sin(angles)])
    face = simple.AppendGeometry(Input=[polyline(*loop, closed=True) for loop in (outline, rim)])
    face.UpdatePipeline()
    filling = vtkContourTriangulator()
    filling.SetInputData(face.GetClientSideObject().GetOutput())
    filling.Update()
    shape = simple.LinearExtrusion(Input=source_of(filling.GetOutput()), Vector=[0, 0, 14])
    plate = held_up_to(body(shape, YoungsModulus=210e3, Density=7.85e-9), -110)
    solver = equilibrium(name, loaded_from(plate, 130, Force=[0, 0, -500]))
    solver.LoadSteps = 10
    particles = arrays(solver, 1)
    return particles["VonMisesStress"][np.hypot(*starts(particles).T[:2]) < 12].max()


def bracket_outline():
    angles = np.linspace(0, np.pi / 2, 9)
    fillet = np.column_stack([0.1 - 0.04 * np.cos(angles), 0.1 + 0.04 * np.sin(angles)])
    corners = [(0, 0), (0.06, 0), *fillet, (0.25, 0.15), (0.25, 0.2), (0, 0.2)]
    return polyline(*corners, closed=True)


def moved_copies(shape):
    """A model, shifted, turned and mirrored. Each comes with its matrix and its shift."""
    for degrees, mirror, shift in [(0, 1, 0), (0, 1, 0.0123), (33, 1, 0), (90, -1, 0.4)]:
        sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        turn = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]) * [mirror, 1, 1]
        offset = np.array([shift, 0.7 * shift, 0])
        if shape == "ring":
            source = simple.Disk(InnerRadius=0.12, OuterRadius=0.2, CircumferentialResolution=128)
            ends = [([-0.18, 0, 0], [1, 0, 0]), ([0.18, 0, 0], [-1, 0, 0])]
        else:
            source, ends = bracket_outline(), [([0, 0, 0], [0, 1, 0]), ([0.25, 0, 0], [-1, 0, 0])]
        source = placed(source, offset, degrees)
        source.Transform.Scale = [mirror, 1, 1]
        model = simple.ParticleSupport(Input=body(source, YoungsModulus=210e9))
        model = [model, simple.ParticleLoad(Input=model, Force=list(turn @ [0, -1000, 0]))]
        for setup, (origin, normal) in zip(model, ends, strict=True):
            in_region(
                setup, "Plane", Origin=list(turn @ origin + offset), Normal=list(turn @ normal)
            )
        yield model[1], turn, offset


def spread_of_placements(name, copies):
    """How far the deflection, and von Mises's stress by its L2 norm, stray from the first's."""
    results = []
    for model, turn, offset in copies:
        particles = arrays(equilibrium(name, model), 1)
        deflection = np.linalg.norm(particles["Displacement"], axis=1).max()
        results.append((deflection, (starts(particles) - offset) @ turn, particles))
    (first, places, reference), *others = results
    sample = np.random.default_rng(1).choice(len(places), 1000, replace=False)
    weights, expected = reference["Volume"][sample], reference["VonMisesStress"][sample]
    misfits = []
    for _, there, particles in others:
        found = [fitted_at(place, there, particles["VonMisesStress"]) for place in places[sample]]
        misfits.append(np.sqrt(weights @ (found - expected) ** 2 / (weights @ expected**2)))
    return max(abs(other[0] / first - 1) for other in others), max(misfits)


def fitted_at(place, places, values):
    """From a plane through the values of the nearest points, by their nearness."""
    ways = (places - place)[:, :2]
    distances = np.einsum("ij,ij->i", ways, ways)
    near = np.argpartition(distances, 6)[:6]
    weights = 1 / (distances[near] + 1e-3 * distances[near].max()) ** 0.5
    terms = np.column_stack([np.ones(6), ways[near]]) * weights[:, None]
    return np.linalg.lstsq(terms, values[near] * weights, rcond=None)[0][0]


def errors_against(solver, reference):
    rows = summary(simple.CompareWithFEA(Input=solver, Reference=reference))
    return [rows[name]["RelativeL2Error"] for name in ("Displacement", "Stress")]


def shifted_ring(cell):
    """The errors of MPM's equilibrium at four places on the grid.

    They are those of displacement, of stress, and of stress outside the support and its corners.
    """
    shape = simple.Disk(InnerRadius=0.12, OuterRadius=0.2, CircumferentialResolution=128)
    errors = []
    for shift in np.outer([0, 0.25, 0.5, 0.75], [cell, cell, 0]):
        ring = body(placed(shape, shift), YoungsModulus=210e9)
        ring = loaded_from(held_up_to(ring, shift[0] - 0.18), shift[0] + 0.18, Force=[0, -1000, 0])
        solver = simple.MPMSolver(Input=[ring], Analysis="Equilibrium", CellSize=cell, **SETTLING)
        mesh = simple.FEASolver(Input=[ring], **SETTLING)
        found = arrays(simple.CompareWithFEA(Input=solver, Reference=mesh), 1)
        x, y, _ = (starts(found) - shift).T
        to_corner = np.hypot(x + 0.18, np.abs(y) - np.sqrt(0.2**2 - 0.18**2))
        weights = found["Volume"] * (to_corner > 0.02) * (x > -0.18)
        misfit, whole = (
            weights @ np.sum(found[name] ** 2, axis=1)
            for name in ("StressError", "ReferenceStress")
        )
        errors.append([*errors_against(solver, mesh), np.sqrt(misfit / whole)])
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
