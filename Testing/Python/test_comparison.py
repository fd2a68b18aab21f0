"""Compare With FEA on the conventions of other programs, and on CalculiX itself."""

import re

import calculix
import numpy as np
import pytest
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    assign,
    body,
    cantilever,
    held_up_to,
    loaded_from,
    points,
    settled,
    source_of,
    summary,
)
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkUnstructuredGrid

SIZE = np.array([2, 1, 0.5])
PACKED = ["xx", "yy", "zz", "xy", "yz", "xz"]


def displacement(x):
    return x @ np.array([[0.1, 0.2, 0], [-0.15, 0, 0.1], [0.05, 0.1, 0.02]]) + [0.1, 0, 0.05]


def stress(x, flat=False):
    values = np.array([1, 2, 3, 4, -5, 6]) * (1 + x[:, :1] + 2 * x[:, 1:2])
    return values * [1, 1, 1, 1, 0, 0] if flat else values


def particles(flat=False):
    x = np.random.default_rng(1).random((400, 3)) * SIZE
    return points(
        x + displacement(x),
        Displacement=displacement(x),
        Stress=stress(x, flat),
        BodyId=np.zeros(400, "i"),
    )


def mesh(point_arrays, cell_arrays=None, displaced=False, scale=1, cell_type="Hex", names=None):
    """A block of cells. The arrays are given as functions of the undeformed position."""
    cells = simple.UnstructuredCellTypes(CellType=cell_type, BlocksDimensions=[8, 8, 4])
    cells.UpdatePipeline()
    grid = vtkUnstructuredGrid()
    grid.DeepCopy(cells.GetClientSideObject().GetOutput())
    grid.GetPointData().Initialize()
    x = vtk_to_numpy(grid.GetPoints().GetData()) / [8, 8, 4] * SIZE
    corners = vtk_to_numpy(grid.GetCells().GetConnectivityArray())
    centres = x[corners.reshape(grid.GetNumberOfCells(), -1)].mean(axis=1)
    grid.GetPoints().SetData(numpy_to_vtk(scale * (x + displaced * displacement(x)), deep=True))
    for make, places, target in (
        (point_arrays, x, grid.GetPointData()),
        (cell_arrays, centres, grid.GetCellData()),
    ):
        for name, values in (make(places) if make else {}).items():
            array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
            array.SetName(name)
            for i, component in enumerate((names or {}).get(name, [])):
                array.SetComponentName(i, component)
            target.AddArray(array)
    return source_of(grid)


def split(stem, suffixes, values):
    return {stem + suffix: column for suffix, column in zip(suffixes, values.T, strict=True)}


def plain(x):
    return {"U": displacement(x), "S": stress(x)}


def abaqus(x):
    return {"U": displacement(x), "S": stress(x)[:, [0, 1, 2, 3, 5, 4]]}


def halves():
    whole = mesh(plain)
    blocks = [
        simple.ExtractCellsByRegion(
            Input=whole, ExtractionSide=side, Extractintersected=side == "inside"
        )
        for side in ("inside", "outside")
    ]
    for block in blocks:
        block.IntersectWith.Origin = [1.1, 0, 0]
    return simple.GroupDatasets(Input=[*blocks, simple.Plane()])


CONVENTIONS = {
    "CalculiX": lambda: mesh(plain, cell_type="Quadratic Tet"),
    "older CalculiX": lambda: mesh(
        lambda x: {"U": displacement(x), "S": np.c_[stress(x), x, x[:, 0]], "E": np.c_[x, x]},
        cell_type="Quadratic Hex",
    ),
    "Elmer": lambda: mesh(
        lambda x: {"displacement": displacement(x), **split("stress_", PACKED, stress(x))},
        displaced=True,
        cell_type="Wedge",
    ),
    "Code_Aster": lambda: mesh(
        lambda x: {"reslin__DEPL": displacement(x), "reslin__SIGM_NOEU": abaqus(x)["S"]},
        names={"reslin__SIGM_NOEU": ["SIXX", "SIYY", "SIZZ", "SIXY", "SIXZ", "SIYZ"]},
        cell_type="Pyramid",
    ),
    "Abaqus, split": lambda: mesh(
        lambda x: split("U", "123", displacement(x))
        | split("S", ["11", "22", "33", "12", "23", "13"], stress(x))
    ),
    "full tensor": lambda: mesh(
        lambda x: {"u": displacement(x), "sigma": stress(x)[:, [0, 3, 5, 3, 1, 4, 5, 4, 2]]},
        cell_type="Tet",
    ),
    "blocks": halves,
}


def compared(reference, flat=False, **properties):
    return simple.CompareWithFEA(Input=particles(flat), Reference=reference, **properties)


def assert_exact(comparison, time=1):
    rows = summary(comparison, time)
    assert list(rows) == ["Displacement", "Stress", "VonMisesStress"]
    for row in rows.values():
        assert row["RelativeLargestError"] < 1e-5
        assert row["Coverage"] == 1


@pytest.mark.parametrize("producer", CONVENTIONS)
def test_conventions(producer):
    reference = CONVENTIONS[producer]()
    assert_exact(compared(reference))
    curve = arrays(simple.DeflectionCurve(Input=reference))
    assert curve["Position"][[0, -1]].ravel() == pytest.approx(
        [0, 0.5, 0.25, 2, 0.5, 0.25], abs=1e-4
    )
    assert curve["Displacement"] == pytest.approx(displacement(curve["Position"]), abs=1e-5)


def test_four_components():
    assert_exact(compared(mesh(lambda x: {"U": displacement(x), "S": stress(x)[:, :4]}), flat=True))


@pytest.mark.parametrize(
    "on_cells",
    [
        lambda x: split("stress_", PACKED, stress(x)),
        # As the IOSS reader gives it when the file lists shear first.
        lambda x: split("stress_", PACKED[:3], stress(x)[:, :3]) | {"stress": stress(x)[:, 3:]},
    ],
)
def test_moose_with_stress_on_cells(on_cells):
    grid = mesh(lambda x: split("disp_", "xyz", displacement(x)), on_cells, displaced=True)
    errors = summary(compared(grid))
    assert errors["Displacement"]["RelativeLargestError"] < 1e-5
    # A cell's one value is off by up to half the change across it.
    assert 0.01 < errors["Stress"]["RelativeLargestError"] < 0.25 / 4.75


def test_errors_are_measured_and_located():
    def bumped(x):
        return {"U": 1.25 * displacement(x), "S": stress(x)}

    comparison = compared(mesh(bumped))
    fields, row = arrays(comparison), summary(comparison)["Displacement"]
    assert fields["DisplacementError"] == pytest.approx(-0.25 * fields["Displacement"], abs=1e-6)
    assert fields["ReferenceStress"] == pytest.approx(fields["Stress"], rel=1e-5)
    sizes = np.linalg.norm(fields["Displacement"], axis=1)
    assert (row["RelativeL2Error"], row["LargestError"]) == pytest.approx(
        (0.2, sizes.max() / 4), rel=1e-5
    )
    assert row["Position"] == pytest.approx(
        (fields["Points"] - fields["Displacement"])[sizes.argmax()]
    )


AMBIGUOUS = {
    "Several arrays could be the displacement: U, displacement": (
        lambda: mesh(lambda x: plain(x) | {"displacement": x}),
        {"DisplacementArray": "U"},
    ),
    "Several arrays could be the stress": (
        lambda: mesh(lambda x: plain(x) | {"stress": 2 * stress(x)}),
        {"StressArray": "S"},
    ),
    "Set StressOrder": (lambda: mesh(abaqus), {"StressOrder": "XX YY ZZ XY XZ YZ"}),
    "Set LengthScale to about 0.001": (
        lambda: mesh(lambda x: {"U": 1000 * displacement(x), "S": stress(x) / 1e6}, scale=1000),
        {"LengthScale": 1e-3, "StressScale": 1e6},
    ),
}


@pytest.mark.parametrize("message", AMBIGUOUS)
def test_what_is_ambiguous_is_asked(message, messages):
    reference, answer = AMBIGUOUS[message]
    comparison = compared(reference())
    assert summary(comparison) == {}
    assert arrays(comparison) == {}
    assert message in messages()
    assign(comparison, **answer)
    assert_exact(comparison)


def moved(source, x):
    transform = simple.Transform(Input=source)
    transform.Transform.Translate = [x, 0, 0]
    return transform


@pytest.mark.parametrize(
    ("reference", "message", "has_result"),
    [
        (lambda: moved(mesh(plain), 9), "shapes do not overlap", False),
        (lambda: moved(mesh(plain), 1), r"covers only [45]\d", True),
        (
            lambda: mesh(lambda x: {"f_17": displacement(x), "S": stress(x)}),
            "f_17 is taken as the displacement",
            True,
        ),
        (lambda: mesh(lambda x: {"U": displacement(x)}), "only displacement is compared", True),
        (lambda: mesh(lambda x: {"U": displacement(x), "S": stress(x) / 1e6}), "StressScale", True),
        (lambda: mesh(lambda x: {"U": displacement(x), "S": -stress(x)}), "opposite sign", True),
        (lambda: mesh(lambda x: {"U": displacement(x) * np.nan}), "not finite", False),
        (simple.Box, "no displacement array", False),
    ],
)
def test_no_number_is_silently_wrong(reference, message, has_result, messages):
    assert bool(summary(compared(reference()))) == has_result
    assert re.search(message, messages())


def test_time_steps(messages):
    beam = [cantilever(1000, YoungsModulus=210e9)]
    comparison = simple.CompareWithFEA(
        Input=settled("DEMSolver", beam, 0.0125, steps=4),
        Reference=settled("FEASolver", beam, None, steps=2),
    )

    def error_at(time):
        row = summary(comparison, time)["Displacement"]
        return row["ReferenceTime"], pytest.approx(row["RelativeL2Error"], abs=0.02)

    assert error_at(0) == (0, 0)
    assert error_at(0.5) == (0.5, 0)
    error_at(0.75)
    assert "no step at time 0.75" in messages()
    comparison.ReferenceStep = "Last"
    assert error_at(0.5) == (1, 0.5)
    comparison.ReferenceStep, comparison.ReferenceTime = "Given Time", 0.5
    assert error_at(1) == (0.5, 1)


@pytest.mark.parametrize("is_displaced", [False, True])
def test_one_reader_is_the_body_the_reference_and_the_geometry(is_displaced, tmp_path):
    def bent(geometry):
        load = loaded_from(held_up_to(body(geometry), 0), 8, Force=[0, -1000, 0])
        return simple.FEASolver(Input=[load], Gravity=NO_GRAVITY, LoadSteps=2, LargeDeflection=0)

    first = bent(simple.UnstructuredCellTypes(CellType="Hex", BlocksDimensions=[8, 2, 2]))
    saved = simple.PassArrays(Input=first, PointDataArrays=["Displacement", "Stress"])
    if not is_displaced:
        saved = simple.WarpByVector(Input=saved, Vectors="Displacement", ScaleFactor=-1)
    simple.SaveData(str(tmp_path / "run.pvd"), saved, WriteTimeSteps=1)
    reader = simple.OpenDataFile(str(tmp_path / "run.pvd"))
    solver = bent(simple.Transform(Input=reader))
    comparison = simple.CompareWithFEA(Input=solver, Reference=reader)
    shown = simple.ResultsOnGeometry(Input=solver, Geometry=reader)
    for time in (1, 0.5, 1):
        row = summary(comparison, time)["Displacement"]
        assert (row["ReferenceTime"], row["RelativeL2Error"]) == pytest.approx((time, 0), abs=1e-5)
        lowest = arrays(first, time)["Points"][:, 1].min()
        assert arrays(shown, time)["Points"][:, 1].min() == pytest.approx(lowest, rel=0.01)
        solver.Input[0].Force = [0, -1000 - 1e-4 * time, 0]


def test_a_run_is_compared_with_its_own_last_step():
    solver = settled("FEASolver", [cantilever(1, YoungsModulus=1e9)], None, steps=4)
    comparison = simple.CompareWithFEA(Input=solver, Reference=solver, ReferenceStep="Last")
    assert summary(comparison, 0.25)["Displacement"]["RelativeL2Error"] == pytest.approx(
        0.75, rel=1e-3
    )


ROWS = [(0, 0), (0.5, -5.029e-5), (1, -1.8032e-4), (1.5, -3.6326e-4), (2, -5.7260e-4)]


def against_table(text, tmp_path, **properties):
    (tmp_path / "curve.csv").write_bytes(text.encode())
    solver = settled("FEASolver", [cantilever(1000, YoungsModulus=210e9)], None)
    table = simple.OpenDataFile(str(tmp_path / "curve.csv"))
    return summary(simple.CompareWithFEA(Input=solver, Reference=table, **properties))


@pytest.mark.parametrize(
    ("head", "row", "tail"),
    [
        ("a,b\n", "{0},{1}\n", ""),
        ("\ufeffDeflection (m),Distance (m)\r\n", "{1},{0}\r\n", ",\r\n\r\n"),
        ("x;w\n", "{0};{1}\n", "1.2;\n"),
        ("", "{0},{1}\n", ""),
        ('"Node", x, UY\n', "7, {0}, {1}\n", ""),
    ],
)
def test_a_curve_from_csv(head, row, tail, tmp_path):
    errors = against_table(head + "".join(row.format(*values) for values in ROWS) + tail, tmp_path)
    assert errors["Deflection"]["RelativeLargestError"] < 0.001
    assert errors["Deflection"]["Coverage"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\n0,0,0\n2,1,1\n", "DistanceColumn"),
        ('x,w\n0,0\n2,"0,5"\n', 'Row 2 of column "w" is "0,5"'),
        ("x,w\n0,0\n2000,-0.57\n", "LengthScale"),
    ],
)
def test_a_bad_csv_names_its_cause(text, message, tmp_path, messages):
    assert against_table(text, tmp_path) == {}
    assert message in messages()


@pytest.mark.parametrize("large_deflection", [False, True])
def test_a_bracket_agrees_with_calculix(large_deflection, tmp_path):
    mesh_file = calculix.mesh_bracket(tmp_path, 0.06)
    reference = simple.OpenDataFile(str(calculix.solve(mesh_file, large_deflection)[0]))
    model = {
        "Input": [calculix.set_up(simple.OpenDataFile(str(mesh_file)))],
        "Gravity": calculix.GRAVITY,
        "LoadSteps": 1,
    }

    def errors(solver):
        rows = summary(simple.CompareWithFEA(Input=solver, Reference=reference))
        assert rows["Stress"]["Coverage"] == 1
        return np.array([rows[name]["RelativeL2Error"] for name in ("Displacement", "Stress")])

    # CalculiX prints six digits, and averages stress at the nodes as we do.
    assert all(errors(simple.FEASolver(LargeDeflection=large_deflection, **model)) < [1e-5, 0.01])
    if large_deflection:
        # Stress has no limit at the clamp and the inner corner, so other methods can only near it.
        assert errors(simple.FEASolver(ElementSize=0.06, **model))[0] < 0.004
        coarse, fine = (
            errors(simple.DEMSolver(Analysis="Equilibrium", Spacing=spacing, **model))
            for spacing in (0.05, 0.02)
        )
        assert fine[0] < 0.02
        assert all(fine < coarse)
