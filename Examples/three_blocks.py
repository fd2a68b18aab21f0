"""A liquid, a jelly and snow fall into a box. Then gravity turns, and a point attracts them."""

from typing import Any

from paraview import simple
from showing import (
    assign,
    new_layout,
    output_folder,
    play,
    render_view,
    save,
    show_particles,
    show_walls,
)

CELL = 1 / 128


def square(x: float, y: float, side: float) -> Any:
    return simple.Plane(Origin=[x, y, 0], Point1=[x + side, y, 0], Point2=[x, y + side, 0])


def block(index: int, material: str, **parameters: float) -> Any:
    outline = square(0.3 + 0.1 * index, 0.05 + 0.32 * index, 0.2)
    body = simple.ParticleBody(Input=outline, Material=material, PlaneState="Strain")
    assign(body.Material, Density=1, **parameters)
    return body


def three_blocks() -> tuple[Any, float]:
    """Builds the scene; returns its layout, and the time that makes the best picture."""
    liquid = block(0, "Liquid", BulkModulus=1389, Viscosity=0)
    jelly = block(1, "Elastic", YoungsModulus=1500, PoissonsRatio=0.2)
    snow = block(2, "Snow", YoungsModulus=5000, CriticalStretch=0.0045, MaximumHardening=5)
    blocks = simple.GroupDatasets(Input=[liquid, jelly, snow])
    turned = simple.ParticleLoad(Input=blocks, Type="Acceleration", Acceleration=[30, 30, 0])
    turned.Schedule = [0.5, 0, 0.55, 1]
    pulled = simple.ParticleLoad(
        Input=turned, Type="Attractor", Center=[0.5, 0.5, 0], Strength=100, Softening=0.01
    )
    pulled.Schedule = [0.8, 0, 0.85, 1]
    box = simple.ParticleWall(Input=square(3 * CELL, 3 * CELL, 122 * CELL), Friction=0)
    solver = simple.MPMSolver(Input=[pulled, box], CellSize=CELL, Gravity=[0, -30, 0], EndTime=1.2)
    play(solver, "Three blocks", until=0.3)

    view = render_view()
    show_particles(solver, view, "BodyId", (0, 2))
    categories = simple.GetColorTransferFunction("BodyId")
    categories.InterpretValuesAsCategories = True
    categories.Annotations = ["0", "Liquid", "1", "Jelly", "2", "Snow"]
    categories.IndexedColors = [0.1, 0.5, 0.9, 0.95, 0.35, 0.2, 0.95, 0.95, 0.95]
    legend = simple.GetScalarBar(categories, view)
    legend.Title, legend.WindowLocation, legend.Position = "", "Any Location", [0.88, 0.35]
    show_walls(solver, view)
    view.CameraPosition, view.CameraFocalPoint = [0.5, 0.5, 5], [0.5, 0.5, 0]
    view.CameraParallelProjection, view.CameraParallelScale = True, 0.52
    return new_layout(view), 0.3


if __name__ == "__main__":
    save(output_folder(), "three_blocks", three_blocks=three_blocks())
