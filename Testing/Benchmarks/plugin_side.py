"""Times one frame, output included: pvpython plugin_side.py PLUGIN CASE THREADS [avx2]."""

import ctypes
import sys

from cases import CASES, Grains, Stepping, ThreeBlocks
from paraview import simple
from plugin_solvers import seconds_to, solver_for
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject


def keep_to_avx2() -> None:
    """By Highway's DisableTargets(). Its targets beyond AVX2 have the bits below that one's."""
    avx2 = 1 << 9
    ctypes.CDLL("libhwy.so.1")["_ZN3hwy14DisableTargetsEl"](ctypes.c_int64(avx2 - 1))


def main() -> None:
    if "avx2" in sys.argv[4:]:
        keep_to_avx2()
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
