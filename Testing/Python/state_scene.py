"""A pipeline with every filter, on show: pvpython state_scene.py FILE saves its state.

Data/state_5.11.pvsm.xz was saved from it, so a filter may be added here but not changed.
"""

import os
import sys

from paraview import simple
from scenes import body, box, cantilever, dem, mpm, polyline, poured, stored_body, wall


def pipeline():
    """The filters whose outputs tell of all the others, by name."""
    beam = cantilever(20, 1, 0.25, Density=700, YoungsModulus=3e7, PoissonsRatio=0.2)
    beam.Schedule = [0, 0, 0.005, 1]
    lattice = dem([beam], 0.01, 2, Spacing=1 / 16, BondDamping=0.1)
    mesh = simple.FEASolver(Input=[beam], ElementSize=0.125, LoadSteps=2)
    start = simple.ParticleStart(Input=simple.OutputPort(lattice, "Bonds"))
    tray = wall(polyline((0, 1), (0, 0), (1, 0), (1, 1)), Velocity=[0.1, 0, 0], Friction=0.3)
    kinds = ["Snow", "Powder Snow", "Sand", "Metal", "Brittle", "Liquid", "Rigid"]
    blocks = [
        stored_body(box((i / 8, 0), (i / 8 + 3 / 32, 0.125)), kind) for i, kind in enumerate(kinds)
    ]
    points = mpm([*blocks, tray], 0.01, 2, CellSize=1 / 32)
    grain = body(simple.PointSource(), "Rigid", Radius=0.02, YoungsModulus=1e6)
    poured(grain, 9, (0.25, 0.25), (0.75, 0.5))
    return {
        "Lattice": lattice,
        "Mesh": mesh,
        "Started": dem([beam, start], 0.01, Spacing=1 / 16),
        "Points": points,
        "Grains": dem([grain, tray], 0.01),
        "Curve": simple.DeflectionCurve(Input=lattice),
        "Comparison": simple.CompareWithFEA(Input=lattice, Reference=mesh, ReferenceStep="Last"),
        "Surface": simple.ResultsOnGeometry(Input=lattice, Geometry=box((0, 0), (1, 0.25))),
        "Density": simple.ParticleDensity(Input=points),
    }


if __name__ == "__main__":
    simple.LoadPlugin(os.environ["PARTICLEMECHANICS_PLUGIN"], ns=vars(simple))
    filters = pipeline()
    for name, source in filters.items():
        simple.RenameSource(name, source)
    view, chart = simple.CreateRenderView(), simple.CreateView("XYChartView")
    simple.Show(filters["Lattice"], view)
    simple.Show(filters["Points"], view)
    simple.Show(filters["Curve"], chart)
    simple.Show(simple.OutputPort(filters["Lattice"], "History"), chart)
    simple.SaveState(sys.argv[1])
