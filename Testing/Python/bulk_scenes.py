"""Grains that are placed by construction, in single frames and in series."""

import numpy as np
from paraview import simple
from scenes import GRAVITY, arrays, in_region, points
from vtkmodules.util.numpy_support import numpy_to_vtk


def lattice(*counts):
    """The centres of touching spheres or discs of diameter 1, in a box from the origin."""
    centres = np.indices(counts).reshape(len(counts), -1).T + 0.5
    return np.pad(centres, [(0, 0), (0, 3 - len(counts))])


def grains(centres, radius=0.5, fields=None, **values):
    """Of mass 1, with gravity along -y, unless `values` and `fields` say otherwise."""
    ones = np.ones(len(centres))
    source = points(
        np.reshape(centres, (-1, 3)), **{"Mass": ones, "Radius": radius * ones} | values
    )
    data = source.GetClientSideObject().GetOutputDataObject(0)
    for name, numbers in ({"Gravity": [0, -GRAVITY, 0]} | (fields or {})).items():
        if numbers is not None:
            array = numpy_to_vtk(np.array(numbers, float), deep=True)
            array.SetName(name)
            data.GetFieldData().AddArray(array)
    return source


def periodic(low, high, flags=(1, 1, 1)):
    return {"DomainBounds": np.column_stack([low, high]).ravel(), "Periodic": flags}


def series(folder, frames):
    """A reader of sources that are saved by their times."""
    entries = ""
    for number, (time, source) in enumerate(frames.items()):
        simple.SaveData(str(folder / f"{number}.vtp"), source)
        entries += f'<DataSet timestep="{time}" file="{number}.vtp"/>'
    index = f'<VTKFile type="Collection"><Collection>{entries}</Collection></VTKFile>'
    (folder / "series.pvd").write_text(index)
    return simple.PVDReader(FileName=str(folder / "series.pvd"))


def between(low, high):
    return {"kind": "Box", "Position": list(low), "Length": list(np.subtract(high, low))}


def below(height):
    return {"kind": "Plane", "Origin": [0, height, 0], "Normal": [0, 1, 0]}


def measured(source, region=None, time=0, **properties):
    measures = simple.BulkMeasures(Input=source, **properties)
    table = arrays(in_region(measures, **region) if region else measures, time)
    assert all(np.isfinite(column).all() for column in table.values())
    return table
