"""How far a cantilever sags for each Young's modulus: stiffness_sweep.py [FOLDER]."""

from pathlib import Path
from typing import Any

from paraview import simple
from showing import chart_view, new_layout, output_folder, plot, pm, save


def stiffness_sweep(file: Path) -> tuple[Any, float]:
    beam = simple.ParticleBody(
        Input=simple.Plane(Origin=[0, 0, 0], Point1=[2, 0, 0], Point2=[0, 0.3, 0])
    )
    held = simple.ParticleSupport(Input=beam, Region="Plane")
    held.Region.Origin, held.Region.Normal = [0, 0, 0], [1, 0, 0]
    solver = simple.DEMSolver(Input=[held], Analysis="Equilibrium", Spacing=0.025, LoadSteps=4)
    curve = simple.DeflectionCurve(Input=solver)
    moduli = [2e6, 3e6, 5e6, 7e6, 1e7, 1.4e7, 2e7]
    with file.open("w") as table:
        print("Modulus,Sag", file=table)
        for modulus, found in pm.sweep(
            beam.Material, "YoungsModulus", moduli, lambda: pm.arrays(curve)
        ):
            print(modulus / 1e6, -found["Displacement"][-1, 1], sep=",", file=table)

    view = chart_view("Young's modulus (MPa)", "Sag of the tip (m)", (0, 1.2))
    plot(view, simple.CSVReader(FileName=str(file)), "Modulus", "Sag", "Under its own weight")
    return new_layout(view), 1


if __name__ == "__main__":
    folder = output_folder()
    save(folder, "stiffness_sweep", stiffness_sweep=stiffness_sweep(folder / "sags.csv"))
