"""Every kind of cell and grid that VTK has is the body that it shows."""

from collections import Counter

import numpy as np
import pytest
from paraview import simple
from scenes import NO_GRAVITY, arrays, body, box, held_up_to, loaded_from, mpm, source_of
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import reference, vtkIdList, vtkPoints
from vtkmodules.vtkFiltersAMR import vtkImageToAMR
from vtkmodules.vtkFiltersGeneral import vtkImageDataToPointSet
from vtkmodules.vtkFiltersParallelDIY2 import vtkGhostCellsGenerator, vtkRedistributeDataSetFilter
from vtkmodules.vtkFiltersSources import vtkCellTypeSource

SIZE = np.array([4, 2, 2])
TYPES = {name[4:]: getattr(model, name) for name in dir(model) if name.startswith("VTK_")}

# The kinds that VTK's source lacks, each from the linear cells that it has the corners of.
RAISED = {
    "BIQUADRATIC_TRIANGLE": "TRIANGLE",
    "BIQUADRATIC_QUAD": "QUAD",
    "QUADRATIC_LINEAR_QUAD": "QUAD",
    "TRIQUADRATIC_HEXAHEDRON": "HEXAHEDRON",
    "BIQUADRATIC_QUADRATIC_HEXAHEDRON": "HEXAHEDRON",
    "QUADRATIC_LINEAR_WEDGE": "WEDGE",
    "BIQUADRATIC_QUADRATIC_WEDGE": "WEDGE",
}
REORDERED = {
    "POLYGON": ("QUAD", [0, 1, 2, 3]),
    "PIXEL": ("QUAD", [0, 1, 3, 2]),
    "TRIANGLE_STRIP": ("QUAD", [0, 1, 3, 2]),
    "QUADRATIC_POLYGON": ("QUADRATIC_QUAD", range(8)),
    "VOXEL": ("HEXAHEDRON", [0, 1, 3, 2, 4, 5, 7, 6]),
    "CONVEX_POINT_SET": ("HEXAHEDRON", range(8)),
    "POLYHEDRON": ("HEXAHEDRON", None),
}
PLAIN = ["TRIANGLE", "QUAD", "TETRA", "HEXAHEDRON", "WEDGE", "PYRAMID"]
SHAPES = ["TRIANGLE", "QUADRILATERAL", "TETRAHEDRON", "HEXAHEDRON", "WEDGE"]
CASES = [(name, 2) for name in (*PLAIN, *RAISED, *REORDERED, "TRIQUADRATIC_PYRAMID")]
CASES += [(f"QUADRATIC_{name}", 2) for name in PLAIN]
CASES += [("PENTAGONAL_PRISM", 1), ("HEXAGONAL_PRISM", 1)]
CASES += [
    (f"{b}_{s}", order) for b in ("LAGRANGE", "BEZIER") for s in SHAPES for order in (1, 2, 3)
]
CASES += [(f"LAGRANGE_{name}", "complete") for name in ("TRIANGLE", "TETRAHEDRON", "WEDGE")]
# VTK 9.7 numbers the corners of a wedge the other way round.
CASES += [(name, "mirrored") for name in ("WEDGE", "QUADRATIC_WEDGE", "LAGRANGE_WEDGE")]


def from_source(name, order=2):
    source = vtkCellTypeSource()
    source.SetCellType(TYPES[name])
    source.SetCellOrder(2 if isinstance(order, str) else order)
    source.SetCompleteQuadraticSimplicialElements(order == "complete")
    source.SetBlocksDimensions(*SIZE)
    source.Update()
    grid = source.GetOutput()
    grid.GetPointData().Initialize()
    if order == "mirrored":
        heights = vtk_to_numpy(grid.GetPoints().GetData())[:, 2]
        heights[:] = SIZE[2] - heights
    return grid


def grid_of(kind, cells):
    """From the places of each cell's nodes."""
    places, numbers = np.unique(np.concatenate(cells).round(12), axis=0, return_inverse=True)
    grid = model.vtkUnstructuredGrid()
    grid.SetPoints(vtkPoints())
    grid.GetPoints().SetData(numpy_to_vtk(places, deep=True))
    for ids in np.split(numbers, np.cumsum([len(cell) for cell in cells])[:-1]):
        if kind == model.VTK_POLYHEDRON:
            faces = [model.vtkHexahedron.GetFaceArray(i)[:4] for i in range(6)]
            stream = vtkIdList()
            for number in (6, *(n for face in faces for n in (4, *(ids[i] for i in face)))):
                stream.InsertNextId(number)
            grid.InsertNextCell(kind, stream)
        else:
            is_filler = len(ids) == 6 and len(cells[0]) > 6
            grid.InsertNextCell(model.VTK_WEDGE if is_filler else kind, len(ids), ids.tolist())
    return grid


def nodes_of(cell):
    return vtk_to_numpy(cell.GetPoints().GetData()).astype(float)


def prisms(name):
    """Each is a square with its corners cut off, and wedges fill those."""
    top = [(1, 2)] if name == "PENTAGONAL_PRISM" else [(1.4, 2), (0.6, 2)]
    rims = [[(0, 1), (0.6, 0), (1.4, 0), (2, 1), *top]]
    rims += [[(0, 0), (0, 1), (0.6, 0)], [(2, 0), (1.4, 0), (2, 1)]]
    rims += [[(2, 2), (2, 1), top[0]], [(0, 2), top[-1], (0, 1)]]
    cells = [
        np.array([(x + 2 * i, y, z + k) for z in (0, 1) for x, y in rim], float)
        for i, k in np.ndindex(2, 2)
        for rim in rims
    ]
    return grid_of(TYPES[name], cells)


def block_of(name, order):
    """Cells of one kind that fill 4 by 2 by 2, or 4 by 2."""
    if name.endswith("PRISM"):
        return prisms(name)
    if name not in RAISED and name not in REORDERED:
        return from_source(name, order)
    base = from_source(RAISED.get(name) or REORDERED[name][0])
    cells = []
    for number in range(base.GetNumberOfCells()):
        cell = base.GetCell(number)
        if name in REORDERED:
            cells.append(nodes_of(cell)[list(REORDERED[name][1] or range(8))])
            continue
        raised = model.vtkGenericCell()
        raised.SetCellType(TYPES[name])
        nodes = []
        for parametric in np.reshape(raised.GetParametricCoords(), (-1, 3)):
            nodes.append([0.0] * 3)
            cell.EvaluateLocation(reference(0), parametric, nodes[-1], [0.0] * 8)
        cells.append(nodes)
    return grid_of(TYPES[name], np.array(cells))


def with_arrays(data, **functions):
    places = np.array([data.GetPoint(i) for i in range(data.GetNumberOfPoints())])
    for name, function in functions.items():
        array = numpy_to_vtk(np.ascontiguousarray(function(places)), deep=True)
        array.SetName(name)
        data.GetPointData().AddArray(array)
    return data


def sheared(places):
    return 1e-3 * places[:, [1, 0, 2]] * [2, 1, 0.5]


def test_the_walk_has_every_cell_that_has_an_area_or_a_volume():
    abstract = ("PARAMETRIC", "HIGHER_ORDER", "LAGRANGE_PYRAMID", "BEZIER_PYRAMID", "NUMBER_OF")
    walked = {TYPES[name] for name, _ in CASES}
    for kind in range(model.VTK_NUMBER_OF_CELL_TYPES):
        names = [name for name, number in TYPES.items() if number == kind]
        is_real = model.vtkCellTypes.GetClassNameFromTypeId(kind) != "UnknownClass"
        if is_real and not any(word in name for name in names for word in abstract):
            assert kind in walked or model.vtkCellTypes.GetDimension(kind) < 2, names


@pytest.mark.parametrize(("name", "order"), CASES)
def test_every_kind_of_cell_as_a_body_and_as_a_reference(name, order, messages):
    grid = with_arrays(block_of(name, order), U=sheared, Velocity=sheared)
    dimension = grid.GetCell(0).GetCellDimension()
    size, source = SIZE[:dimension], source_of(grid)

    state = arrays(mpm([body(source)], 1, CellSize=0.7))
    assert state["Volume"].sum() == pytest.approx(size.prod(), rel=1e-4)
    assert state["Velocity"] == pytest.approx(sheared(state["Points"]), abs=2e-6)

    # A pull gives a uniform stress only in a mesh without cracks.
    pulled = loaded_from(held_up_to(body(source, PoissonsRatio=0), 0), 4, Force=[8, 0, 0])
    fea = simple.FEASolver(Input=[pulled], Gravity=NO_GRAVITY, LoadSteps=1, LargeDeflection=0)
    state = arrays(fea, 1)
    assert state["Stress"][:, 0] == pytest.approx(8 / size[1:].prod(), rel=1e-4)
    corners = vtk_to_numpy(
        fea.GetClientSideObject().GetOutputDataObject(0).GetCells().GetConnectivityArray()
    )
    corners = corners.reshape(-1, 4 * dimension - 2)[:, : dimension + 1]
    sides = Counter(frozenset(cell) - {one} for cell in corners.tolist() for one in cell)
    rest = (state["Points"] - state["Displacement"])[:, :dimension]
    centres = np.array([rest[list(side)].mean(0) for side, count in sides.items() if count == 1])
    assert np.minimum(centres, size - centres).min(1).max() < 1e-6
    assert all("own mesh of only" in line for line in messages().splitlines() if "Solver (" in line)

    # Some sites of a lattice lie outside the cells.
    lattice = simple.DEMSolver(Input=[box([0] * dimension, size)], Spacing=0.45)
    options = {"Positions": "Undeformed", "StressArray": "None", "DisplacementArray": "U"}
    found = arrays(simple.CompareWithFEA(Input=lattice, Reference=source, **options))
    assert found["Covered"].all()
    assert found["ReferenceDisplacement"] == pytest.approx(sheared(found["Points"]), abs=1e-7)


@pytest.mark.parametrize("name", ["LAGRANGE_HEXAHEDRON", "LAGRANGE_TETRAHEDRON", "LAGRANGE_WEDGE"])
def test_a_cubic_field_is_exact_in_cubic_cells(name):
    def cubic(places):
        return 1e-4 * places**3 + 1e-4 * places.prod(1, keepdims=True)

    source = source_of(with_arrays(from_source(name, 3), U=cubic))
    options = {"Positions": "Undeformed", "StressArray": "None"}
    found = arrays(
        simple.CompareWithFEA(
            Input=mpm([box((0, 0, 0), SIZE)], 1, CellSize=0.7), Reference=source, **options
        )
    )
    assert found["ReferenceDisplacement"] == pytest.approx(cubic(found["Points"]), abs=1e-7)


def test_cells_that_vtk_cannot_interpolate_in_are_refused(messages):
    nodes = nodes_of(from_source("LAGRANGE_TETRAHEDRON", "complete").GetCell(0))
    assert arrays(mpm([source_of(grid_of(TYPES["BEZIER_TETRAHEDRON"], [nodes]))], 1)) == {}
    assert "with 15 points" in messages()


def test_meshes_that_touch_without_matching_are_meshed_anew():
    fine = simple.Transform(Input=source_of(from_source("TETRA")))
    fine.Transform.Translate, fine.Transform.Scale = [4, 0.3, 0.3], [0.5, 0.7, 0.7]
    both = simple.GroupDatasets(Input=[source_of(from_source("HEXAHEDRON")), fine])
    fea = simple.FEASolver(Input=[held_up_to(both, 0)], LoadSteps=1)
    assert arrays(fea)["Volume"].sum() == pytest.approx(16 + 2 * 1.4**2, rel=1e-4)


@pytest.mark.parametrize("name", ["HEXAHEDRON", "TETRA"])
def test_cells_that_have_each_their_own_points_are_one_mesh(name, messages):
    joined = source_of(from_source(name))
    meshes = [
        arrays(simple.FEASolver(Input=[held_up_to(shape, 0)], LoadSteps=1), 1)
        for shape in (joined, simple.Shrink(Input=joined, ShrinkFactor=1))
    ]
    assert len(meshes[0]["Points"]) == len(meshes[1]["Points"])
    sags = [mesh["Displacement"][:, 1].min() for mesh in meshes]
    assert sags[1] == pytest.approx(sags[0], rel=0.01)
    assert "ERROR" not in messages()


def seeded(data, size=0.25):
    source = data if hasattr(data, "SMProxy") else source_of(data)
    return arrays(mpm([body(source)], 1, CellSize=size))


def partitions_with_ghosts():
    cut, ghosts = vtkRedistributeDataSetFilter(), vtkGhostCellsGenerator()
    cut.SetInputData(from_source("HEXAHEDRON"))
    cut.SetNumberOfPartitions(2)
    cut.SetPreservePartitionsInOutput(True)
    ghosts.SetInputConnection(cut.GetOutputPort())
    ghosts.BuildIfRequiredOff()
    ghosts.Update()
    return source_of(ghosts.GetOutputDataObject(0))


def saved_in_pieces(folder):
    """As a .pvtu file gives them. VTK 9.2 reads unset memory for such a file, and may crash."""
    pieces = partitions_with_ghosts().GetClientSideObject().GetOutputDataObject(0)
    texts = []
    for number in range(2):
        file = folder / f"{number}.vtu"
        simple.SaveData(str(file), source_of(pieces.GetPartition(number)), DataMode="Ascii")
        texts.append(file.read_text())
    second = texts[1][texts[1].index("<Piece") :]
    (folder / "all.vtu").write_text(texts[0][: texts[0].index("</UnstructuredGrid>")] + second)
    read = simple.OpenDataFile(str(folder / "all.vtu"))
    assert arrays(read)["vtkGhostType"].any()
    return read


@pytest.mark.parametrize("form", ["partitions", "file", "merged"])
def test_ghost_cells_count_once(form, tmp_path, messages):
    shape = saved_in_pieces(tmp_path) if form == "file" else partitions_with_ghosts()
    shape = simple.MergeBlocks(Input=shape) if form == "merged" else shape
    assert seeded(shape)["Volume"].sum() == pytest.approx(16)
    mesh = arrays(simple.FEASolver(Input=[held_up_to(shape, 0)]))
    assert mesh["Volume"].sum() == pytest.approx(16)
    assert len(mesh["Points"]) == np.prod(2 * SIZE + 1)
    assert "ERROR" not in messages()


def image(**properties):
    data = model.vtkImageData()
    data.SetDimensions(*SIZE + 1)
    for name, value in properties.items():
        getattr(data, f"Set{name}")(*value)
    return data


def structured():
    convert = vtkImageDataToPointSet()
    convert.SetInputData(image())
    convert.Update()
    return convert.GetOutput()


def mark(arrays_of_data, marks):
    array = numpy_to_vtk(np.array(marks, np.uint8), deep=True)
    array.SetName("vtkGhostType")
    arrays_of_data.AddArray(array)


@pytest.mark.parametrize(
    "make",
    [
        image,
        lambda: with_arrays(image(), Mask=lambda places: np.ones(len(places))),
        structured,
        lambda: from_source("WEDGE"),
    ],
    ids=["image", "image with a mask on its points", "structured", "unstructured"],
)
def test_hidden_cells_do_not_count(make):
    data = make()
    hidden = [data.GetCell(i).GetBounds()[0] >= 3 for i in range(data.GetNumberOfCells())]
    mark(data.GetCellData(), model.vtkDataSetAttributes.HIDDENCELL * np.array(hidden))
    state = seeded(data)
    assert state["Volume"].sum() == pytest.approx(12)
    assert state["Points"][:, 0].max() < 3


def test_ghost_points_are_no_particles():
    data = model.vtkPolyData()
    data.SetPoints(vtkPoints())
    for x in (0, 1, 2, 2, 3):
        data.GetPoints().InsertNextPoint(x, 0, 0)
    mark(data.GetPointData(), [0, 0, 0, model.vtkDataSetAttributes.DUPLICATEPOINT, 0])
    assert seeded(data, 2)["Points"][:, 0].tolist() == [0, 1, 2, 3]


def test_a_resampled_ball_keeps_its_volume_and_its_density():
    cubes = source_of(image(Dimensions=[25] * 3, Spacing=[0.1] * 3, Origin=[-1.2] * 3))
    ball = simple.Clip(Input=cubes, ClipType="Sphere")
    ball.ClipType.Center, ball.ClipType.Radius = [0, 0, 0], 1
    dense = simple.Calculator(Input=ball, ResultArrayName="Density", Function="2000")
    state = seeded(simple.ResampleToImage(Input=dense, SamplingDimensions=[24] * 3))
    assert state["Volume"].sum() == pytest.approx(4 / 3 * np.pi, rel=0.03)
    assert state["Mass"] / state["Volume"] == pytest.approx(2000)


def test_the_levels_of_amr_count_once():
    fine = image(Dimensions=[9] * 3, Spacing=[0.25] * 3)
    values = numpy_to_vtk(np.full(512, 700.0), deep=True)
    values.SetName("Density")
    fine.GetCellData().SetScalars(values)
    levels = vtkImageToAMR()
    levels.SetInputData(fine)
    levels.SetNumberOfLevels(2)
    levels.SetMaximumNumberOfBlocks(4)
    levels.Update()
    assert seeded(levels.GetOutputDataObject(0))["Mass"].sum() == pytest.approx(8 * 700)


@pytest.mark.parametrize(
    "properties",
    [
        {"DirectionMatrix": [0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1]},
        {"DirectionMatrix": [-1, 0, 0, 0, 1, 0, 0, 0, 1]},
        {"Origin": [4512345.678, 0, 0]},
        {"Origin": [4512345.678, 0, 0], "DirectionMatrix": [0, 0, 1, 1, 0, 0, 0, 1, 0]},
    ],
)
def test_an_image_is_where_its_direction_and_origin_put_it(properties):
    data = image(**properties)
    middle = np.array(data.GetCenter())
    state = seeded(with_arrays(data, Velocity=lambda places: places - middle))
    assert state["Volume"].sum() == pytest.approx(16, rel=1e-3)
    centre = np.average(state["Points"] - middle, 0, state["Mass"])
    assert centre == pytest.approx(0, abs=1e-3)
    assert state["Velocity"] == pytest.approx(state["Points"] - middle, abs=1e-4)
