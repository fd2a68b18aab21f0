"""A beam of 40 by 7 particles and 747 springs swings under 1 N on its tip."""

from typing import Any

from paraview import simple
from showing import chart_view, new_layout, output_folder, play, render_view, save, show_coloured

SPACING = 0.05
LENGTH = 39.5 * SPACING
DEPTH = 6 * SPACING * 3**0.5 / 2


def classroom_beam() -> tuple[Any, float]:
    """Builds the scene; returns its layout, and the time that makes the best picture."""
    outline = simple.Plane(Origin=[0, 0, 0], Point1=[LENGTH, 0, 0], Point2=[0, DEPTH, 0])
    beam = simple.ParticleBody(Input=outline, Material="Springs")
    beam.Material.Stiffness, beam.Material.ParticleMass = 1000, 10 / 280
    held = simple.ParticleSupport(Input=beam, Region="Plane")
    held.Region.Origin, held.Region.Normal = [SPACING, 0, 0], [1, 0, 0]
    loaded = simple.ParticleLoad(Input=held, Region="Box", Force=[0, -1, 0])
    loaded.Region.Position, loaded.Region.Length = [1.825, DEPTH, -1], [1, 1, 2]
    solver = simple.DEMSolver(
        Input=[loaded], Spacing=SPACING, Gravity=[0, 0, 0], EndTime=10, FrameInterval=0.05
    )
    curve = simple.DeflectionCurve(Input=solver)
    play(solver, "Classroom beam", until=2)

    view = render_view()
    bonds = simple.OutputPort(solver, "Bonds")
    show_coloured(bonds, view, ("CELLS", "BondStrain"), (-0.1, 0.1)).LineWidth = 2
    view.CameraPosition, view.CameraFocalPoint = [1, -0.5, 5], [1, -0.5, 0]
    view.CameraParallelProjection, view.CameraParallelScale = True, 1.35
    chart = chart_view(curve, "Distance", "Deflection", (-1.4, 0.1))
    return new_layout(view, chart), 2


if __name__ == "__main__":
    save(output_folder(), classroom_beam=classroom_beam())
