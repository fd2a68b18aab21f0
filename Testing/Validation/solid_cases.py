"""Reference cases of elastic bodies; each returns what it measured."""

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
    history,
    in_region,
    mpm,
    nearest,
    points,
    rectangle,
    settled,
    wall,
)


def classroom_beam(force=1):
    j, i = np.divmod(np.arange(280), 40)
    lattice = points(0.05 * np.column_stack([i + j % 2 / 2, j * 3**0.5 / 2, 0 * i]))
    beam = body(lattice, "Springs", Stiffness=1000, ParticleMass=10 / 280)
    load = simple.ParticleLoad(Input=held_up_to(beam, 0.05), Force=[0, -force, 0])
    in_region(load, "Box", Position=[1.81, 0.25, -1], Length=[1, 1, 2])
    return simple.DEMSolver(Input=[load], Gravity=NO_GRAVITY, TimeStep=0.002, EndTime=2)


def classroom_frequency():
    """The peak of its spectrum under a light load, over 40 periods."""
    solver = classroom_beam(1e-4)
    solver.EndTime, solver.FrameInterval = 380, 0.1
    rows = history(solver, 380)
    window = np.hanning(len(rows["Time"])) * rows["Momentum"][:, 1]
    frequencies = np.linspace(0.1, 0.11, 1001)
    return frequencies[
        np.abs(np.exp(2j * np.pi * np.outer(frequencies, rows["Time"])) @ window).argmax()
    ]


def on_axis(solver, length, y, time=1):
    line = {"Point1": [0, y, 0], "Point2": [length, y, 0], "Resolution": 4}
    return arrays(simple.DeflectionCurve(Input=solver, **line), time)["Displacement"][1:]


def steel_cantilever(solver_name, ratio=0.3):
    beam = cantilever(1000, YoungsModulus=210e9, PoissonsRatio=ratio)
    return settled(solver_name, [beam], 0.0125, steps=2)


def soft_cantilever(solver_name):
    return settled(solver_name, [cantilever(1, YoungsModulus=115470.05, PoissonsRatio=1 / 3)], 0.01)


def aluminium_bar(solver_name):
    bar = simple.Box(XLength=1, YLength=0.1, ZLength=0.1, Center=[0.5, 0, 0])
    held = held_up_to(body(bar, YoungsModulus=70e9, PoissonsRatio=0.33, Density=2700), 0)
    return settled(solver_name, [held], 0.01, gravity=[0, -GRAVITY, 0])


def slender_tips(solver_name):
    """At PL²/EI = 1, 2, 5 and 10."""
    depth = 0.02
    beam = cantilever(10 * 1e9 * 0.01 * depth**3 / 12, 1, depth, YoungsModulus=1e9)
    beam.Schedule = [0, 0, 0.25, 0.1, 0.5, 0.2, 0.75, 0.5, 1, 1]
    solver = settled(solver_name, [beam], depth / 24, steps=4)
    return [-on_axis(solver, 1, depth / 2, time)[-1, 1] for time in (0.25, 0.5, 0.75, 1)]


def elliptic_membrane():
    angles = np.linspace(0, np.pi / 2, 200)
    arc = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    outline = np.vstack([arc * [3.25, 2.75, 0], arc[::-1] * [2, 1, 0]])
    plate = body(simple.PolyLineSource(Points=list(outline.flat), Closed=True), YoungsModulus=210e9)
    plate.Thickness = 0.1
    held = simple.ParticleSupport(
        Input=held_up_to(plate, 0, FixedAxes=[1, 0, 0]), FixedAxes=[0, 1, 0]
    )
    in_region(held, "Plane", Origin=[0, 0, 0], Normal=[0, 1, 0])
    load = simple.ParticleLoad(Input=held, Type="Pressure", Pressure=-10e6)
    return in_region(load, "Plane", Origin=[3.25, 0, 0], Normal=[-1 / 3.25, -1 / 2.75, 0])


def membrane_stress(solver_name):
    result = arrays(settled(solver_name, [elliptic_membrane()], 0.025), 1)
    return result["Stress"][nearest(result, [2, 0, 0]), 1]


def vibrating_bar():
    """Its frequency over π/5, and its History."""
    moving = simple.Calculator(
        Input=rectangle(25, 1, XResolution=100),
        ResultArrayName="Velocity",
        Function=f"0.1*sin({np.pi / 50}*coordsX)*iHat",
    )
    bar = held_up_to(body(moving, YoungsModulus=100, PoissonsRatio=0, Density=1), 0)
    solver = mpm([bar], 50, 100, CellSize=0.25, Gravity=NO_GRAVITY)
    end = arrays(solver, 50)
    # After 5 periods the phase that is left over gives the frequency.
    tip, frequency = nearest(end, [25, 0.5, 0]), np.pi / 5
    phase = np.arctan2(frequency * end["Displacement"][tip, 0], end["Velocity"][tip, 0])
    return 1 + phase / 50 / frequency, history(solver, 50)


def free_spin(solver_name):
    block = body(simple.Box(XLength=1, YLength=0.6, ZLength=0.4))
    block.InitialVelocity, block.InitialAngularVelocity = [1, -0.5, 0.3], [1, 2, 6]
    return history(
        getattr(simple, solver_name)(Input=[block], Gravity=NO_GRAVITY, FrameInterval=0.1), 1
    )


def drift_of(vectors):
    return np.abs(vectors - vectors[0]).max() / np.linalg.norm(vectors[0])


def sliding_acceleration():
    """Of a block on a mesh that is tilted by 30°, with a friction of 0.3."""
    shapes = [
        simple.Transform(Input=s) for s in (box((0, 0, 0), (0.5, 0.15, 0.3)), floor(3, cells=17))
    ]
    for shape in shapes:
        shape.Transform.Rotate = [0, 0, 30]
    inputs = [body(shapes[0], YoungsModulus=2e6), wall(shapes[1], Friction=0.3)]
    rows = history(mpm(inputs, 1, 2, CellSize=0.025), 1)
    return 2 * np.linalg.norm(rows["Momentum"][2] - rows["Momentum"][1]) / rows["Mass"][0]
