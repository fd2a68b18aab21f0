"""The laws of contact, and bodies that collide."""

import contact_cases as cases
import numpy as np
import pytest
from paraview import simple
from scenes import (
    CONTAINED_MATERIALS,
    NO_GRAVITY,
    arrays,
    assign,
    ball,
    body,
    box,
    circle,
    dem,
    energy_error,
    floor,
    held_up_to,
    history,
    in_region,
    loaded_from,
    points,
    polyline,
    starts,
    wall,
)

G = cases.GRAVITY


def test_two_spheres_follow_hertz():
    expected = {"overlap": 274.1e-6, "force": 10697, "duration": 40.34e-6}
    assert cases.hertz_spheres() == pytest.approx(expected, rel=3e-4)


def test_a_sphere_on_a_wall_follows_hertz():
    expected = {"overlap": 49.72e-6, "force": 11370, "duration": 731.7e-6}
    assert cases.hertz_wall() == pytest.approx(expected, rel=6e-4)


@pytest.mark.parametrize("law", ["Hertz", "Linear"])
@pytest.mark.parametrize("typed", [0.1, 0.3, 0.5, 0.8, 1])
def test_restitution_is_as_typed_on_a_face_an_edge_and_a_vertex(typed, law):
    for gap in (0.0123, 0.02007, 0.0311):
        speeds = list(cases.restitution(typed, law, gap).values())
        assert speeds == pytest.approx([typed] * 3, rel=0.01)
        assert np.ptp(speeds) < 1e-5


@pytest.mark.parametrize("law", ["Hertz", "Linear"])
@pytest.mark.parametrize("typed", [0.1, 0.2, 0.3, 0.5, 0.7, 0.9])
def test_restitution_is_as_typed_wherever_in_a_step_a_collision_begins(typed, law):
    gaps = np.random.default_rng(5).uniform(0.001, 0.003, 60)
    places = [[0.03 * i - 0.9, 0.01 + gap, 0] for i, gap in enumerate(gaps)]
    row = body(points(places), "Rigid", Radius=0.01, Restitution=typed)
    row.InitialVelocity = [0, -1, 0]
    solver = dem([row, wall(floor())], 0.01, Gravity=NO_GRAVITY, ContactLaw=law)
    assert arrays(solver, 0.01)["Velocity"][:, 1] == pytest.approx(typed, rel=0.01)


def mindlin_rebound(sliding, friction, poisson):
    """A sphere's sliding speed after a blow at a speed of 1, by the no-slip law in fine steps."""
    step, overlap, closing, stretch, shear = 1e-4, 1e-12, 1.0, 0.0, 0.0
    while overlap > 0:
        load = 4 / 3 * overlap**1.5
        stiffness = 2 * (1 - poisson) / (2 - poisson) * 2 * overlap**0.5
        shear = shear if closing > 0 else stiffness * stretch
        shear = np.clip(shear + stiffness * sliding * step, -friction * load, friction * load)
        stretch = shear / stiffness
        sliding -= 3.5 * shear * step
        closing -= load * step
        overlap += closing * step
    return sliding


@pytest.mark.parametrize("sliding", [0.1, 0.3, 1, 2])
def test_an_oblique_blow_follows_mindlin(sliding):
    shot = ball(0.01, (0, 0.0113, 0), (sliding, -1, 0), Restitution=1, Friction=0.5)
    shot.Material.PoissonsRatio = 0.3
    state = arrays(dem([shot, wall(floor(), Friction=0.5)], 0.01, Gravity=NO_GRAVITY), 0.01)
    found = state["Velocity"][0, 0] + 0.01 * state["AngularVelocity"][0, 2]
    assert found == pytest.approx(mindlin_rebound(sliding, 0.5, 0.3), abs=0.02 * sliding)


def test_a_sliding_sphere_ends_rolling_at_five_sevenths():
    assert cases.rolling() == pytest.approx({"speed": 5 / 7, "rim": 5 / 7}, rel=1e-5)


def test_a_sliding_disc_ends_rolling_at_two_thirds():
    disc = body(circle(0.05), "Rigid")
    disc.InitialVelocity = [1, 0, 0]
    solver = dem([disc, wall(polyline((-1, -0.05), (0.3, -0.05), (2, -0.05)))], 0.5)
    assert arrays(solver, 0.5)["Velocity"][0, 0] == pytest.approx(2 / 3, rel=1e-5)


def test_rolling_friction_brakes_by_its_torque():
    rolling = ball(0.05, (-0.9, 0.05, 0), (1, 0, 0), RollingFriction=0.05)
    rolling.InitialAngularVelocity = [0, 0, -20]
    solver = dem([rolling, wall(floor(3), Friction=0.5)], 4, frames=4)
    assert 1 - arrays(solver, 1)["Velocity"][0, 0] == pytest.approx(5 / 7 * 0.05 * G, rel=1e-5)
    assert np.abs(arrays(solver, 4)["Velocity"]).max() < 1e-3


def test_rolling_friction_leaves_a_spin_about_the_normal():
    spheres = [ball(0.05, (0, y, 0), RollingFriction=0.2) for y in (0.05, 0.15)]
    spheres[0].InitialAngularVelocity, spheres[1].InitialAngularVelocity = [0, 7, 0], [0, -30, 0]
    spins = arrays(dem([*spheres, wall(floor())], 0.2), 0.2)["AngularVelocity"]
    assert spins == pytest.approx(np.array([[0, 7, 0], [0, -30, 0]]), abs=1e-4)


def cohesive_pair(speed, law, dimension):
    """Two of radius 1 cm that meet head-on."""
    centres = [[side * (0.01 + 3e-4 * speed), 0, 0] for side in (-1, 1)]
    shapes = [simple.Sphere(Radius=0.01) if dimension == 3 else circle(0.01) for _ in centres]
    pair = []
    for shape, centre, side in zip(shapes, centres, (1, -1), strict=True):
        placed = simple.Calculator(Input=shape, CoordinateResults=1, ResultArrayType="Double")
        placed.Function = f"coords + {centre[0]:.12f} * iHat"
        pair.append(body(placed, "Rigid", Restitution=1, Cohesion=2e4))
        pair[-1].InitialVelocity = [side * speed, 0, 0]
    return dem(pair, 0.02 + 6e-4 / speed, frames=40, Gravity=NO_GRAVITY, ContactLaw=law)


@pytest.mark.parametrize(("law", "dimension"), [("Hertz", 3), ("Linear", 3), ("Linear", 2)])
@pytest.mark.parametrize("speed", [1e-3, 0.05, 3])
def test_a_cohesive_pair_never_moves_faster_than_it_met(speed, law, dimension):
    totals = history(cohesive_pair(speed, law, dimension), 1)
    assert totals["KineticEnergy"].min() < 0.999 * totals["KineticEnergy"][0]
    assert totals["KineticEnergy"].max() < 1.02 * totals["KineticEnergy"][0]
    assert totals["Contacts"][-1] == (speed < 1)


def test_a_cohesive_pair_that_parts_has_done_the_work_of_breaking_its_bond():
    totals = history(cohesive_pair(0.6, "Linear", 3), 1)
    pull, stiffness = 2e4 * np.pi * 0.01**2, 1e7 / (2 * 0.91) * 0.005
    work = pull**2 / (2 * stiffness)
    lost = totals["KineticEnergy"][0] - totals["KineticEnergy"][-1]
    # It breaks between two steps.
    assert lost == pytest.approx(work, abs=pull * 0.6 * totals["TimeStep"][-1])
    assert totals["DissipatedEnergy"][-1] == pytest.approx(lost, rel=0.02)


@pytest.mark.parametrize("gap", [0.001, 0.00137, 0.00171])
def test_a_flat_clump_that_lands_on_all_its_members_makes_no_energy(gap):
    bar = body(box((0, gap), (0.4, gap + 0.01)), "Rigid", Restitution=1)
    bar.InitialVelocity = [0, -0.3, 0]
    totals = history(dem([bar, wall(floor())], 0.01, Gravity=NO_GRAVITY), 0.01)
    assert totals["Momentum"][-1, 1] > 0
    assert totals["KineticEnergy"][-1] == pytest.approx(totals["KineticEnergy"][0], rel=0.015)


@pytest.mark.parametrize("sides", [(0.4, 0.004), (0.1, 0.01, 0.1)])
@pytest.mark.parametrize("typed", [0.2, 0.5])
def test_a_flat_clump_that_lands_on_all_its_members_has_its_restitution(sides, typed):
    low = np.array([0, 0.0003, 0][: len(sides)])
    plate = body(box(low, low + sides), "Rigid", Restitution=typed)
    plate.InitialVelocity = [0, -0.3, 0]
    totals = history(dem([plate, wall(floor())], 0.005, Gravity=NO_GRAVITY), 0.005)
    rebound = -totals["Momentum"][-1, 1] / totals["Momentum"][0, 1]
    assert rebound == pytest.approx(typed, abs=0.1)


@pytest.mark.parametrize("law", ["Hertz", "Linear"])
@pytest.mark.parametrize("speed", [20, 60, 100, 250])
def test_a_blow_that_hardens_the_contact_makes_no_energy(speed, law):
    shot = ball(0.01, (0, 0.0101, 0), (speed / 10, -speed, 0), Restitution=1)
    totals = history(dem([shot, wall(floor())], 0.002, Gravity=NO_GRAVITY, ContactLaw=law), 0.002)
    assert 0.97 < totals["KineticEnergy"][-1] / totals["KineticEnergy"][0] < 1.01


def prism(sides, dimension):
    """A regular one of radius 0.1, with a side on the plane y = 0."""
    if dimension == 2:
        shape = circle(0.1, sides)
    else:
        shape = simple.Transform(Input=simple.Cylinder(Radius=0.1, Height=0.15, Resolution=sides))
        shape.Transform.Rotate = [90, 0, 0]
    placed = simple.Transform(Input=shape)
    placed.Transform.Rotate = [0, 0, 180 / sides - 90]
    placed.Transform.Translate = [0, 0.1 * np.cos(np.pi / sides), 0]
    return placed


@pytest.mark.parametrize(("sides", "dimension"), [(7, 2), (8, 2), (12, 2), (20, 2), (8, 3)])
@pytest.mark.parametrize("share", [0.7, 1.2])
def test_a_regular_polygon_tips_on_a_slope_of_half_its_exterior_angle(sides, dimension, share):
    slope = share * np.pi / sides
    inputs = [body(prism(sides, dimension), "Rigid", YoungsModulus=1e8, Friction=1)]
    inputs.append(wall(floor(3), Friction=1))
    solver = dem(inputs, 0.4, Gravity=[G * np.sin(slope), -G * np.cos(slope), 0])
    state = arrays(solver, 0.4)
    travel = np.average(state["Displacement"][:, 0], weights=state["Mass"])
    assert travel < 1e-3 if share < 1 else travel > 0.02


@pytest.mark.parametrize("sides", [(0.1, 0.1, 0.1), (0.2, 0.05, 0.1), (0.1, 0.3, 0.1)])
def test_a_clump_has_no_bumps_that_stand_out_of_its_faces(sides):
    state = arrays(dem([body(box((0, 0, 0), sides), "Rigid")], 1))
    radii = state["Radius"][:, None]
    assert (state["Points"] - radii).min(axis=0) == pytest.approx([0, 0, 0], abs=1e-4)
    assert (state["Points"] + radii).max(axis=0) == pytest.approx(sides, abs=1e-4)


def test_what_is_meant_as_round_is_one_particle():
    def count(shape):
        return len(arrays(dem([body(shape, "Rigid")], 1))["Mass"])

    assert count(simple.Sphere()) == count(circle(1, 24)) == 1
    assert count(circle(1, 23)) > 1
    # With its last ring of facets flattened, a sphere can stand.
    flat = simple.Calculator(Input=simple.Sphere(Radius=1, ThetaResolution=16), CoordinateResults=1)
    flat.Function = "if(coordsZ > 0.99, 0.433884 * iHat + 0.900969 * kHat, coords)"
    assert count(flat) > 1


@pytest.mark.parametrize(("share", "holds"), [(0.9, True), (1.1, False)])
def test_cohesion_holds_up_to_its_stress_times_the_section(share, holds):
    pair = body(points([[-0.0101, 0, 0], [0.0101, 0, 0]], Velocity=[[0.01, 0, 0], [-0.01, 0, 0]]))
    pair.Material = "Rigid"
    assign(pair.Material, Radius=0.01, Cohesion=1e3, Restitution=0.1)
    pull = loaded_from(pair, 0, Schedule=[0.1, 0, 0.3, 1])
    # Half of the pull goes into carrying the other sphere along.
    pull.Force = [2 * share * 1e3 * np.pi * 0.01**2, 0, 0]
    anchor = ball(0.01, (0, 0, 1))
    state = arrays(dem([pull, anchor], 0.4, Gravity=NO_GRAVITY), 0.4)
    assert (np.ptp(state["Points"][:2, 0]) < 0.02) == holds


def test_two_materials_mix_their_moduli_in_series_and_take_the_lower_restitution():
    def collision(first, second):
        materials = zip((-1, 1), (first, second), strict=True)
        pair = [ball(0.01, (s * 0.0101, 0, 0), (-s, 0, 0), **own) for s, own in materials]
        return dem(pair, 2e-3, frames=200, Gravity=NO_GRAVITY)

    soft, stiff = {"YoungsModulus": 1e7, "Restitution": 1}, {"YoungsModulus": 4e7, "Restitution": 1}
    modulus, mass = 1 / (0.91 / 1e7 + 0.91 / 4e7), 1000 * 4 / 3 * np.pi * 1e-6 / 2
    overlap = (15 * mass * 2**2 / (16 * modulus * 0.005**0.5)) ** 0.4
    found = history(collision(soft, stiff), 2e-3)["LargestOverlap"].max() * 0.01
    assert found == pytest.approx(overlap, rel=2e-4)
    state = arrays(collision(soft | {"Restitution": 0.6}, stiff), 2e-3)
    assert state["Velocity"][:, 0] == pytest.approx([-0.6, 0.6], rel=1e-3)


def test_a_stack_shows_its_weight_in_force_chains_and_stress():
    stack = body(points([[0, 0.01 + 0.02 * i, 0] for i in range(5)]), "Rigid", Radius=0.01)
    solver = dem([stack, ball(0.01, (0.5, 0.01, 0.5)), wall(floor())], 0.5)
    state, chains = arrays(solver, 0.5), arrays(solver, 0.5, port=4)
    weight = state["Mass"][0] * G
    for wall_id, weights in ((-1, [1, 2, 3, 4]), (0, [1, 5])):
        forces = np.sort(chains["NormalForce"][chains["WallId"] == wall_id])
        assert forces / weight == pytest.approx(weights, rel=1e-3)
    above_and_below = weight * np.array([9, 7, 5, 3, 1])
    stress = -above_and_below * 0.01 / state["Volume"][0]
    assert state["Stress"][:5, 1] == pytest.approx(stress, rel=0.005)


def test_a_clump_has_the_mass_and_inertia_of_its_shape_and_tumbles_freely():
    sides, spin = np.array([0.1, 0.2, 0.4]), np.array([0.1, 8, 0.1])
    brick = body(box((0, 0, 0), sides), "Rigid")
    brick.InitialAngularVelocity = list(spin)
    brick = simple.Transform(Input=brick)
    brick.Transform.Translate = list(-sides / 2)
    solver = dem([brick], 3, frames=30, Gravity=NO_GRAVITY)
    totals = history(solver, 3)
    inertia = 8 * (sides @ sides - sides**2) / 12
    assert totals["Mass"] == pytest.approx(8, rel=1e-4)
    for momentum in totals["AngularMomentum"]:
        assert momentum == pytest.approx(inertia * spin, rel=1e-5, abs=1e-5)
    assert totals["KineticEnergy"] == pytest.approx(inertia @ spin**2 / 2, rel=1e-5)
    # Spin about the middle axis is unstable, and turns the brick over.
    top = arrays(solver)["Points"][:, 1].argmax()
    assert min(arrays(solver, t)["Points"][top, 1] for t in solver.TimestepValues) < 0


@pytest.mark.parametrize(("slope", "slides"), [(0.25, False), (0.5, True)])
def test_a_clump_on_an_incline_sticks_or_slides_by_coulomb(slope, slides):
    brick = body(box((0, 0, 0), (0.2, 0.05, 0.1)), "Rigid")
    solver = dem([brick, wall(floor(5), Friction=0.3)], 1, frames=2, Gravity=[slope * G, -G, 0])
    gain = np.diff(history(solver, 1)["Momentum"][1:, 0])[0] / 0.5
    assert gain == pytest.approx(G * (slope - 0.3) * slides, abs=1e-4)


def test_a_thin_rod_comes_to_rest_on_a_floor_in_long_steps():
    rod = body(box((0, 0.01, 0), (1, 0.013, 0.003)), "Rigid")
    totals = history(dem([rod, wall(floor(3))], 0.3, frames=6), 0.3)
    assert -totals["Wall0Force"][-1, 1] == pytest.approx(totals["Mass"][-1] * G, rel=1e-3)
    assert totals["TimeStep"].min() > 0.1 * totals["TimeStep"][0]
    assert energy_error(totals) < 0.007


def test_equal_elastic_bars_trade_their_velocities():
    bars = [body(box((x, 0), (x + 1, 0.1)), PoissonsRatio=0, GrainRestitution=1) for x in (0, 1.05)]
    bars[0].InitialVelocity = [0.5, 0, 0]
    solver = dem(bars, 0.3, frames=10, Gravity=NO_GRAVITY, Spacing=0.0125)
    state = arrays(solver, 0.3)
    momenta = np.bincount(state["BodyId"], state["Mass"] * state["Velocity"][:, 0])
    assert momenta.sum() == pytest.approx(50, rel=1e-5)
    assert momenta[1] == pytest.approx(50, rel=1e-3)
    assert energy_error(history(solver, 0.3)) < 1e-4


def test_a_spinning_bar_strikes_a_block_in_its_path():
    bar = body(box((-0.5, -0.03), (0.5, 0.03)), YoungsModulus=1e7)
    bar.InitialAngularVelocity = [0, 0, 2]
    block = body(box((-0.07, 0.38), (-0.03, 0.42)))
    solver = dem([bar, block], 0.85, frames=17, Gravity=NO_GRAVITY, Spacing=0.01)

    def block_speed(time):
        state = arrays(solver, time)
        velocities = state["Velocity"][state["BodyId"] == 1]
        return -np.average(velocities[:, 0], weights=state["Mass"][state["BodyId"] == 1])

    # The bar arrives upright, at π/4 s and 0.8 m/s. The bounds are a plastic and an elastic blow.
    assert block_speed(0.75) == pytest.approx(0)
    mass_ratio = 1.6 * 0.4**2 / (60 / 12)
    assert 0.8 < block_speed(0.85) * (1 + mass_ratio) < 1.6


def test_an_elastic_body_meets_itself():
    corners = [(0, 0), (1, 0), (1, 0.1), (0.1, 0.1), (0.1, 0.2), (1, 0.2), (1, 0.3), (0, 0.3)]
    fork = simple.ParticleSupport(Input=body(polyline(*corners, closed=True)))
    in_region(fork, "Plane", Origin=[0, 0, 0], Normal=[0, 1, 0])
    solver = dem([fork], 2, frames=20, Spacing=0.02, BondDamping=0.1)
    upper = starts(arrays(solver))[:, 1] > 0.19
    lowest = min(arrays(solver, t)["Points"][upper, 1].min() for t in solver.TimestepValues)
    assert 0.08 < lowest < 0.13
    assert history(solver, 2)["Contacts"].max() > 0


@pytest.mark.parametrize("material", CONTAINED_MATERIALS)
def test_bodies_that_start_overlapping_do_not_explode(material):
    bodies = [body(box((x, x / 3), (x + 0.2, x / 3 + 0.2)), material) for x in (0, 0.113)]
    # A wall may cut through what is loose, and reach into a solid by less than its resolution.
    height = 0.042 if material in ("Sand", "Liquid") else 0.007
    cut = wall(polyline((-1, height + 0.009), (1, height - 0.009)))
    solver = dem([*bodies, cut], 0.2, Gravity=NO_GRAVITY, Spacing=0.02)
    assert np.abs(arrays(solver, 0.2)["Velocity"]).max() < 0.01


def test_a_load_on_a_clump_acts_where_it_is_applied():
    rod = body(box((-0.5, -0.02), (0.5, 0.02)), "Rigid")
    load = loaded_from(rod, 0.5, Force=[0, 10, 0])
    totals = history(dem([load], 0.05, Gravity=NO_GRAVITY), 0.05)
    assert totals["Momentum"][-1] == pytest.approx([0, 0.5, 0], abs=1e-6)
    assert totals["AngularMomentum"][-1, 2] == pytest.approx(0.25, rel=0.03)


def test_a_support_on_a_loose_body_is_refused(messages):
    assert arrays(dem([held_up_to(body(simple.Box(), "Sand"), 0)], 1)) == {}
    assert "Support 0" in messages()
