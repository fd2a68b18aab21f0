"""A mass of soil slides down a winding valley: landslide.py [FOLDER]."""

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
    surface_normals,
)


def terrain() -> Any:
    """A height field, 300 by 160 m. Warp By Scalar makes the same of a digital elevation model."""
    flat = simple.Plane(Origin=[0, 0, -80], Point1=[300, 0, -80], Point2=[0, 0, 80])
    flat.XResolution, flat.YResolution = 75, 40
    slope = "130 * exp(-coordsX / 110)"
    valley = "22 * (1 - exp(-((coordsZ - 18 * sin(coordsX / 35)) / 38)^2)) * exp(-coordsX / 300)"
    bumps = "1.2 * sin(coordsX / 7) * sin(coordsZ / 6)"
    land = simple.Calculator(Input=flat, CoordinateResults=True)
    land.Function = f"coords + jHat * ({slope} + {valley} + {bumps})"
    return surface_normals(Input=simple.ExtractSurface(Input=land))


def landslide() -> tuple[Any, float]:
    heap = simple.Transform(Input=simple.Sphere(Radius=1, ThetaResolution=24, PhiResolution=24))
    heap.Transform.Scale, heap.Transform.Rotate = [24, 9, 16], [0, 0, -41]
    heap.Transform.Translate = [35, 110, 14]
    soil = simple.ParticleBody(Input=heap, Material="Sand")
    assign(soil.Material, Density=1900, YoungsModulus=1e7, FrictionAngle=28)
    ground = simple.ParticleWall(Input=terrain(), Friction=0.4)
    solver = simple.MPMSolver(Input=[soil, ground], CellSize=1.5 * COARSENESS)
    solver.EndTime, solver.FrameInterval = 25, 0.25
    play(solver, "Landslide", until=9)

    view = render_view()
    show_particles(solver, view, "Velocity", (0, 25))
    simple.Show(ground, view, DiffuseColor=[0.55, 0.65, 0.4], ColorArrayName=["POINTS", ""])
    view.CameraPosition, view.CameraFocalPoint = [450, 210, 90], [125, 60, 0]
    return new_layout(view), 9


if __name__ == "__main__":
    save(output_folder(), "landslide", landslide=landslide())
