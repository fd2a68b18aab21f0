"""Grains whose sizes follow a sieve curve."""

import numpy as np
import pytest
from feed_cases import GRAVEL, flat, sieve_curve, sieve_error
from paraview import simple
from scenes import NO_GRAVITY, arrays, ball, body, box, dem, mpm, points, polyline, poured, wall

SAND = [(0.004, 0), (0.006, 0.3), (0.01, 0.7), (0.016, 1)]


def error_of(state, curve, count=None):
    order = np.argsort(state["ParticleId"])[:count]
    return sieve_error(2 * state["Radius"][order], state["Mass"][order], curve)


def seeded(*inputs):
    return arrays(dem(list(inputs), 1, Gravity=NO_GRAVITY))


def table(tmp_path, text):
    (tmp_path / "sieves.csv").write_text(text)
    return simple.ParticleTableReader(FileName=str(tmp_path / "sieves.csv"))


def test_inserted_mass_follows_the_curve():
    assert sieve_curve() < 0.02


@pytest.mark.parametrize("seed", range(6))
def test_any_curve_holds_for_all_copies_and_roughly_for_the_first_half(seed):
    random = np.random.default_rng(seed)
    dimension = 2 + seed % 2
    sizes = np.geomspace(0.001, 0.01, random.integers(3, 9))
    shares = np.sort(random.uniform(0, 1, len(sizes)))
    if seed < 4:
        shares[[0, -1]] = 0, 1
    curve = list(zip(sizes, shares, strict=True))
    typed = [(size, 100 * share) for size, share in curve[::-1]] if seed % 3 else curve
    grains = body(points([(0, 0, 0)]), "Sand", SizeDistribution=flat(typed))
    state = seeded(poured(grains, 5000, [0] * dimension, [1] * dimension, RandomSeed=seed))
    assert len(state["Mass"]) == 5000
    assert error_of(state, curve) < 0.02
    largest = state["Mass"].max() / state["Mass"].sum()
    assert error_of(state, curve, 2500) < 0.02 + 4 * largest


def test_a_clump_has_the_diameter_of_its_volume():
    bricks = body(box((0, 0), (2, 1)), "Rigid", SizeDistribution=flat(SAND))
    state = seeded(poured(bricks, 200, (0, 0), (0.4, 0.4)))
    masses = state["Mass"][np.argsort(state["ParticleId"])].reshape(200, -1).sum(axis=1)
    assert sieve_error(np.sqrt(4 * masses / 1000 / np.pi), masses, SAND) < 0.02


def test_bare_points_take_the_sizes_in_no_order():
    places = 0.016 * np.indices((12, 12, 12)).reshape(3, -1).T
    state = seeded(body(points(places), "Rigid", SizeDistribution=flat(SAND)))
    assert error_of(state, SAND) < 0.02
    assert abs(np.corrcoef(state["Radius"], state["ParticleId"])[0, 1]) < 0.1


@pytest.mark.parametrize("sides", [(0.2, 0.15), (0.06, 0.06, 0.06)])
def test_sand_fills_a_shape_with_the_curve(sides):
    state = seeded(body(box([0] * len(sides), sides), "Sand", SizeDistribution=flat(SAND)))
    assert error_of(state, SAND) < 0.02
    assert state["Mass"].sum() == pytest.approx(1600 * np.prod(sides), rel=1e-3)
    centres, radii = state["Points"], state["Radius"]
    spans = radii[:, None] + radii - 1e9 * np.eye(len(radii))
    assert ((spans - np.linalg.norm(centres[:, None] - centres, axis=2)) / radii).max() < 0.1
    solid = np.pi * (radii**2 if len(sides) == 2 else 4 / 3 * radii**3).sum() / np.prod(sides)
    assert solid > (0.8 if len(sides) == 2 else 0.58)


def test_graded_sand_stands_in_its_walls():
    sand = body(box((0, 0), (0.2, 0.15)), "Sand", SizeDistribution=flat(SAND))
    solver = dem([sand, wall(polyline((0, 0.2), (0, 0), (0.2, 0), (0.2, 0.2)))], 0.15)
    heights = [
        np.average(state["Points"][:, 1], weights=state["Mass"])
        for state in (arrays(solver, 0), arrays(solver, 0.15))
    ]
    assert heights[1] == pytest.approx(heights[0], rel=0.04)


@pytest.mark.parametrize(
    "text",
    [
        "Sieve (mm),Passing (%)\n16,100\n10,70\n6,30\n4,0\n",
        "0.004,0\n0.006,0.3\n0.01,0.7\n0.016,1\n",
        "No.,Opening [µm],Retained (g),% finer\n1,16000,0,100\n2,10000,6,70\n3,6000,8,30\n"
        "4,4000,6,0\n",
        "size_mm;mass retained\n16;0\n10;60\n6;80\n4;60\n0;0\n",
        "Sieve (mm),Retained (g)\n16,0\n10,60\n6,80\n4,60\nPan,0\n",
    ],
)
def test_a_table_gives_what_typing_does(text, tmp_path):
    def radii(*tables, **material):
        return seeded(poured(ball(1, **material), 300, (0, 0, 0), (1, 1, 1)), *tables)["Radius"]

    assert radii(table(tmp_path, text)) == pytest.approx(radii(SizeDistribution=flat(SAND)))


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        ([0.001, 0, 0.002, 0.6, 0.004, 0.4, 0.008, 1], "SizeDistribution falls from 0.6"),
        ([0.001, 0, 0.002], "has 3 numbers"),
        ([-1, 0, 0.002, 1], "diameter -1"),
        ([0.001, float("nan"), 0.002, 1], "SizeDistribution"),
        ([0.001, 0, 0.002, 0], "No mass passes"),
        ([1e-9, 0, 1, 1], "finest sieves"),
    ],
)
def test_bad_curves(curve, words, messages):
    assert seeded(poured(ball(1, SizeDistribution=curve), 9, (0, 0, 0), (1, 1, 1))) == {}
    assert words in messages()


def test_a_curve_is_never_ignored(messages, tmp_path):
    graded = {"SizeDistribution": flat(GRAVEL)}
    assert seeded(ball(1, **graded)) == {}
    assert "Set Copies" in messages()
    assert seeded(ball(1), table(tmp_path, "Sieve,Passing\n1,0\n2,1\n")) == {}
    assert "sieve curve" in messages()
    assert seeded(body(points([(0, 0, 0), (1, 1, 1)], Radius=[0.1, 0.2]), "Rigid", **graded)) == {}
    assert "Pass Arrays" in messages()
    assert seeded(body(box((0, 0), (1, 0.01)), "Sand", **graded)) == {}
    assert "do not fit" in messages()
    copies = poured(ball(1, SizeRatio=2, **graded), 9, (0, 0, 0), (1, 1, 1))
    assert seeded(copies)["Radius"].max() < 0.01
    assert "takes the place of SizeRatio" in messages()
    assert arrays(mpm([copies], 1)) == {}
    assert "SizeDistribution" in messages()
