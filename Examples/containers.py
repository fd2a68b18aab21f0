"""Rigid, elastic, brittle and viscous bodies: in four containers, then mixed in a hopper.

containers.py [FOLDER]
"""

from typing import Any

from paraview import simple
from showing import (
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
    "Rigid": {"YoungsModulus": 1e6, "SizeRatio": 1.5},
    "Elastic": {"YoungsModulus": 6e4, "GrainRestitution": 0.3},
    "Brittle": {"YoungsModulus": 1e6, "TensileStrength": 5e4},
    "Liquid": {"BulkModulus": 3e5, "Viscosity": 20},
}
SPACING = 0.01


def outline(*corners: tuple[float, float], closed: bool = False) -> Any:
    return simple.PolyLineSource(Points=[c for x, y in corners for c in (x, y, 0)], Closed=closed)


def poured(shape: Any, material: str, copies: int, rate: float, corner: list[float]) -> Any:
    """Copies of a shape, which enter in a strip that starts at `corner`."""
    body = simple.ParticleBody(Input=shape, Material=material, Copies=copies, InsertionRate=rate)
    assign(body.Material, **MATERIALS[material])
    body.InsertionRegion.Position, body.InsertionRegion.Length = corner, [0.3, 0.2, 0]
    body.InitialVelocity = [0, -1, 0]
    return body


def four_containers() -> tuple[Any, float]:
    """In 2D. Returns the layout, and the time that makes the best picture."""
    ell = [(0, 0), (0.13, 0), (0.13, 0.05), (0.05, 0.05), (0.05, 0.13), (0, 0.13)]
    shapes = [
        outline(*ell, closed=True),
        simple.Disk(InnerRadius=0.025, OuterRadius=0.06, CircumferentialResolution=24),
        simple.Plane(Origin=[0, 0, 0], Point1=[0.2, 0, 0], Point2=[0, 0.04, 0]),
        simple.Disk(InnerRadius=0, OuterRadius=0.055, CircumferentialResolution=24),
    ]
    inputs = []
    for i, (material, shape) in enumerate(zip(MATERIALS, shapes, strict=True)):
        left = 0.6 * i
        inputs.append(poured(shape, material, 12, 8, [left + 0.1, 0.45, 0]))
        container = outline((left, 0.8), (left, 0), (left + 0.5, 0), (left + 0.5, 0.8))
        inputs.append(simple.ParticleWall(Input=container))
    solver = simple.DEMSolver(Input=inputs, Spacing=SPACING, BondDamping=0.1)
    solver.EndTime, solver.FrameInterval = 1.5, 0.05
    play(solver, "Four containers", until=1.5)

    view = render_view()
    show_bodies(solver, view)
    show_walls(solver, view, "Surface")
    view.CameraPosition, view.CameraFocalPoint = [1.15, 0.4, 1.7], [1.15, 0.4, 0]
    layout = new_layout(view)
    layout.SetSize(1280, 480)
    return layout, 1.4


def hopper() -> tuple[Any, float]:
    """In 3D: a cone without its tip, over a tray."""
    shapes = [
        simple.Cone(Radius=0.05, Height=0.12, Resolution=12),
        simple.Box(XLength=0.08, YLength=0.08, ZLength=0.08),
        simple.Box(XLength=0.16, YLength=0.04, ZLength=0.04),
        simple.Sphere(Radius=0.06, ThetaResolution=16, PhiResolution=16),
    ]
    bodies = []
    for material, shape in zip(MATERIALS, shapes, strict=True):
        bodies.append(poured(shape, material, 10, 10, [-0.2, 0.9, -0.2]))
        bodies[-1].InsertionRegion.Length = [0.4, 0.4, 0.4]
    cone = simple.Cone(Radius=0.45, Height=0.6, Center=[0, 0.45, 0], Direction=[0, -1, 0])
    cone.Resolution, cone.Capping = 48, False
    funnel = simple.Clip(Input=cone)
    funnel.ClipType.Origin, funnel.ClipType.Normal = [0, 0.3, 0], [0, -1, 0]
    tray = simple.Box(Center=[0, 0.7, 0], XLength=1, YLength=1.4, ZLength=1)
    walls = [simple.ParticleWall(Input=geometry) for geometry in (funnel, tray)]
    solver = simple.DEMSolver(Input=bodies + walls, Spacing=2 * SPACING, BondDamping=0.1)
    solver.EndTime, solver.FrameInterval = 1.2, 0.04
    play(solver, "Hopper", until=1.2)

    view = render_view()
    show_bodies(solver, view)
    simple.Show(walls[0], view, Opacity=0.25)
    simple.Show(walls[1], view).SetRepresentationType("Outline")
    view.CameraPosition, view.CameraFocalPoint = [0.8, 1.3, 2.4], [0, 0.5, 0]
    return new_layout(view), 1.0


if __name__ == "__main__":
    save(output_folder(), "containers", four_containers=four_containers(), hopper=hopper())
