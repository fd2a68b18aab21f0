"""A belt that feeds a chute and a hopper, a drum that mixes two materials, and a triaxial test.

bulk_handling.py [FOLDER]
"""

from typing import Any

from paraview import simple
from showing import (
    as_spheres,
    assign,
    chart_view,
    new_layout,
    output_folder,
    play,
    plot,
    render_view,
    save,
    show_coloured,
)

Corner = tuple[float, float]


def plate(start: Corner, end: Corner, half_width: float, cells: int = 1) -> Any:
    """From one point of the xy plane to another, and across it."""
    corners = {"Origin": [*start, -half_width], "Point1": [*end, -half_width]}
    return simple.Plane(
        **corners, Point2=[*start, half_width], XResolution=2 * cells, YResolution=cells
    )


def conveyor() -> tuple[Any, float]:
    """Returns the layout, and the time that makes the best picture."""
    ore = simple.ParticleBody(Input=simple.Sphere(Radius=0.02), Material="Rigid", Name="ore")
    assign(ore.Material, Density=3000, YoungsModulus=2e7, Restitution=0.3, RollingFriction=0.3)
    ore.Material.SizeDistribution = [0.016, 0, 0.022, 0.3, 0.03, 0.8, 0.04, 1]
    assign(ore, MassRate=12, InsertionMass=48, InitialVelocity=[1, -0.5, 0])
    ore.InsertionRegion.Position, ore.InsertionRegion.Length = [-1.4, 1.03, -0.08], [0.3, 0.1, 0.16]

    belt = simple.ParticleWall(Input=plate((-1.5, 1), (-0.5, 1), 0.25), Name="belt")
    assign(belt, Friction=0.5, SurfaceVelocity=[1.5, 0, 0])
    chute = simple.ParticleWall(Input=plate((-0.45, 0.92), (0.3, 0.45), 0.25, 14), Name="chute")
    assign(chute, YoungsModulus=2.1e11, WearCoefficient=4e-13)
    cone = simple.Cone(Radius=0.45, Height=0.7, Center=[0.55, 0.05, 0], Direction=[0, -1, 0])
    cone.Resolution, cone.Capping = 48, False
    funnel = simple.Clip(Input=cone)
    funnel.ClipType.Origin, funnel.ClipType.Normal = [0, -0.15, 0], [0, -1, 0]
    hopper = simple.ParticleWall(Input=funnel, Name="hopper")
    gate = simple.ParticleWall(Input=plate((0.4, -0.15), (0.7, -0.15), 0.15), EndTime=3)
    outlet = simple.ParticleWall(Input=plate((-2, -0.5), (2, -0.5), 2), Outlet=True)
    on_steel = simple.ParticleInteraction(
        First="ore", Second="chute", Friction=0.35, RollingFriction=0.6
    )
    solver = simple.DEMSolver(Input=[ore, belt, chute, hopper, gate, outlet, on_steel])
    solver.EndTime, solver.FrameInterval = 3.3, 0.05
    play(solver, "Conveyor", until=3.3)

    flow, wear = render_view(), render_view()
    as_spheres(show_coloured(solver, flow, ("POINTS", "Velocity"), (0, 3.5)), 1)
    for part in (belt, chute, hopper):
        simple.Show(part, flow, Opacity=0.3 if part is hopper else 1)
    flow.CameraPosition, flow.CameraFocalPoint = [0.4, 2.1, 5.4], [-0.15, 0.3, 0]
    worn = simple.Threshold(Input=simple.OutputPort(solver, "Walls"), Scalars=["CELLS", "WallId"])
    worn.LowerThreshold = worn.UpperThreshold = 1
    show_coloured(worn, wear, ("CELLS", "Wear"), (0, 2e-9))
    wear.CameraPosition, wear.CameraFocalPoint = [1.1, 2.3, 0], [-0.07, 0.68, 0]
    return new_layout(flow, wear), 3.3


def mixing_drum() -> tuple[Any, float]:
    """A periodic slice of a long drum, with the coefficients of Dosta et al. (2024)."""
    inputs = []
    for name, size, density, left in (("coarse", 0.006, 2000, -0.07), ("fine", 0.004, 2500, 0.004)):
        grains = simple.ParticleBody(
            Input=simple.Sphere(Radius=size / 2), Material="Rigid", Name=name
        )
        assign(grains.Material, Density=density, YoungsModulus=5e6, SizeRatio=1.1)
        grains.Copies = round(1.1e-4 / size**3)
        grains.InsertionRegion.Position = [left, -0.065, 0]
        grains.InsertionRegion.Length = [0.066, 0.13, 0.024]
        inputs.append(grains)
    shell = simple.Transform(Input=simple.Cylinder(Radius=0.1, Resolution=90, Capping=False))
    shell.Transform.Rotate = [90, 0, 0]
    inputs.append(simple.ParticleWall(Input=shell, Friction=0.5, AngularVelocity=[0, 0, 3]))
    inputs.append(
        simple.ParticleDomain(Bounds=[-0.1, 0.1, -0.1, 0.1, 0, 0.024], Periodic=[0, 0, 1])
    )
    for first, second, restitution, friction in (
        ("fine", "fine", 0.5, 0.3),
        ("coarse", "coarse", 0.4, 0.4),
        ("fine", "coarse", 0.45, 0.2),
    ):
        inputs.append(simple.ParticleInteraction(First=first, Second=second))
        assign(inputs[-1], Restitution=restitution, Friction=friction)
    solver = simple.DEMSolver(Input=inputs, EndTime=5, FrameInterval=0.1)
    play(solver, "Mixing drum", until=5)
    measures = simple.BulkMeasures(Input=solver)

    view, chart = render_view(), chart_view("Time (s)", "Lacey's mixing index", (0, 1))
    display = show_coloured(solver, view, ("POINTS", "BodyId"), (0, 1))
    display.SetScalarBarVisibility(view, False)
    as_spheres(display, 1)
    simple.Show(shell, view).SetRepresentationType("Feature Edges")
    view.CameraPosition, view.CameraFocalPoint = [0, 0, 0.4], [0, 0, 0]
    view.CameraParallelProjection, view.CameraParallelScale = True, 0.11

    plot(chart, measures, "Time", "MixingIndex", "Coarse and fine").SeriesPlotCorner = [
        "MixingIndex",
        "0",
    ]
    return new_layout(view, chart), 5


def triaxial_test() -> tuple[Any, float]:
    """Pressed evenly without friction, which makes it dense, and then sheared with friction."""
    grains = simple.Sphere(Radius=0.001)
    cell = {"Bounds": [0, 0.028] * 3, "TargetStress": [1e5] * 3}

    def sample(friction: float) -> Any:
        body = simple.ParticleBody(Input=grains, Material="Rigid", Copies=2000)
        assign(body.Material, Density=2500, YoungsModulus=1e9, SizeRatio=1.4, Friction=friction)
        body.InsertionRegion.Position, body.InsertionRegion.Length = [0] * 3, [0.028] * 3
        return body

    timing = {"Gravity": [0, 0, 0], "EndTime": 0.04}
    pressing = simple.DEMSolver(Input=[sample(0), simple.ParticleDomain(**cell)], **timing)
    pressing.FrameInterval = 0.01
    play(pressing, "Consolidation", until=0.04)
    sheared = simple.ParticleDomain(**cell, StrainRate=[0, -3, 0])
    sheared.TargetStress = [1e5, 0, 1e5]
    start = simple.ParticleStart(Input=pressing)
    solver = simple.DEMSolver(Input=[sample(0.4), sheared, start], FrameInterval=5e-4, **timing)
    play(solver, "Triaxial test", until=0.04)

    view, chart = render_view(), chart_view("Axial strain", "Axial over side stress", (1, 3))
    contacts = simple.OutputPort(solver, "Contacts")
    chains = simple.Threshold(Input=contacts, Scalars=["CELLS", "NormalForce"])
    chains.LowerThreshold, chains.UpperThreshold = 0.8, 100
    show_coloured(chains, view, ("CELLS", "NormalForce"), (0.8, 3)).LineWidth = 3
    view.CameraPosition, view.CameraFocalPoint = [0.034, 0.028, 0.074], [0.014] * 3
    curve = simple.OutputPort(solver, "History")
    for name, formula in (
        ("Axial", "-DomainStrain_Y"),
        ("Ratio", "DomainStress_1 / DomainStress_0"),
    ):
        curve = simple.Calculator(Input=curve, AttributeType="Row Data", ResultArrayName=name)
        curve.Function = formula
    simple.GetAnimationScene().AnimationTime = chart.ViewTime = 0.04  # One row is no line.
    plot(chart, curve, "Axial", "Ratio", "Dense sample")
    return new_layout(view, chart), 0.04


if __name__ == "__main__":
    save(
        output_folder(),
        "bulk_handling",
        conveyor=conveyor(),
        mixing_drum=mixing_drum(),
        triaxial_test=triaxial_test(),
    )
