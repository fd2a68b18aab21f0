"""Water bends a rubber gate open, and runs out under it: elastic_gate.py [FOLDER].

The sizes and the measurements are those of Antoci, Gallati and Sibilla (2007).
"""

from typing import Any

import numpy as np
from paraview import simple
from showing import (
    COARSENESS,
    assign,
    chart_view,
    look_at_section,
    new_layout,
    output_folder,
    play,
    plot_points,
    pm,
    polyline,
    render_view,
    save,
    show_particles,
    show_walls,
)

MEASURED = [(0, 0), (0.044, 12.9), (0.084, 33.9), (0.121, 43.8), (0.162, 46.0), (0.361, 36.9)]


def elastic_gate() -> tuple[Any, float]:
    tank = simple.Plane(Origin=[0, 0, 0], Point1=[0.1, 0, 0], Point2=[0, 0.14, 0])
    plate = simple.Plane(Origin=[0.1, 0, 0], Point1=[0.105, 0, 0], Point2=[0.1, 0.089, 0])
    gate = simple.ParticleBody(Input=plate, PlaneState="Strain")
    assign(gate.Material, Density=1100, YoungsModulus=1e7, PoissonsRatio=0.49, Friction=0)
    clamp = simple.ParticleSupport(Input=gate, Region="Plane")
    clamp.Region.Origin, clamp.Region.Normal = [0, 0.079, 0], [0, -1, 0]
    sides = [polyline((0, 0.2), (0, 0), (0.6, 0)), polyline((0.1, 0.079), (0.1, 0.2))]
    walls = [simple.ParticleWall(Input=side, Friction=0) for side in sides]
    water = simple.ParticleBody(Input=tank, Material="Liquid")
    solver = simple.MPMSolver(Input=[water, clamp, *walls], CellSize=0.0025 * COARSENESS)
    solver.EndTime, solver.FrameInterval = 0.37, 0.01
    play(solver, "Gate", until=0.37)

    start = pm.arrays(solver, 0)
    tip = (start["BodyId"] == 1) & (start["Points"][:, 1] < 0.002)
    times = np.linspace(0, 0.37, 38)
    path = [(time, 1000 * pm.arrays(solver, time)["Displacement"][tip, 0].mean()) for time in times]
    chart = chart_view("Time (s)", "The tip moves out (mm)", (0, 60))
    plot_points(chart, path, "MPM", output_folder() / "gate_MPM.csv")
    plot_points(chart, MEASURED, "Measured", output_folder() / "gate_measured.csv")

    view = render_view()
    show_particles(solver, view, "Velocity", (0, 1.5))
    show_walls(solver, view, "Surface")
    look_at_section(view, (0.11, 0.08), 0.12)
    return new_layout(view, chart), 0.12


if __name__ == "__main__":
    save(output_folder(), "elastic_gate", elastic_gate=elastic_gate())
