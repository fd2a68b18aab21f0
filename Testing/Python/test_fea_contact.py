"""Contact in FEA Solver. Lengths are in mm, and stresses in MPa."""

import re

import decks
import numpy as np
import pytest
from paraview import simple
from plastic_cases import STEEL, arc, fea, hertz, on_plane, roller, section
from scenes import (
    arrays,
    assert_same,
    body,
    box,
    floor,
    held_up_to,
    history,
    loaded_from,
    polygon,
    polyline,
    rectangle,
    starts,
    wall,
)


def ground(dimension, **properties):
    return wall(polyline((-50, 0), (50, 0)) if dimension == 2 else floor(50, cells=3), **properties)


def block(dimension, low=0, high=2, half=4, **parameters):
    corners = ([-half, low, -half][:dimension], [half, high, half][:dimension])
    return body(box(*corners), **STEEL | parameters)


def pushed(source, height, force, **properties):
    return on_plane(simple.ParticleLoad(Input=source, Force=force, **properties), 1, height, -1)


@pytest.mark.parametrize("on_wall", [False, True])
def test_spheres_press_as_hertz_found(on_wall):
    assert hertz(2, on_wall) == pytest.approx((0.148, 2176, 4.39), rel=0.03)


@pytest.mark.parametrize("dimension", [2, 3])
def test_an_even_pressure_passes_between_meshes_that_do_not_match(dimension):
    area = 8 ** (dimension - 1)
    upper = pushed(block(dimension, 2, 5, Friction=0), 5, [0, -10 * area, 0])
    both = simple.GroupDatasets(Input=[upper, block(dimension)])
    for axis in (0, 2)[: dimension - 1]:
        both = roller(both, axis, -4)
    solver = fea(both, ground(dimension, Friction=0), ElementSize=2.2, LoadSteps=2)
    end = arrays(solver, 1)
    assert end["Stress"][:, 1] == pytest.approx(-10, rel=0.03)
    touching = np.isclose(starts(end)[:, 1], 0) | np.isclose(starts(end)[:, 1], 2)
    assert end["ContactPressure"][touching] == pytest.approx(10, rel=0.06)
    assert not end["ContactPressure"][~touching].any()
    assert history(solver, 1)["Wall0Force"][-1] == pytest.approx([0, -10 * area, 0], abs=1e-4)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("base", ["wall", "body"])
def test_a_dragged_block_slides_against_coulombs_friction(dimension, base):
    pressed = pushed(block(dimension, Friction=0.3), 2, [0, -100, 0], Schedule=[0, 1])
    way = {"FixedAxes": [1, 0, dimension - 2], "Displacement": [1, 0, 0]}
    dragged = on_plane(simple.ParticleSupport(Input=pressed, **way), 1, 2, -1)
    other = ground(dimension, Friction=0.3)
    if base == "body":
        other = on_plane(simple.ParticleSupport(Input=block(dimension, -2, 0, 6)), 1, -2)
    rows = history(fea(dragged, other, ElementSize=2, LoadSteps=4), 1)
    assert rows["Support0Reaction"][1:, 0] == pytest.approx(30, rel=0.01)


@pytest.mark.parametrize("gap", [0, 0.5])
def test_friction_holds_a_block_until_the_push_exceeds_it(gap, messages):
    pressed = pushed(block(2, gap, 2), 2, [0, -100, 0], Schedule=[0, 0, 0.1, 1])
    push = pushed(pressed, 2, [45, 0, 0], Schedule=[0.1, 0, 1, 1])
    solver = fea(push, ground(2, Friction=0.28), ElementSize=1)
    assert history(solver, 0.6)["Wall0Force"][-1, :2] == pytest.approx([25, -100], rel=1e-3)
    assert arrays(solver, 0.7) == {}
    found = re.search(
        r"At load factor ([\d.]+) contact and friction do not hold.*free to", messages()
    )
    assert float(found[1]) == pytest.approx(0.1 + 0.9 * 28 / 45, rel=0.01)
    assert arrays(solver, 0.6)


def test_a_body_that_is_pulled_off_its_wall_is_free_to_move(messages):
    assert arrays(fea(pushed(block(2), 2, [0, 100, 0]), ground(2), ElementSize=1), 1) == {}
    assert "Body 0 is free to move" in messages()


def test_a_thin_strip_meets_a_wall_with_one_face_only():
    strip = held_up_to(body(rectangle(40, 0.2, 0, 1), **STEEL), 0)
    solver = fea(loaded_from(strip, 40, Force=[0, -0.2, 0]), ground(2), ElementSize=0.5)
    end = arrays(solver, 1)
    assert end["Points"][:, 1].min() == pytest.approx(0, abs=0.005)
    assert not end["ContactPressure"][starts(end)[:, 1] > 1.19].any()


def indented(**properties):
    plate = section(
        rectangle(12, 6, 0, -6), "Strain", YieldStress=240, HardeningModulus=2e3, **STEEL
    )
    held = on_plane(simple.ParticleSupport(Input=roller(plate, 0)), 1, -6)
    roll = polyline(*arc(10, np.linspace(-95, -50, 46), (0, 10.001)))
    pressing = wall(roll, Friction=0.1, Velocity=[0, -0.1, 0])
    return fea(held, pressing, ElementSize=0.4, **properties)


def test_calculix_agrees_on_the_deck_of_an_indentation(tmp_path):
    solver = indented()
    force = history(solver, 1)["Wall0Force"][-1, 1]
    end = arrays(solver, 1)
    run = decks.Run(solver, tmp_path)
    moved = run.fields("DISP", len(end["Points"]))[-1]
    assert np.abs(moved - end["Displacement"]).max() < 0.03 * 0.1
    peer = float(run.deck.with_suffix(".dat").read_text().split()[-2])
    assert force == pytest.approx(peer, rel=0.02)


def test_the_deck_of_a_sliding_block_has_its_friction(tmp_path):
    block = section(rectangle(4, 1), "Strain", "Elastic", **STEEL)
    top = simple.ParticleSupport(Input=block, Displacement=[0.1, -0.001, 0])
    ground = wall(polyline((-1, 0), (6, 0)), Friction=0.2)
    solver = fea(on_plane(top, 1, 1, -1), ground, ElementSize=0.5, LoadSteps=2)
    solver.UpdatePipeline(1)
    run = decks.Run(solver, tmp_path)
    drag, push, _ = map(float, run.deck.with_suffix(".dat").read_text().split()[-3:])
    assert drag == pytest.approx(-0.2 * push, rel=0.01)


def test_contact_goes_on_from_its_folder_bit_for_bit(tmp_path):
    indented(CheckpointFolder=str(tmp_path), LoadSteps=3).UpdatePipeline(2 / 3)
    resumed = indented(CheckpointFolder=str(tmp_path), LoadSteps=3, NumberOfThreads=2)
    assert_same(arrays(resumed, 1), arrays(indented(LoadSteps=3), 1))


def test_a_bar_rebounds_from_a_wall_after_twice_the_time_of_sound():
    bar = body(polygon([(0, 0.01), (1, 0.01), (1, 20), (0, 20)]), **STEEL | {"PoissonsRatio": 0})
    bar.InitialVelocity = [0, -1e4, 0]
    duration = 2 * 20 / (210e3 / 7.85e-9) ** 0.5
    timing = {"EndTime": 1.5 * duration, "FrameInterval": duration / 10}
    solver = fea(bar, ground(2, Friction=0), Analysis="Dynamic", ElementSize=1, **timing)
    rows = history(solver, 1)
    assert rows["Wall0Force"][4:10, 1] == pytest.approx(-1e4 * (210e3 * 7.85e-9) ** 0.5, rel=0.03)
    assert rows["Momentum"][-1, 1] == pytest.approx(-rows["Momentum"][0, 1], rel=0.04)
    energy = rows["KineticEnergy"] + rows["ElasticEnergy"]
    assert energy.max() <= 1.001 * energy[0]


def test_what_has_no_contact_is_refused(messages):
    fea(block(2, -1), ground(2)).UpdatePipeline(0)
    assert "Wall 0 passes through body 0" in messages()
    fea(block(2), ground(2), Analysis="Modes").UpdatePipeline(1)
    assert "Particle Support in its place" in messages()


def roller_in_a_groove(facet_degrees):
    disc = polygon(arc(10, np.arange(0, 360, facet_degrees), (0, 10 * 2**0.5)))
    roll = section(disc, "Strain", "Elastic", **STEEL)
    fall = [0, -1000 / (STEEL["Density"] * np.pi * 100), 0]
    weight = simple.ParticleLoad(Input=roll, Type="Acceleration", Acceleration=fall)
    groove = wall(polyline((-15, 15), (0, 0), (15, 15)), Friction=0)
    return arrays(fea(weight, groove, LoadSteps=1), 1)["ContactPressure"].max()


def test_the_kinks_between_facets_do_not_show_as_peaks_of_pressure():
    line_contact = (1000 / 2**0.5 * 210e3 / 0.91 / np.pi / 10) ** 0.5
    assert roller_in_a_groove(0.4) == pytest.approx(line_contact, rel=0.05)


def test_contact_on_too_few_facets_is_named(messages):
    roller_in_a_groove(3)
    assert "Give it facets narrower than" in messages()
