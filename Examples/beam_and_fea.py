"""The classroom beam beside linear and large-deflection FEA, and how finer lattices near FEA."""

from pathlib import Path
from typing import Any

from classroom_beam import NO_GRAVITY, SPACING, along_axis, continuum, springs
from paraview import servermanager, simple
from showing import chart_view, new_layout, output_folder, play, plot, save

SETTLED = {"Gravity": NO_GRAVITY, "LoadSteps": 1}


def three_curves() -> tuple[Any, float]:
    plate = continuum()
    solvers = {
        "Springs": simple.DEMSolver(
            Input=[springs()], Spacing=SPACING, Analysis="Equilibrium", **SETTLED
        ),
        "FEA, large deflection": simple.FEASolver(Input=[plate], **SETTLED),
        "FEA, linear": simple.FEASolver(Input=[plate], LargeDeflection=False, **SETTLED),
    }
    chart = chart_view("Distance (m)", "Deflection (m)", (-1, 0.1))
    for label, solver in solvers.items():
        play(solver, label, until=1)
        curve = along_axis(solver)
        curve.UpdatePipeline(1)
        deflections = servermanager.Fetch(curve).GetColumnByName("Deflection")
        print(f"  The tip sinks by {-deflections.GetRange()[0]:.4f} m.")
        plot(chart, curve, "Distance", "Deflection", label)
    return new_layout(chart), 1


def convergence(table_file: Path) -> tuple[Any, float]:
    """For steel, whose strains are so small that both methods have the same material."""
    plate = simple.ParticleBody(
        Input=simple.Plane(Origin=[0, 0, 0], Point1=[2, 0, 0], Point2=[0, 0.3, 0]), Thickness=0.01
    )
    plate.Material.YoungsModulus, plate.Material.PoissonsRatio = 210e9, 0.3
    held = simple.ParticleSupport(Input=plate, Region="Plane")
    held.Region.Origin, held.Region.Normal = [0, 0, 0], [1, 0, 0]
    loaded = simple.ParticleLoad(Input=held, Region="Plane", Force=[0, -1000, 0])
    loaded.Region.Origin, loaded.Region.Normal = [2, 0, 0], [-1, 0, 0]
    fea = simple.FEASolver(Input=[loaded], ElementSize=0.008, **SETTLED)
    dem = simple.DEMSolver(Input=[loaded], Analysis="Equilibrium", **SETTLED)
    summary = simple.OutputPort(simple.CompareWithFEA(Input=dem, Reference=fea), "Summary")

    lines = ["Spacings,Displacement,Stress"]
    for count in (6, 12, 24, 48, 96):
        dem.Spacing = 0.3 / count
        summary.UpdatePipeline(1)
        errors = servermanager.Fetch(summary, idx=1).GetColumnByName("RelativeL2Error")
        lines.append(f"{count},{100 * errors.GetValue(0):.3g},{100 * errors.GetValue(1):.3g}")
    table_file.write_text("\n".join(lines) + "\n")
    print(*lines, sep="\n")

    chart = chart_view(
        "Spacings through the depth", "Relative L2 error against FEA (%)", (0.005, 20)
    )
    for quantity in ("Displacement", "Stress"):
        display = plot(
            chart, simple.OpenDataFile(str(table_file.resolve())), "Spacings", quantity, quantity
        )
        display.SeriesMarkerStyle, display.SeriesMarkerSize = [quantity, "4"], [quantity, "9"]
    chart.BottomAxisUseCustomRange, chart.BottomAxisRangeMinimum, chart.BottomAxisRangeMaximum = (
        True,
        5,
        110,
    )
    chart.LeftAxisLogScale = chart.BottomAxisLogScale = True
    return new_layout(chart), 1


if __name__ == "__main__":
    folder = output_folder()
    save(
        folder,
        "beam_and_fea",
        three_curves=three_curves(),
        convergence=convergence(folder / "convergence.csv"),
    )
