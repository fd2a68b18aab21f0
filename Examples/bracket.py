"""A steel bracket is loaded past yield and released, by FEA and by MPM: bracket.py [FOLDER]."""

from typing import Any

import numpy as np
from paraview import servermanager, simple
from showing import (
    COARSENESS,
    chart_view,
    new_layout,
    output_folder,
    play,
    plot_points,
    render_view,
    save,
    show_coloured,
    show_particles,
)

NO_GRAVITY = [0, 0, 0]


def loaded_bracket() -> Any:
    """An L of 100 mm and 10 mm thick, with a fillet. It hangs by its upper arm."""
    turn = np.radians(np.linspace(270, 180, 25))
    fillet = [(30 + 10 * np.cos(angle), 30 + 10 * np.sin(angle)) for angle in turn]
    corners = [(0, 0), (100, 0), (100, 20), *fillet, (20, 100), (0, 100)]
    places = [value / 1000 for x, y in corners for value in (x, y, 0)]
    outline = simple.PolyLineSource(Points=places, Closed=True)
    steel = simple.ParticleBody(Input=outline, Material="Metal", Thickness=0.01)
    steel.Material.YoungsModulus, steel.Material.Density = 210e9, 7850
    steel.Material.HardeningCurve = [0, 250e6, 0.02, 300e6, 0.15, 430e6]
    held = simple.ParticleSupport(Input=steel, Region="Plane")
    held.Region.Origin, held.Region.Normal = [0, 0.1, 0], [0, -1, 0]
    loaded = simple.ParticleLoad(Input=held, Region="Plane", Force=[0, -3000, 0])
    loaded.Region.Origin, loaded.Region.Normal = [0.1, 0, 0], [-1, 0, 0]
    loaded.Schedule = [0, 0, 0.6, 1, 1, 0]
    return loaded


def tip_path(solver: Any) -> Any:
    """The load in kN against the deflection of the tip in mm, for each frame."""
    line = {"Point1": [0.03, 0.01, 0], "Point2": [0.1, 0.01, 0], "Resolution": 4}
    curve = simple.DeflectionCurve(Input=solver, **line)
    path = []
    for time in solver.TimestepValues:
        curve.UpdatePipeline(time)
        sag = -servermanager.Fetch(curve).GetColumnByName("Displacement").GetComponent(4, 1)
        path.append((1000 * sag, np.interp(time, [0, 0.6, 1], [0, 3, 0])))
    return path


def bracket() -> dict[str, tuple[Any, float]]:
    setup = [loaded_bracket()]
    fea = simple.FEASolver(Input=setup, Gravity=NO_GRAVITY, LoadSteps=20)
    mpm = simple.MPMSolver(Input=setup, Gravity=NO_GRAVITY, Analysis="Quasi-static")
    mpm.CellSize, mpm.EndTime, mpm.FrameInterval = 0.002 * COARSENESS, 1, 0.05
    chart = chart_view("Deflection of the tip (mm)", "Load (kN)", (0, 3.5))
    for label, solver in (("FEA", fea), ("MPM", mpm)):
        play(solver, label, until=1)
        path = tip_path(solver)
        print(f"  The tip stays {path[-1][0]:.2f} mm down.")
        plot_points(chart, path, label, output_folder().resolve() / f"bracket_{label}.csv")

    views = [render_view(), render_view()]
    show_coloured(fea, views[0], ("POINTS", "VonMisesStress"), (0, 2e8))
    show_particles(mpm, views[1], "VonMisesStress", (0, 2e8))
    for view in views:
        view.CameraPosition, view.CameraFocalPoint = [0.055, 0.045, 1], [0.055, 0.045, 0]
        view.CameraParallelProjection, view.CameraParallelScale = True, 0.075
    return {"bracket": (new_layout(*views), 1), "bracket_path": (new_layout(chart), 1)}


if __name__ == "__main__":
    save(output_folder(), "bracket", **bracket())
