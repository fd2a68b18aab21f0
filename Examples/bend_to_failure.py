"""Bends a brittle beam on two supports until it breaks: bend_to_failure.py [FOLDER]."""

from typing import Any

from paraview import simple
from showing import (
    assign,
    chart_view,
    new_layout,
    output_folder,
    play,
    plot,
    render_view,
    save,
    show_particles,
)

SPAN, DEPTH, WIDTH = 0.4, 0.05, 0.05
STRENGTH = 4e6
DURATION, STROKE = 0.03, 1e-4


def held(beam: Any, x: float, y: float, **properties: Any) -> Any:
    """Holds a strip of the top or the bottom face, in y alone."""
    support = simple.ParticleSupport(Input=beam, FixedAxes=[0, 1, 0], **properties)
    support.Region.Position, support.Region.Length = [x - 0.0005, y, -1], [0.001, 0, 2]
    return support


def bend_to_failure() -> tuple[Any, float]:
    """Builds the scene; returns its layout, and the time that makes the best picture."""
    shape = simple.Plane(Origin=[-0.22, 0, 0], Point1=[0.22, 0, 0], Point2=[-0.22, DEPTH, 0])
    beam = simple.ParticleBody(Input=shape, Material="Brittle", Thickness=WIDTH)
    concrete = {"Density": 2400, "YoungsModulus": 30e9, "PoissonsRatio": 0.2}
    assign(beam.Material, TensileStrength=STRENGTH, **concrete)
    # A start that gathers speed sets the beam swinging less.
    stroke = [0, 0, 0.1 * DURATION, 0.02, 0.2 * DURATION, 0.1, DURATION, 1]
    beam = held(beam, 0, DEPTH, Displacement=[0, -STROKE, 0], Schedule=stroke)
    beam = held(held(beam, -SPAN / 2, 0), SPAN / 2, 0)
    solver = simple.DEMSolver(Input=beam, Gravity=[0, 0, 0], Spacing=DEPTH / 18, BondDamping=0.1)
    solver.EndTime, solver.FrameInterval = DURATION, DURATION / 200
    play(solver, "Three-point bend", until=DURATION)

    curve = simple.OutputPort(solver, "History")
    for name, function in (
        ("Travel", "-1000 * Support0Displacement_Y"),
        ("Force", "-Support0Reaction_Y"),
        ("Theory", str(2 * STRENGTH * WIDTH * DEPTH**2 / (3 * SPAN))),
    ):
        curve = simple.Calculator(Input=curve, AttributeType="Row Data", ResultArrayName=name)
        curve.Function = function
    chart = chart_view("Travel (mm)", "Force (N)", (-200, 1100))
    # At time 0 History has one row, which a chart cannot draw as a line.
    simple.GetAnimationScene().AnimationTime = chart.ViewTime = DURATION
    plot(chart, curve, "Travel", "Force", "DEM")
    plot(
        chart,
        simple.PassArrays(curve, RowDataArrays=["Travel", "Theory"]),
        "Travel",
        "Theory",
        "Breaking load by beam theory",
    )

    view = render_view()
    show_particles(solver, view, "Damage", (0, 0.5))
    view.CameraPosition, view.CameraFocalPoint = [0, 0.025, 0.88], [0, 0.025, 0]
    return new_layout(view, chart), DURATION


if __name__ == "__main__":
    save(output_folder(), "bend", bend_to_failure=bend_to_failure())
