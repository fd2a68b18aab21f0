"""A strip footing sinks into undrained clay, by FEA beside MPM: footing.py [FOLDER]."""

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
    show_coloured,
    show_particles,
)

COHESION = 1e4


def footing() -> dict[str, tuple[Any, float]]:
    half = simple.Plane(Origin=[0, -3, 0], Point1=[6, -3, 0], Point2=[0, 0, 0])
    clay = simple.ParticleBody(Input=half, Material="Soil")
    assign(clay.Material, YoungsModulus=4e7, Cohesion=COHESION, FrictionAngle=0)
    middle = simple.ParticleWall(Input=polyline((0, 1), (0, -4)), Friction=0)
    rock = simple.ParticleWall(Input=polyline((-1, -3), (6, -3), (6, 1)), Sticky=True)
    strip = simple.ParticleWall(Input=polyline((-1, 0), (1, 0), (1, 1)), Friction=0)
    strip.Velocity, strip.Schedule = [0, -0.04, 0], [0, 0, 0.3, 1]
    shared = {"Input": [clay, strip, middle, rock], "InitialState": "Settled"}
    mesh = simple.FEASolver(LoadSteps=20, **shared)
    points = simple.MPMSolver(CellSize=0.08 * COARSENESS, FrameInterval=0.05, **shared)

    chart = chart_view("Settlement (mm)", "Pressure over cohesion", (0, 6))
    for name, solver in (("FEA", mesh), ("MPM", points)):
        play(solver, name, until=1)
        rows = pm.history(solver)
        curve = [-1000 * rows["Wall0Displacement"][:, 1], rows["Wall0Force"][:, 1] / COHESION]
        plot_points(chart, np.transpose(curve), name, output_folder() / f"footing_{name}.csv")
    limit = [(0, 2 + np.pi), (34, 2 + np.pi)]
    plot_points(chart, limit, "Prandtl", output_folder() / "footing_Prandtl.csv")

    views = [render_view(), render_view()]
    show_coloured(mesh, views[0], ("POINTS", "Displacement"), (0, 0.04))
    show_particles(points, views[1], "Displacement", (0, 0.04))
    for view in views:
        look_at_section(view, (3.4, -1), 3.8)
    return {"footing": (new_layout(*views), 1), "footing_curves": (new_layout(chart), 1)}


if __name__ == "__main__":
    save(output_folder(), "footing", **footing())
