"""A curved blade, set aslant, pushes wet snow off a road: plough.py [FOLDER]."""

from typing import Any

from paraview import simple
from showing import COARSENESS, new_layout, output_folder, play, render_view, save


def blade() -> Any:
    """Part of a cylinder, with no thickness."""
    sheet = simple.Plane(Origin=[0, -0.8, -0.4], Point1=[0, 1, -0.4], Point2=[0, -0.8, 0.4])
    sheet.XResolution = 10
    bent = simple.Calculator(Input=sheet, CoordinateResults=True)
    arc = "iHat * (0.7 - cos(coordsY)) + jHat * (0.7 + sin(coordsY))"
    bent.Function = f"0.2 * ({arc}) + kHat * coordsZ"
    turned = simple.Transform(Input=bent)
    turned.Transform.Rotate, turned.Transform.Translate = [0, -35, 0], [-0.2, 0, 0]
    return turned


def plough() -> tuple[Any, float]:
    layer = simple.Box(Center=[0.8, 0.05, 0], XLength=1.6, YLength=0.1, ZLength=1)
    snow = simple.ParticleBody(Input=layer, Material="Wet Snow")
    snow.Material.MaximumHardening = 5  # Harder snow would need shorter steps.
    ground = simple.Plane(Origin=[-1, 0, -1], Point1=[3, 0, -1], Point2=[-1, 0, 1.5])
    road = simple.ParticleWall(Input=ground, Friction=0.8)
    moving = simple.ParticleWall(Input=blade(), Friction=0.1, Velocity=[2.5, 0, 0])
    solver = simple.MPMSolver(Input=[snow, road, moving], CellSize=0.02 * COARSENESS, EndTime=0.8)
    play(solver, "Plough", until=0.45)

    view = render_view()
    simple.Show(simple.ParticleDensity(Input=solver, Fields=[]), view)
    walls = simple.Show(simple.OutputPort(solver, "Walls"), view, Opacity=1)
    simple.ColorBy(walls, ("CELLS", "WallId"))
    simple.GetColorTransferFunction("WallId").RGBPoints = [0, 0.2, 0.2, 0.22, 1, 1, 0.5, 0.05]
    view.CameraPosition, view.CameraFocalPoint = [-1, 1.3, 0.7], [0.75, 0, 0.1]
    return new_layout(view), 0.45


if __name__ == "__main__":
    save(output_folder(), "plough", plough=plough())
