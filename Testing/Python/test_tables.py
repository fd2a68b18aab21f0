"""Particles from tables and files, as people and other programs write them."""

import numpy as np
import paraview
import pytest
from paraview import simple
from scenes import arrays, assert_same, body, box, dem, held_up_to, mpm, points

PLACES = np.array([[0.1, 0.2, 0.3], [0.5, 0.2, 0.1], [0.3, 0.6, 0.2], [0.8, 0.7, 0.9]])
RADII = np.array([0.01, 0.02, 0.03, 0.04])
DENSITIES = np.array([2500, 2500, 7800, 7800])
MASSES = 4 / 3 * np.pi * RADII**3 * DENSITIES
VELOCITIES, SPINS = PLACES[::-1] - 0.4, 10 * PLACES
READERS = pytest.mark.parametrize("reader", ["CSVReader", "ParticleTableReader"])


def text_of(*columns, delimiter=","):
    rows = np.column_stack(columns)
    return "".join(delimiter.join(f"{value:.15g}" for value in row) + "\n" for row in rows)


ROWS = text_of(PLACES, RADII, DENSITIES)
CLEAN = "x,y,z,Radius,Density\n" + ROWS


@pytest.fixture
def grains(tmp_path):
    def read(text, reader="CSVReader", material="Rigid"):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return body(getattr(simple, reader)(FileName=str(file)), material)

    return read


def start_of(seed):
    return arrays(dem([seed], 1))


def assert_the_grains(state):
    assert state["Points"] == pytest.approx(PLACES)
    assert state["Radius"] == pytest.approx(RADII)
    assert state["Mass"] == pytest.approx(MASSES)


NAMED = {
    "lower case": "x,y,z,radius,density\n" + ROWS,
    "capitals": "X, Y, Z, RADIUS, DENSITY\n" + ROWS,
    "brackets": "x (m),y (m),z (m),Radius (m),Density [kg/m³]\n" + ROWS,
    "underscores": "x_m,y_m,z_m,radius_m,density_kg_m3\n" + ROWS,
    "from ParaView": '"Points:0","Points:1","Points:2","Radius","Density"\n' + ROWS,
    "short": "\ufeffpos_x,pos_y,pos_z,r,rho\n" + ROWS,
    "an elevation": "x,y,elevation,Radius,Density\n" + ROWS,
    "other units": "x (m),y (m),z (mm),Diameter (mm),Density (g/cm3)\n"
    + text_of(PLACES * [1, 1, 1000], 2000 * RADII, DENSITIES / 1000),
    "masses": "x,y,z,diameter,mass\n" + text_of(PLACES, 2 * RADII, MASSES),
    "masses and densities": "x,y,z,mass,density\n" + text_of(PLACES, MASSES, DENSITIES),
    "volumes": "x,y,z,volume,density\n" + text_of(PLACES, MASSES / DENSITIES, DENSITIES),
}
SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces under a comment": "# Run 3 of 12\n# " + CLEAN.replace(",", "   "),
    "a title and units": "Grains\n\nx,y,z,Radius,Density\nm,m,m,m,kg/m3\n" + ROWS,
    "empty rows": CLEAN.replace("\n", "\r\n,,,,\r\n"),
    "numbered labels": "Grain #," + CLEAN.strip().replace("\n", "\nNo #1,"),
    "a last comma": CLEAN.replace("\n", ",\n"),
}


@READERS
@pytest.mark.parametrize("case", NAMED | SAVED)
def test_a_table_gives_the_grains_that_it_states(case, reader, grains):
    if (case, reader) == ("a last comma", "CSVReader") and paraview.__version__.startswith("6.0."):
        pytest.skip("With or without the plugin, ParaView 6.0 aborts on a column without a name.")
    assert_the_grains(start_of(grains((NAMED | SAVED)[case], reader)))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_a_table_in_another_encoding_than_utf_8_is_refused_as_such(encoding, grains, messages):
    rows = text_of(PLACES, 1e6 * RADII, DENSITIES).replace("\n", ",grès\n")
    text = "x (m),y (m),z (m),Radius (µm),Density (kg/m³),Rock\n" + rows
    grains(text.encode(encoding), "ParticleTableReader").Input.UpdatePipeline()
    assert "not in UTF-8. Save it again" in messages()
    seed = grains(text, "ParticleTableReader")
    assert_the_grains(start_of(seed))
    assert arrays(seed)["Rock"] == ["grès"] * 4


LONG = {
    "spaces between names": CLEAN.replace(",", " " * 300_000, 1).replace(",", " "),
    "marks before names": "#" * 300_000 + " " + CLEAN,
    "empty columns": CLEAN.replace(",", "," * 100_000),
    "cell": CLEAN.replace("\n", f",{'a' * 1_000_000}\n"),
}


@pytest.mark.parametrize("case", LONG)
def test_lines_may_be_of_any_length(case, grains):
    assert_the_grains(start_of(grains(LONG[case], "ParticleTableReader")))


def test_a_curve_may_have_a_name_of_any_length(grains):
    def stretched(name):
        law = grains(f"Strain,{name}\n0,0\n0.001,2000\n", "ParticleTableReader").Input
        held = held_up_to(box((0, 0), (1, 1)), 0)
        return arrays(dem([held, law], 0.01, Spacing=0.25, BondLaw="Table"), 0.01)

    assert_same(stretched("*" * 300_000), stretched("Stress"))


def test_a_quote_within_a_cell_is_a_letter(grains):
    seed = grains('Note,x,y,z\n2" pipe,0,0,1\n3" pipe,1,1,0\n', "ParticleTableReader")
    assert arrays(seed)["Note"] == ['2" pipe', '3" pipe']


@pytest.mark.parametrize("material", ["Rigid", "Sand"])
def test_both_solvers_take_the_mass_of_the_spheres(material, grains):
    seed = grains(NAMED["masses"], material=material)
    assert_the_grains(start_of(seed))
    assert arrays(mpm([seed], 1, CellSize=3))["Mass"] == pytest.approx(MASSES)


@pytest.mark.parametrize(
    "names",
    [
        "vx,vy,vz,omegax,omegay,omegaz",
        "Velocity:0,Velocity:1,Velocity:2,AngularVelocity:0,AngularVelocity:1,AngularVelocity:2",
        "v_x,v_y,v_z,w_x,w_y,w_z",
        "v[1],v[2],v[3],Omega X (rad/s),Omega Y (rad/s),Omega Z (rad/s)",
    ],
)
def test_vectors_come_as_components(names, grains):
    state = start_of(grains(f"x,y,z,r,{names}\n" + text_of(PLACES, RADII, VELOCITIES, SPINS)))
    assert state["Velocity"] == pytest.approx(VELOCITIES)
    assert state["AngularVelocity"] == pytest.approx(SPINS)


@pytest.mark.parametrize(
    "given",
    [
        {"radius": RADII, "density": DENSITIES, "v": VELOCITIES, "omega": SPINS},
        {"radii": RADII, "mass": MASSES, "linVelVec": VELOCITIES, "angVelVec": SPINS},
        {"diameter": 2 * RADII, "mass": MASSES, "velocity": VELOCITIES, "omega": SPINS},
    ],
    ids=["LIGGGHTS", "Yade", "Lethe"],
)
def test_the_point_arrays_of_other_programs(given):
    seed = body(points(PLACES, **given), "Rigid")
    state = start_of(seed)
    assert_the_grains(state)
    assert state["Velocity"] == pytest.approx(VELOCITIES)
    assert state["AngularVelocity"] == pytest.approx(SPINS)
    seed.UpdatePropertyInformation()
    assert all(f" from {name}" in str(seed.ArraysTaken) for name in given)


def test_a_mesh_takes_its_parameters_in_any_case():
    dense = simple.Calculator(Input=box((0, 0), (1, 1)), ResultArrayName="density (kg/m3)")
    dense.Function = "100 + 200 * coordsX"
    assert arrays(mpm([dense], 1, CellSize=0.1))["Mass"].sum() == pytest.approx(200)


@READERS
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.02", ""), "Radius is empty in row 2"),
        (CLEAN.replace("0.5,0.2", "0.5,"), "Row 2 lacks a coordinate"),
        (CLEAN.replace("0.5,0.2,0.1", ",,"), "Row 2 lacks a coordinate"),
        (CLEAN.replace("0.03,7800", "0.03"), "Density is empty in row 3"),
        ("x,y,z,vx\n0,0,0,1\n1,1,1,\n", "vx is empty in row 2"),
        (CLEAN.replace("0.02", "0"), "Radius is 0 in row 2"),
        (CLEAN.replace("7800", "n/a"), "Density holds text: row 3"),
        (CLEAN.replace("2500", '"2,500"'), "Density holds text: row 1"),
        (CLEAN.replace("7800", "7,800", 1), "Row 3 has more cells"),
        (CLEAN.replace(",", ";").replace("7800", "7,800"), "may group thousands"),
        ("id,x,y,z\n1,0,0,1\n2,1,1,0\nSumme,1,1,1\n", 'last row starts with "Summe"'),
        ("name,x,y,z\na,0,0,1\nb,1,1,0\nTotal:,1,1,1\n", 'last row starts with "Total:"'),
        (ROWS, "5 columns have no names"),
        ("a,b,c,d,e\n" + ROWS, "which of the columns"),
        ("x,y,depth,Radius,Density\n" + ROWS, '"depth" may be their third coordinate'),
        ("x,y,k,Radius,Density\n" + ROWS, '"k" may be their third coordinate'),
        ("x,y,z,radius,RADIUS\n" + ROWS, "could both give the Radius"),
        ("x,y,z,Radius (mm),Density\n" + ROWS, "the coordinates state no unit"),
        ("x_mm,y_mm,z_mm,r_mm,Density (kg/m3)\n" + ROWS, "no one system of units"),
        ("x,y,z,Radius (furlongs),Density\n" + ROWS, "furlongs is not known"),
    ],
)
def test_a_table_that_is_unclear_is_refused(text, message, reader, grains, messages):
    assert start_of(grains(text, reader)) == {}
    assert message in messages()


def test_a_table_that_has_passed_a_filter_cannot_hide_an_empty_size(grains, messages):
    table = grains(CLEAN.replace("0.02", "")).Input
    assert start_of(body(simple.ProgrammableFilter(Input=table, CopyArrays=1), "Rigid")) == {}
    assert "ParaView makes 0 of an empty cell" in messages()


@READERS
def test_a_flat_table_with_labels_and_text(reader, grains):
    notes = ["NA", "007", "C:\\new, Нож", "lot #3", '"A" of 2" pipe', ""]
    cells = [note.replace('"', '""') for note in notes]
    rows = "".join(f'{i},{i % 2},{i + 1},0.1,"{cell}",\n' for i, cell in enumerate(cells))
    seed = grains("x,y,id,radius,Note,Unused\n" + rows, reader)
    assert arrays(seed)["Note"] == notes
    assert start_of(seed)["Mass"] == pytest.approx(seed.Material.Density * np.pi * 0.01)


def snapshot(step, bounds, names, rows):
    head = f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{len(RADII)}\nITEM: BOX BOUNDS {bounds}"
    return f"{head}\nITEM: ATOMS {names} \n{rows}"


def test_a_lammps_dump(tmp_path, messages):
    ids, order = np.arange(1, 5), [2, 0, 3, 1]
    cell = np.array([[2, 0.5, 0], [0, 2, 0], [0, 0, 4]])
    scaled = np.linalg.solve(cell, (PLACES + 1).T).T

    def rows(places):
        columns = (ids, places, 2 * RADII, MASSES, VELOCITIES)
        return text_of(*(column[order] for column in columns), delimiter=" ")

    rest = "diameter mass vx vy vz"
    text = snapshot(0, "ff ff ff\n-1 1\n-1 1\n-1 3", f"id x y z {rest}", rows(PLACES))
    tilted = "xy xz yz pp pp pp\n-1 1.5 0.5\n-1 1 0\n-1 3 0"
    text += snapshot(500, tilted, f"id xs ys zs {rest}", rows(scaled))
    text += snapshot(900, tilted, f"id xs ys zs {rest}", rows(scaled).split("\n")[0])
    (tmp_path / "run.dump").write_text(text)
    dump = simple.OpenDataFile(str(tmp_path / "run.dump"))
    assert list(dump.TimestepValues) == [0, 500, 900]
    state = start_of(body(dump, "Rigid"))
    assert_the_grains(state)
    assert state["Velocity"] == pytest.approx(VELOCITIES)
    assert arrays(body(dump), 500)["Points"] == pytest.approx(PLACES)
    assert arrays(dump, 900) == {}
    assert "lists 1 of 4 atoms" in messages()


def test_a_dump_whose_box_overflows_is_refused(grains, messages):
    text = snapshot(
        0, "ff ff ff\n-1e308 1e308\n0 1\n0 1", "xs ys zs", text_of(PLACES, delimiter=" ")
    )
    assert arrays(grains(text, "ParticleTableReader").Input) == {}
    assert "Check its BOX BOUNDS" in messages()


def test_a_csv_file_still_opens_with_paraviews_reader(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    assert simple.OpenDataFile(str(tmp_path / "a.csv")).GetXMLName() == "CSVReader"
