"""Rigid, elastic, brittle and viscous bodies fill a tub, in MPM: mixed_container.py [FOLDER]."""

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
    show_bodies,
    show_walls,
)

MATERIALS: dict[str, dict[str, float]] = {
    "Rigid": {"Density": 2000, "Restitution": 0.2},
    "Elastic": {"YoungsModulus": 1e5, "Density": 700},
    "Brittle": {"YoungsModulus": 2e6, "TensileStrength": 5e4},
    "Liquid": {"BulkModulus": 1e6, "Viscosity": 10},
}


def shape(material: str) -> Any:
    if material == "Rigid":
        return simple.Disk(InnerRadius=0, OuterRadius=0.06, CircumferentialResolution=5)
    if material == "Brittle":
        return simple.Plane(
            Origin=[-0.09, -0.02, 0], Point1=[0.09, -0.02, 0], Point2=[-0.09, 0.02, 0]
        )
    hole = 0.03 if material == "Elastic" else 0
    return simple.Disk(InnerRadius=hole, OuterRadius=0.075, CircumferentialResolution=32)


def mixed_container() -> tuple[Any, float]:
    """Sixteen bodies, in four rows."""
    bodies = []
    for index in range(16):
        row, column = divmod(index, 4)
        material = list(MATERIALS)[index % 4]
        placed = simple.Transform(Input=shape(material))
        placed.Transform.Rotate = [0, 0, 37 * index]
        placed.Transform.Translate = [0.11 + 0.19 * ((column + 3 * row) % 4), 0.2 + 0.22 * row, 0]
        bodies.append(simple.ParticleBody(Input=placed, Material=material))
        assign(bodies[-1].Material, **MATERIALS[material])
    tub = simple.PolyLineSource(Points=[-0.16, 1.2, 0, 0.04, 0, 0, 0.76, 0, 0, 0.96, 1.2, 0])
    solver = simple.MPMSolver(Input=[*bodies, simple.ParticleWall(Input=tub)])
    solver.CellSize, solver.EndTime, solver.FrameInterval = 0.006 * COARSENESS, 2, 0.02
    play(solver, "Mixed container", until=1.2)

    view = render_view()
    show_bodies(solver, view)
    show_walls(solver, view, "Surface")
    view.CameraPosition, view.CameraFocalPoint = [0.4, 0.25, 1.15], [0.4, 0.25, 0]
    return new_layout(view), 1.2


if __name__ == "__main__":
    save(output_folder(), "mixed_container", mixed_container=mixed_container())
