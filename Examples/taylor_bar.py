"""A steel bar hits a smooth anvil at 287 m/s, and heats as it spreads: taylor_bar.py [FOLDER].

The material and the sizes are those of DynELA's sample.
"""

from typing import Any

from paraview import simple
from showing import (
    COARSENESS,
    assign,
    new_layout,
    output_folder,
    play,
    render_view,
    save,
    show_particles,
    show_walls,
)

END = 8e-5


def taylor_bar() -> tuple[Any, float]:
    section = simple.Plane(Origin=[0, 0, 0], Point1=[0.0032, 0, 0], Point2=[0, 0.0324, 0])
    bar = simple.ParticleBody(Input=section, Material="Johnson-Cook", PlaneState="Axisymmetric")
    bar.InitialVelocity = [0, -287, 0]
    assign(bar.Material, YoungsModulus=206e9, PoissonsRatio=0.3, Density=7830, SpecificHeat=460)
    assign(bar.Material, YieldStress=806e6, HardeningModulus=614e6, HardeningExponent=0.168)
    assign(bar.Material, RateSensitivity=0.0089, ThermalExponent=1.1)
    assign(bar.Material, RoomTemperature=20, MeltingTemperature=1540)
    anvil = simple.ParticleWall(Input=simple.Line(Point1=[-0.01, 0, 0], Point2=[0.01, 0, 0]))
    anvil.Friction = 0
    solver = simple.MPMSolver(Input=[bar, anvil], CellSize=0.0004 * COARSENESS)
    solver.EndTime, solver.FrameInterval = END, END / 40
    play(solver, "Taylor bar", until=END)

    view = render_view()
    mirrored = simple.Calculator(Input=solver, CoordinateResults=True)
    mirrored.Function = "coordsY * jHat - coordsX * iHat"
    for half in (solver, mirrored):
        show_particles(half, view, "Temperature", (20, 400))
    show_walls(solver, view, "Surface")
    view.CameraPosition, view.CameraFocalPoint = [0, 0.013, 0.1], [0, 0.013, 0]
    view.CameraParallelProjection, view.CameraParallelScale = True, 0.015
    return new_layout(view), END


if __name__ == "__main__":
    save(output_folder(), "taylor_bar", taylor_bar=taylor_bar())
