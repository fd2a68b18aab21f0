"""The classroom beam's modes and its swing, by DEM beside FEA: beam_vibration.py [FOLDER]."""

from typing import Any

from classroom_beam import NO_GRAVITY, SPACING, along_axis, continuum, springs
from paraview import servermanager, simple
from showing import chart_view, new_layout, output_folder, play, plot_points, render_view, save

MODES = 4


def plate() -> Any:
    """With the springs' mass, 10 kg."""
    loaded = continuum()
    loaded.Input.Input.Material.Density = 10 / (280 * SPACING**2 * 3**0.5 / 2 * 0.01)
    return loaded


def beam_modes() -> tuple[Any, float]:
    """Of the held beams, before their loads."""
    asked = {"Analysis": "Modes", "NumberOfModes": MODES}
    dem = simple.DEMSolver(Input=[springs().Input], Spacing=SPACING, **asked)
    fea = simple.FEASolver(Input=[plate().Input], **asked)
    summary = simple.OutputPort(simple.CompareWithFEA(Input=dem, Reference=fea), "Summary")
    view = render_view()
    for mode in range(1, MODES + 1):
        summary.UpdatePipeline(mode)
        rows = servermanager.Fetch(summary, idx=1)
        names = ("Frequency", "ReferenceFrequency", "MAC")
        values = [rows.GetColumnByName(name).GetValue(0) for name in names]
        print("Mode {}: {:.4f} Hz by DEM, {:.4f} Hz by FEA, MAC {:.4f}".format(mode, *values))
        for column, port in enumerate((simple.OutputPort(dem, "Bonds"), fea)):
            shape = simple.Transform(Input=simple.ForceTime(Input=port, ForcedTime=mode))
            shape.Transform.Translate = [2.4 * column, -0.7 * mode, 0]
            display = simple.Show(shape, view, LineWidth=2)
            simple.ColorBy(display, ("POINTS", "Displacement"))
    simple.GetColorTransferFunction("Displacement").RescaleTransferFunction(0, 0.2)
    view.CameraPosition, view.CameraFocalPoint = [2.2, -1.6, 9], [2.2, -1.6, 0]
    view.CameraParallelProjection, view.CameraParallelScale = True, 1.65
    return new_layout(view), 1


def beam_swing() -> tuple[Any, float]:
    timing = {"Analysis": "Dynamic", "Gravity": NO_GRAVITY, "EndTime": 20, "FrameInterval": 0.25}
    solvers = {
        "Springs": simple.DEMSolver(Input=[springs()], Spacing=SPACING, **timing),
        "FEA": simple.FEASolver(Input=[plate()], **timing),
    }
    chart = chart_view("Time (s)", "Deflection of the tip (m)", (-1.5, 0.3))
    for label, solver in solvers.items():
        play(solver, label, until=20)
        curve, path = along_axis(solver), []
        for time in solver.TimestepValues:
            curve.UpdatePipeline(time)
            deflections = servermanager.Fetch(curve).GetColumnByName("Deflection")
            path.append((time, deflections.GetValue(deflections.GetNumberOfTuples() - 1)))
        plot_points(chart, path, label, output_folder().resolve() / f"swing_{label}.csv")
    return new_layout(chart), 20


if __name__ == "__main__":
    save(output_folder(), "beam_vibration", beam_modes=beam_modes(), beam_swing=beam_swing())
