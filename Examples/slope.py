"""A slope after heavy rain: its factor of safety by FEA, and its run-out by MPM: slope.py [FOLDER].

The sizes and the soil are those of Griffiths and Lane (1999).
"""

from typing import Any

from paraview import simple
from showing import (
    COARSENESS,
    assign,
    look_at_section,
    new_layout,
    output_folder,
    play,
    pm,
    polyline,
    render_view,
    save,
    show_coloured,
    show_particles,
)

END = 6


def slope() -> tuple[Any, float]:
    outline = polyline((0, 0), (32, 0), (12, 10), (0, 10), closed=True)
    ground = simple.ParticleBody(Input=outline, Material="Soil")
    assign(ground.Material, Density=2040, YoungsModulus=1e8, Cohesion=1e4, FrictionAngle=20)
    inputs = [
        ground,
        simple.ParticleWall(Input=polyline((-1, 0), (60, 0)), Sticky=True),
        simple.ParticleWall(Input=polyline((0, -1), (0, 12)), Friction=0),
        simple.ParticleWaterTable(Input=polyline((0, 10), (12, 10), (32, 0))),
    ]
    stability = simple.FEASolver(Input=inputs, Analysis="Strength Reduction")
    factor = pm.history(stability)["FactorOfSafety"][-1]
    flow = simple.MPMSolver(Input=inputs, InitialState="Settled", CellSize=0.3 * COARSENESS)
    flow.EndTime, flow.FrameInterval = END, 0.1
    play(flow, "Slope", until=END)

    views = [render_view(), render_view()]
    show_coloured(stability, views[0], ("POINTS", "Slip"), (0, 0.3))
    simple.Show(simple.Text(Text=f"Factor of safety {factor:.2f}"), views[0])
    show_particles(flow, views[1], "PlasticStrain", (0, 2))
    for view in views:
        look_at_section(view, (20, 7), 22)
    return new_layout(*views), END


if __name__ == "__main__":
    save(output_folder(), "slope", slope=slope())
