"""What any release has stored opens, and a later release can add to it."""

import shutil

import checkpoint_files
import numpy as np
import pytest
from every_scene import LAST, SCENES, frame_of
from scenes import ROOT, assert_same, body, box, dem, energy_error, mpm, polyline, wall

ARCHIVES = {format: ROOT / f"Data/checkpoints_{format}_every_scene.tar.xz" for format in (2, 3)}
ON_TWO_RANKS = ["dem_brittle", "dem_lattice_copies", "dem_rigid_spheres", "dem_rigid_clumps"]
ON_TWO_RANKS += ["dem_liquid", "mpm_materials", "mpm_brittle"]
# The input of a started run is another run's frame, whose last bits depend on the CPU.
STORED = [("one_rank", name) for name in SCENES if not name.endswith("started")]
STORED += [("two_ranks", name) for name in ON_TWO_RANKS]
STORED = [(f, *run) for f in ARCHIVES for run in STORED if f > 2 or "quasi" not in run[1]]


def saving(name, folder):
    solver = SCENES[name]()
    solver.CheckpointFolder = str(folder)
    return solver


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    for format, archive in ARCHIVES.items():
        shutil.unpack_archive(archive, folder / str(format))
    return folder


def steps_in(frame):
    return frame["1/Steps"][-1]


@pytest.mark.parametrize(("format", "ranks", "name"), STORED)
def test_a_stored_run_shows_what_it_showed_and_goes_on(unpacked, format, ranks, name, tmp_path):
    """shown.npz has frame 2 in single precision, as the release that stored it gave it."""
    stored = unpacked / str(format)
    with np.load(stored / ranks / "shown.npz") as all_scenes:
        shown = {key.split()[1]: all_scenes[key] for key in all_scenes if key.split()[0] == name}
    begun = checkpoint_files.copy_of_start(stored / ranks / name, tmp_path / name)
    solver = saving(name, stored / ranks / name)
    found = frame_of(solver, 2)
    assert len(shown) > 8
    for array, values in shown.items():
        # Totals often cancel to nothing, so they are measured against the largest of their kind.
        kind = next((k for k in ("Energy", "Momentum", "Force", "Reaction") if k in array), array)
        scale = max(np.abs(other).max() for key, other in shown.items() if kind in key)
        # Contacts with walls, which those releases did not show, come last.
        now = found[array][: len(values)] if array.startswith("4/") else found[array]
        np.testing.assert_allclose(now, values, rtol=0, atol=1e-5 * scale, err_msg=array)
    if "4/NormalForce" in shown:
        assert (found["4/WallId"] < 0).sum() == len(shown["4/NormalForce"])
    later = frame_of(solver, 3)
    np.testing.assert_array_equal(later["1/Steps"][:3], shown["1/Steps"])
    assert steps_in(later) > steps_in(found)
    if format == 2 and name.startswith("dem_brittle"):
        # Its cracks had another law, so a new run is no measure of how it goes on.
        assert later["0/Damage"].mean() >= found["0/Damage"].mean()
        assert later["1/BrokenBonds"][-1] >= found["1/BrokenBonds"][-1] > 0
        assert energy_error({key[2:]: later[key] for key in later if key[0] == "1"}) < 0.02
        return
    unbroken = frame_of(saving(name, begun), 3)
    moved, expected = (np.abs(frame["0/Displacement"]).mean() for frame in (later, unbroken))
    # Their sand had another law, and flowed less.
    has_sand = name in ("mpm_materials", "mpm_materials_solid", "mpm_pendulum_and_paddle")
    assert moved == pytest.approx(expected, rel=0.15 if has_sand else 0.05)


def test_a_script_that_left_the_modulus_of_sand_at_its_default_still_opens_its_folder(tmp_path):
    shutil.unpack_archive(ARCHIVES[2], tmp_path)
    folder = tmp_path / "one_rank/dem_on_lift"
    typed = saving("dem_on_lift", shutil.copytree(folder, tmp_path / "typed"))
    left = saving("dem_on_lift", folder)
    left.Input[0].Material.YoungsModulus = 0
    assert_same(frame_of(left, 2), frame_of(typed, 2))


@pytest.mark.parametrize("name", SCENES)
def test_every_scene_goes_on_bit_for_bit_from_its_folder(name, tmp_path):
    frame_of(saving(name, tmp_path), 2)
    assert_same(frame_of(SCENES[name](), LAST), frame_of(saving(name, tmp_path), LAST))


@pytest.mark.parametrize("name", ["dem_liquid", "dem_brittle", "mpm_materials"])
def test_a_run_goes_on_without_its_layout_and_past_columns_that_it_does_not_know(name, tmp_path):
    expected = frame_of(saving(name, tmp_path), 2)

    def edit(heading, state):
        for column in [column for column, (scope, _) in state.items() if scope == "layout"]:
            del state[column]
        state["Spheres/Charge"] = ["rows", np.ones((5, 1))]
        heading["History/Charge"] = ["shared", np.ones((1, 1))]

    checkpoint_files.edit_all(tmp_path, edit)
    found = frame_of(saving(name, tmp_path), 2)
    for array in ("0/Displacement", "0/Velocity", "0/Stress", "1/KineticEnergy"):
        scale = np.abs(expected[array]).max()
        np.testing.assert_allclose(found[array], expected[array], rtol=0, atol=1e-6 * scale)


def test_a_column_that_the_folder_lacks_takes_its_default(tmp_path):
    before = frame_of(saving("mpm_materials", tmp_path), 2)

    def edit(heading, state):
        state.pop("Metal/PlasticStrain", None)
        heading.pop("History/PotentialEnergy", None)

    checkpoint_files.edit_all(tmp_path, edit)
    found = frame_of(saving("mpm_materials", tmp_path), 2)
    is_metal = before["0/BodyId"] == 3
    assert before["0/PlasticStrain"][is_metal].max() > 0
    assert not found["0/PlasticStrain"][is_metal].any()
    assert found["1/PotentialEnergy"][1] == 0 != before["1/PotentialEnergy"][1]
    np.testing.assert_array_equal(found["0/Velocity"], before["0/Velocity"])


def dropped_block(folder, **changes):
    block = body(box((0, 0.01), (0.25, 0.125)))
    floor = wall(polyline((-1, 0), (1, 0)))
    solver = dem([block, floor], 0.1, 2, Spacing=1 / 32, CheckpointFolder=str(folder))
    for name, value in changes.items():
        owner = {"BondDamping": solver, "Friction": block.Material, "Restitution": floor}[name]
        setattr(owner, name, value)
    return solver


@pytest.mark.parametrize(
    "stored_as", ["BondDamping", "Body 0 Material Friction", "Wall 0 Restitution"]
)
def test_a_property_that_the_folder_does_not_name_has_its_default(stored_as, tmp_path, messages):
    """As if a later release had added it."""
    expected = frame_of(dropped_block(tmp_path), 2)
    checkpoint_files.edit_all(
        tmp_path,
        lambda heading, _: checkpoint_files.edit_identity(heading, lambda all: all.pop(stored_as)),
    )
    assert_same(expected, frame_of(dropped_block(tmp_path), 2))
    dropped_block(tmp_path, **{stored_as.split()[-1]: 0.25}).UpdatePipeline(0)
    assert f"differ in {stored_as}, which was" in messages()


@pytest.mark.parametrize(
    ("solve", "size"),
    [(dem, "Spacing"), (mpm, "CellSize"), (None, "ElementSize")],
    ids=["DEM", "MPM", "FEA"],
)
def test_a_folder_keeps_its_particles_when_the_automatic_size_changes(solve, size, tmp_path):
    """The folder is that of a release whose automatic size was 1/16."""

    def run(value, folder=""):
        solver = solve([box((0, 0), (0.5, 0.25))], 0.01, 4) if solve else SCENES["fea"]()
        setattr(solver, size, value)
        solver.CheckpointFolder = str(folder)
        return solver

    frame_of(run(1 / 16, tmp_path), 2)
    checkpoint_files.edit_all(
        tmp_path,
        lambda heading, _: checkpoint_files.edit_identity(
            heading, lambda all: all.update({size: 0})
        ),
    )
    found = frame_of(run(0, tmp_path), 4)
    assert_same(frame_of(run(1 / 16), 4), found)
    assert len(frame_of(run(0), 0)["0/Points"]) > 2 * len(found["0/Points"])


def test_a_damaged_seeded_model_is_seeded_and_stored_again(tmp_path, messages):
    expected = frame_of(saving("dem_liquid", tmp_path), 2)
    file = tmp_path / "model.seeded"
    whole = file.read_bytes()
    file.write_bytes(whole[:-100])
    assert_same(expected, frame_of(saving("dem_liquid", tmp_path), 2))
    assert "model.seeded is damaged or gone, so the model is seeded again" in messages()
    assert file.read_bytes() == whole


def seed_otherwise(heading, _):
    heading["Run/Seeding"][1][3] *= 1.01


def test_checkpoints_of_other_particles_than_the_seeded_ones_are_refused(tmp_path, messages):
    frame_of(saving("dem_brittle", tmp_path), 1)
    (tmp_path / "model.seeded").unlink()
    checkpoint_files.edit_all(tmp_path, seed_otherwise)
    saving("dem_brittle", tmp_path).UpdatePipeline(0)
    assert "its checkpoints are of other particles" in messages()
    assert not (tmp_path / "model.seeded").exists()


@pytest.mark.parametrize("name", ["dem_liquid", "dem_lattice_copies", "mpm_materials", "fea"])
@pytest.mark.parametrize("file", ["frame-0000001.checkpoint", "model.seeded"])
def test_no_column_with_a_row_too_few_is_used(name, file, tmp_path, messages):
    solver = saving(name, tmp_path / "whole")
    frame_of(solver, 1)
    heading, state = checkpoint_files.read(tmp_path / "whole" / file)
    unnoticed = []
    for column, (scope, rows) in state.items():
        if len(rows) > 0:
            folder = shutil.copytree(tmp_path / "whole", tmp_path / "cut", dirs_exist_ok=True)
            checkpoint_files.write(folder / file, [heading, state | {column: [scope, rows[:-1]]}])
            again = type(solver)()
            again.SMProxy.Copy(solver.SMProxy)
            again.CheckpointFolder = str(folder)
            again.UpdateVTKObjects()
            again.UpdatePipeline(solver.TimestepValues[1])
            if "CheckpointFolder" not in messages():
                unnoticed.append(column)
    # A shorter number is still a state of the generator, and not every site has a way inward.
    assert set(unnoticed) <= {"Inserter0/Random", "WaysInward/Way"}


def test_a_model_that_other_ranks_seeded_otherwise_names_their_number(tmp_path, messages):
    shutil.unpack_archive(ARCHIVES[3], tmp_path)
    folder = tmp_path / "two_ranks/dem_brittle"
    checkpoint_files.edit_all(folder, seed_otherwise)
    saving("dem_brittle", folder).UpdatePipeline(0)
    assert "seeded it otherwise, on 2 MPI rank(s). Run on as many" in messages()
