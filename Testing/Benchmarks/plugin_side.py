"""Times one frame of a case, output included: pvpython plugin_side.py PLUGIN CASE THREADS."""

import sys

from cases import CASES, Grains, Stepping, ThreeBlocks
from paraview import simple
from plugin_solvers import seconds_to, solver_for
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject


def main() -> None:
    simple.LoadPlugin(sys.argv[1], ns=vars(simple))
    case = CASES[sys.argv[2]]
    assert isinstance(case, Stepping)
    solver = solver_for(case, case.steps)
    solver.NumberOfThreads = int(sys.argv[3])
    solver.UpdatePipeline(0)
    seconds = seconds_to(solver, solver.EndTime)

    filter_ = solver.GetClientSideObject()
    particles, history = (WrapDataObject(filter_.GetOutputDataObject(i)) for i in (0, 1))
    assert particles.GetNumberOfPoints() == case.count
    assert solver.TimeStep == 0 or history.RowData["Steps"][1] == case.steps
    if isinstance(case, Grains):
        result = particles.PointData["Displacement"][:, case.axis].mean()
    elif isinstance(case, ThreeBlocks):
        result = particles.Points[:, 1].mean()
    else:
        result = history.RowData["ElasticEnergy"][1]
    print("RESULT", seconds, float(result))


main()
