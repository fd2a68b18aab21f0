"""The loads at which Brittle bodies break in DEM Solver, over what their typed strength gives."""

import numpy as np
from contact_cases import pulled_by_forces, weightless_dem
from paraview import simple
from scenes import body, box, circle, history, in_region

# A start that gathers speed sets a body swinging less.
EASED = np.array([[0, 0], [0.1, 0.02], [0.2, 0.1], [1, 1]])


def square_bar():
    return box((0, 0, 0), (0.3, 0.1, 0.1)), 0.1**2


def round_bar(sides=64):
    bar = simple.Transform(Input=simple.Cylinder(Radius=0.05, Height=0.3, Resolution=sides))
    bar.Transform.Rotate, bar.Transform.Translate = [0, 0, 90], [0.15, 0, 0]
    return bar, sides / 2 * 0.05**2 * np.sin(2 * np.pi / sides)


def breaking_stress(shape, area, degrees, spacing):
    """That of the most elastic energy before it parts. The pull grows by 0.01 in each frame."""
    times, shares = [0, 0.15, 0.4], [0, 0.6, 1.1]
    bar = pulled_by_forces(shape, area, degrees, list(np.transpose([times, shares]).flat))
    solver = weightless_dem(bar, 0.4, 80, spacing)
    for time in np.linspace(0.15, 0.4, 51):
        totals = history(solver, time)
        if totals["ElasticEnergy"][-1] < totals["ElasticEnergy"].max() / 2:
            return np.interp(totals["Time"][totals["ElasticEnergy"].argmax()], times, shares)
    return np.nan


def moved_in_y(setup, stroke, duration):
    support = simple.ParticleSupport(Input=setup, FixedAxes=[0, 1, 0], Displacement=[0, stroke, 0])
    support.Schedule = list((EASED * [duration, 1]).flat)
    return support


def peak_load(setup, duration, spacing):
    """That with which the first support presses down. It must then fall by half."""
    solver = weightless_dem(setup, duration, 200, spacing)
    for time in np.linspace(0.3, 1, 15) * duration:
        loads = -history(solver, time)["Support0Reaction"][:, 1]
        if loads[-1] < loads.max() / 2:
            return loads.max()
    return np.nan


def three_point_bend(spacings=18):
    """The beam of Examples/bend_to_failure.py, by beam theory."""
    span, depth, strength, duration = 0.4, 0.05, 4e6, 0.03
    concrete = {"Density": 2400, "YoungsModulus": 30e9, "PoissonsRatio": 0.2}
    beam = body(box((-0.22, 0), (0.22, depth)), "Brittle", TensileStrength=strength, **concrete)
    for x, y, stroke in ((0, depth, -1e-4), (-span / 2, 0, 0), (span / 2, 0, 0)):
        beam = moved_in_y(beam, stroke, duration)
        in_region(beam, "Box", Position=[x - 0.0005, y, -1], Length=[0.001, 0, 2])
    return peak_load(beam, duration, depth / spacings) / (2 * strength * depth**2 / (3 * span))


def brazilian_disc(spacings):
    """By the usual formula, 2P/πDt. It is pressed on two arcs of 15°."""
    radius, strength, duration = 0.05, 1e4, 0.3
    disc = body(circle(radius, 128), "Brittle", TensileStrength=strength, PoissonsRatio=0.25)
    for side in (1, -1):
        disc = moved_in_y(disc, -side * 3e-4, duration)
        chord = side * radius * np.cos(np.radians(7.5))
        in_region(disc, "Plane", Origin=[0, chord, 0], Normal=[0, -side, 0])
    return peak_load(disc, duration, 2 * radius / spacings) / (np.pi * radius * strength)
