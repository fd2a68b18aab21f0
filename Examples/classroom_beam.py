"""A beam of 40 by 7 particles and 747 springs settles under 1 N, beside the curve from FEA."""

from typing import Any

from paraview import simple
from showing import (
    chart_view,
    new_layout,
    output_folder,
    play,
    plot,
    render_view,
    save,
    show_coloured,
)

STIFFNESS = 1000
SPACING = 0.05
ROW = SPACING * 3**0.5 / 2
LENGTH = 39.5 * SPACING
DEPTH = 6 * ROW
NO_GRAVITY = [0, 0, 0]


def clamped_and_loaded(body: Any, clamp: float) -> Any:
    held = simple.ParticleSupport(Input=body, Region="Plane")
    held.Region.Origin, held.Region.Normal = [clamp, 0, 0], [1, 0, 0]
    loaded = simple.ParticleLoad(Input=held, Region="Box", Force=[0, -1, 0])
    loaded.Region.Position, loaded.Region.Length = [1.825, DEPTH, -1], [3 * SPACING, 1, 2]
    return loaded


def springs() -> Any:
    outline = simple.Plane(Origin=[0, 0, 0], Point1=[LENGTH, 0, 0], Point2=[0, DEPTH, 0])
    beam = simple.ParticleBody(Input=outline, Material="Springs")
    beam.Material.Stiffness, beam.Material.ParticleMass = STIFFNESS, 10 / 280
    return clamped_and_loaded(beam, SPACING)


def continuum() -> Any:
    """The plate that the springs stand for. It reaches half a row beyond them on each side."""
    low, high = -ROW / 2, DEPTH + ROW / 2
    outline = simple.Plane(Origin=[0, low, 0], Point1=[2, low, 0], Point2=[0, high, 0])
    plate = simple.ParticleBody(Input=outline, Thickness=0.01)
    plate.Material.YoungsModulus = 2 * STIFFNESS / (3**0.5 * 0.01)
    plate.Material.PoissonsRatio = 1 / 3
    # The held rows end in turn at one spacing and at half of one.
    return clamped_and_loaded(plate, 0.75 * SPACING)


def along_axis(solver: Any) -> Any:
    return simple.DeflectionCurve(
        Input=solver, Point1=[0, DEPTH / 2, 0], Point2=[LENGTH, DEPTH / 2, 0]
    )


def classroom_beam() -> tuple[Any, float]:
    """Builds the scene; returns its layout, and the time that makes the best picture."""
    solver = simple.DEMSolver(Input=[springs()], Spacing=SPACING, Gravity=NO_GRAVITY)
    solver.GlobalDamping, solver.EndTime, solver.FrameInterval = 0.7, 20, 0.1
    play(solver, "Classroom beam", until=20)
    fea = simple.FEASolver(Input=[continuum()], Gravity=NO_GRAVITY, LoadSteps=1)

    view = render_view()
    bonds = simple.OutputPort(solver, "Bonds")
    show_coloured(bonds, view, ("CELLS", "BondStrain"), (-0.1, 0.1)).LineWidth = 2
    view.CameraPosition, view.CameraFocalPoint = [1, -0.5, 5], [1, -0.5, 0]
    view.CameraParallelProjection, view.CameraParallelScale = True, 1.35
    chart = chart_view("Distance (m)", "Deflection (m)", (-1, 0.1))
    plot(chart, along_axis(solver), "Distance", "Deflection", "Springs")
    plot(chart, along_axis(fea), "Distance", "Deflection", "FEA, at rest")
    return new_layout(view, chart), 20


if __name__ == "__main__":
    save(output_folder(), "classroom_beam", classroom_beam=classroom_beam())
