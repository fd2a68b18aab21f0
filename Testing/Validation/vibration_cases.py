"""Reference cases of modes, buckling and motion in time; each returns what it measured."""

import numpy as np
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    body,
    box,
    cantilever,
    held_up_to,
    history,
    loaded_from,
    polygon,
)

MEMBRANE_FREQUENCIES = [44.623, 130.03, 162.70, 246.05, 379.90, 391.44]
SWING_FRAMES, SWING_INTERVAL = 50, 0.3


def column():
    steel = body(box((0, 0, 0), (1, 0.02, 0.02)), YoungsModulus=210e9, Density=7850)
    return held_up_to(steel, 0)


def tapered_membrane():
    """NAFEMS FV32."""
    shape = polygon([(0, -2.5), (10, -0.5), (10, 0.5), (0, 2.5)])
    return held_up_to(body(shape, YoungsModulus=200e9, Density=8000), 0)


def modes(solver_name, setup, count, **properties):
    solver = getattr(simple, f"{solver_name}Solver")
    return solver(Input=[setup], Analysis="Modes", NumberOfModes=count, **properties)


def frequencies(solver_name, setup, count, **properties):
    return history(modes(solver_name, setup, count, **properties), count)["Frequency"]


def buckling(setup, count=1, **properties):
    return simple.FEASolver(Input=[setup], Analysis="Buckling", NumberOfModes=count, **properties)


def column_loads(**properties):
    pushed = loaded_from(column(), 1, Force=[-1, 0, 0])
    return history(buckling(pushed, 2, **properties), 2)["LoadFactor"]


def swinging_beam(solver_name, force=1, **properties):
    """Two periods after its load is put on at once."""
    beam = cantilever(force, YoungsModulus=115470.05, PoissonsRatio=1 / 3, Density=1000)
    timing = {"EndTime": SWING_FRAMES * SWING_INTERVAL, "FrameInterval": SWING_INTERVAL}
    solver = getattr(simple, f"{solver_name}Solver")
    return solver(Input=[beam], Analysis="Dynamic", Gravity=NO_GRAVITY, **timing | properties)


def tip_path(solver):
    line = {"Point1": [0, 0.15, 0], "Point2": [2, 0.15, 0], "Resolution": 4}
    curve = simple.DeflectionCurve(Input=solver, **line)
    return np.array([arrays(curve, time)["Displacement"][-1] for time in solver.TimestepValues[1:]])


def apart(path, reference):
    """The largest distance between two paths, over the reference's largest displacement."""
    return np.linalg.norm(path - reference, axis=1).max() / np.linalg.norm(reference, axis=1).max()
