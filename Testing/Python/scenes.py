"""Geometry to feed the filters, and their output as NumPy arrays."""

import math
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkDataObject, vtkPolyData

ROOT = Path(__file__).resolve().parents[2]
GRAVITY = 9.81
NO_GRAVITY = [0, 0, 0]
CONTAINED_MATERIALS = ["Rigid", "Sand", "Elastic", "Brittle", "Liquid"]
# Stored runs were made with these, which were the defaults then.
EARLIER_DEFAULTS = {
    "Liquid": {"BulkModulus": 1e6, "Viscosity": 0.001},
    "Metal": {"HardeningModulus": 1e6},
    "Sand": {"YoungsModulus": 1e7},
}


def assign(proxy, **values):
    """ParaView 6 deprecates SetProperties, and 5.11 lacks its successor."""
    for name, value in values.items():
        setattr(proxy, name, value)


def renamed(name, earlier_name):
    """A filter of ParaView's that has another name in 5.11."""
    return getattr(simple, name, None) or getattr(simple, earlier_name)


def source_of(data):
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    source.UpdatePipeline()
    return source


def points(coordinates, **arrays):
    data = vtkPolyData()
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(np.array(coordinates, float), deep=True))
    for name, values in arrays.items():
        array = numpy_to_vtk(np.array(values), deep=True)
        array.SetName(name)
        data.GetPointData().AddArray(array)
    return source_of(data)


def rectangle(width, height, x=0, y=0, **properties):
    corners = {"Origin": [x, y, 0], "Point1": [x + width, y, 0], "Point2": [x, y + height, 0]}
    return simple.Plane(**corners, **properties)


def body(geometry, material="Elastic", **parameters):
    result = simple.ParticleBody(Input=geometry, Material=material)
    assign(result.Material, **parameters)
    return result


def stored_body(geometry, material="Elastic", **parameters):
    return body(geometry, material, **EARLIER_DEFAULTS.get(material, {}) | parameters)


def in_region(setup, kind, **properties):
    setup.Region = kind
    assign(setup.Region, **properties)
    return setup


def held_up_to(source, x, **properties):
    support = simple.ParticleSupport(Input=source, **properties)
    return in_region(support, "Plane", Origin=[x, 0, 0], Normal=[1, 0, 0])


def loaded_from(source, x, **properties):
    load = simple.ParticleLoad(Input=source, **properties)
    return in_region(load, "Plane", Origin=[x, 0, 0], Normal=[-1, 0, 0])


def arrays(source, time=0, port=0):
    """The point, cell and row arrays of a port by name, and its Points."""
    simple.OutputPort(source, port).UpdatePipeline(time)
    data = source.GetClientSideObject().GetOutputDataObject(port)
    found = {}
    for kind in (vtkDataObject.POINT, vtkDataObject.CELL, vtkDataObject.ROW):
        fields = data.GetAttributes(kind)
        for i in range(fields.GetNumberOfArrays() if fields else 0):
            array = fields.GetAbstractArray(i)
            found[array.GetName()] = (
                vtk_to_numpy(array).copy()
                if array.IsNumeric()
                else [array.GetValue(row) for row in range(array.GetNumberOfValues())]
            )
    if data.IsA("vtkPointSet") and data.GetNumberOfPoints() > 0:
        found["Points"] = vtk_to_numpy(data.GetPoints().GetData()).copy()
    return found


def history(solver, time):
    return arrays(solver, time, port=1)


def starts(particles):
    return particles["Points"] - particles["Displacement"]


def nearest(particles, place):
    return np.linalg.norm(starts(particles) - place, axis=1).argmin()


def assert_same(first, second):
    assert first
    assert first.keys() == second.keys()
    for name in first:
        np.testing.assert_array_equal(first[name], second[name], err_msg=name)


def cantilever(force, length=2, depth=0.3, **material):
    beam = body(rectangle(length, depth), **material)
    beam.Thickness = 0.01
    return loaded_from(held_up_to(beam, 0), length, Force=[0, -force, 0])


def settled(solver_name, inputs, spacing, gravity=NO_GRAVITY, steps=1):
    """DEM at a spacing, or FEA at its automatic size."""
    shared = {"Input": inputs, "Gravity": gravity, "LoadSteps": steps}
    if solver_name == "FEASolver":
        return simple.FEASolver(**shared)
    return simple.DEMSolver(Analysis="Equilibrium", Spacing=spacing, **shared)


def summary(comparison, time=1):
    """The rows of Compare With FEA's summary, by quantity."""
    columns = arrays(comparison, time, port=1)
    names = columns.pop("Quantity", [])
    return {name: {key: columns[key][i] for key in columns} for i, name in enumerate(names)}


def ball(radius, centre=(0, 0, 0), velocity=(0, 0, 0), **parameters):
    result = body(simple.Sphere(Radius=radius, Center=list(centre)), "Rigid", **parameters)
    result.InitialVelocity = list(velocity)
    return result


def box(low, high):
    """A solid box, or a rectangle if the corners have two coordinates."""
    sizes = np.subtract(high, low)
    if len(sizes) == 2:
        return rectangle(*sizes, *low)
    lengths = dict(zip(["XLength", "YLength", "ZLength"], sizes, strict=True))
    return simple.Box(Center=list(np.add(low, high) / 2), **lengths)


def floor(half=1, height=0, cells=1):
    corners = {"Origin": [-half, -half], "Point1": [half, -half], "Point2": [-half, half]}
    placed = {name: [x, height, z] for name, (x, z) in corners.items()}
    return simple.Plane(**placed, XResolution=cells, YResolution=cells)


def polyline(*corners, closed=False):
    return simple.PolyLineSource(Points=[c for x, y in corners for c in (x, y, 0)], Closed=closed)


def placed(shape, shift=(0, 0, 0), degrees=0):
    result = simple.Transform(Input=shape)
    result.Transform.Translate, result.Transform.Rotate = list(shift), [0, 0, degrees]
    return result


def polygon(corners):
    source = points([(x, y, 0) for x, y in corners])
    cells = vtkCellArray()
    cells.InsertNextCell(len(corners), range(len(corners)))
    source.GetClientSideObject().GetOutputDataObject(0).SetPolys(cells)
    return source


def circle(radius, sides=60):
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    # NumPy's last bits differ with AVX-512, and stored runs know their geometry by them.
    return polyline(*[(radius * math.cos(a), radius * math.sin(a)) for a in angles], closed=True)


def wall(geometry, **properties):
    return simple.ParticleWall(Input=geometry, **properties)


def poured(result, copies, low, high, **properties):
    """Makes a body's copies enter in a box."""
    assign(result, Copies=copies, **properties)
    padding = [0] * (3 - len(low))
    result.InsertionRegion.Position = [*low, *padding]
    result.InsertionRegion.Length = [*np.subtract(high, low), *padding]
    return result


def named(name, setup):
    setup.Name = name
    return setup


def facets_of(solver, time):
    """The arrays of Walls, with each facet's Centre and Size: its area, or in 2D its length."""
    found = arrays(solver, time, port=2)
    corners = found["Points"].reshape(len(found["WallId"]), -1, 3)
    edges = corners[:, 1:] - corners[:, :1]
    spans = edges[:, 0] if edges.shape[1] == 1 else np.cross(edges[:, 0], edges[:, 1]) / 2
    return found | {"Centre": corners.mean(axis=1), "Size": np.linalg.norm(spans, axis=1)}


def dem(inputs, end, frames=1, **properties):
    return simple.DEMSolver(Input=inputs, EndTime=end, FrameInterval=end / frames, **properties)


def mpm(inputs, end, frames=1, **properties):
    return simple.MPMSolver(Input=inputs, EndTime=end, FrameInterval=end / frames, **properties)


def energy_error(totals):
    """The worst error of the balance, over the largest of its terms."""
    terms = [v for k, v in totals.items() if k.endswith(("Energy", "Work"))]
    return np.abs(totals["EnergyError"]).max() / np.abs(terms).max()
