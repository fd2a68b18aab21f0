"""Bulk solids in DEM Solver, and the same particles in LAMMPS."""

import itertools

import lammps_grains as lammps
import numpy as np
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    ball,
    body,
    box,
    dem,
    floor,
    history,
    named,
    points,
    poured,
    wall,
)

# Of the open benchmark of Dosta et al. (2024). A pair has its restitution and its friction.
MODULI = {"M1": 1e9, "M2": 5e8, "steel": 2.1e11}
DENSITIES = {"M1": 2500, "M2": 2000, "steel": 7200}
PAIRS = {("M1", "M1"): (0.5, 0.3), ("M2", "M2"): (0.4, 0.4), ("M1", "M2"): (0.45, 0.2)}
PAIRS |= {("M1", "steel"): (0.4, 0.2), ("M2", "steel"): (0.4, 0.2)}
STEEL = {"Name": "steel", "YoungsModulus": MODULI["steel"], "PoissonsRatio": 0.2}


def made_of(name, geometry, **parameters):
    elastic = {"YoungsModulus": MODULI[name], "PoissonsRatio": 0.2, "Density": DENSITIES[name]}
    return named(name, body(geometry, "Rigid", **elastic, **parameters))


def interactions(*names):
    return [
        simple.ParticleInteraction(First=a, Second=b, Restitution=restitution, Friction=friction)
        for (a, b), (restitution, friction) in PAIRS.items()
        if {a, b} <= {*names, "steel"}
    ]


def law_between(first, second):
    return lammps.law(MODULI[first], MODULI[second], 0.2, *PAIRS[first, second])


def loose_sites(low, high, spacing, keeps=lambda places: slice(None)):
    """A shaken lattice for grains of up to 0.95 of the spacing, from the bottom up."""
    axes = [
        np.arange(a + spacing / 2, b - spacing * 0.49, spacing)
        for a, b in zip(low, high, strict=True)
    ]
    sites = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
    sites += np.random.default_rng(1).uniform(-0.025, 0.025, sites.shape) * spacing
    return sites[keeps(sites)]


def drum(radius, length, large, small):
    """The large grains start under the small ones."""
    inputs, level = [], -radius
    for name, count, size in (("M2", large, 0.004), ("M1", small, 0.002)):
        sites = loose_sites(
            (-radius, level, -length / 2),
            (radius, radius, length / 2),
            size / 0.95,
            lambda places, size=size: np.hypot(*places.T[:2]) < radius - 0.6 * size,
        )[:count]
        assert len(sites) == count
        level = sites[:, 1].max() + 0.55 * size
        inputs.insert(0, made_of(name, points(sites), Radius=size / 2))
    shell = simple.Transform(Input=simple.Cylinder(Radius=radius, Height=length, Resolution=200))
    shell.Transform.Rotate = [90, 0, 0]
    return [*inputs, wall(shell, AngularVelocity=[0, 0, 2], **STEEL), *interactions("M1", "M2")]


def published_drum():
    """The count of its grains after the first steps."""
    return history(dem(drum(0.1, 0.06, 8000, 30000), 0.002), 0.002)["Particles"][-1]


def small_drum():
    """How far each kind's mean centre of mass is from that in LAMMPS, over the drum's radius."""
    radius, length, step, end, frames = 0.04, 0.017, 5e-6, 0.8, 16
    solver = dem(drum(radius, length, 290, 1090), end, frames)
    found = [arrays(solver, time) for time in np.linspace(0, end, frames + 1)]
    ours = [[one["Points"][one["BodyId"] == kind, :2].mean(0) for kind in (0, 1)] for one in found]
    centres = "$(xcm(M1,x)) $(xcm(M1,y)) $(xcm(M2,x)) $(xcm(M2,y))"
    commands = f"""
        pair_coeff 1 1 {law_between("M1", "M1")}
        pair_coeff 1 2 {law_between("M1", "M2")}
        pair_coeff 2 2 {law_between("M2", "M2")}
        variable angle equal 2*step*dt
        region drum cylinder z 0 0 {radius} {-length / 2} {length / 2} rotate v_angle 0 0 0 0 0 1
        group M1 type 1
        group M2 type 2
        fix 1 M1 wall/gran/region granular {law_between("M1", "steel")} region drum
        fix 2 M2 wall/gran/region granular {law_between("M2", "steel")} region drum
        fix 3 all gravity {GRAVITY} vector 0 -1 0
        fix 4 all nve/sphere
        fix 5 all print {round(end / frames / step)} "ROW {centres}"
        run {round(end / step)}
    """
    theirs = lammps.run(found[0], [-0.05, 0.05] * 3, "f f f", step, commands).reshape(-1, 2, 2)
    return np.linalg.norm(np.mean(ours[-8:], axis=0) - theirs[-8:].mean(axis=0), axis=1) / radius


def slot_silo():
    """The grains that leave in a second, here and in LAMMPS. The slot is periodic."""
    half, slot, depth, step = 0.015, 0.006, 0.0128, 5e-6
    sites = loose_sites((-half, 0, 0), (half, 0.1, depth), 0.0021)
    grains = made_of("M1", points(sites), Radius=0.001)
    shapes = [box((x, -0.002, -1), (x + 0.03, 0, 1)) for x in (-slot - 0.03, slot)]
    walls = [wall(shape, **STEEL) for shape in [*shapes, box((-half, -1, -1), (half, 1, 1))]]
    bounds = [-0.02, 0.02, -0.01, 0.11, 0, depth]
    domain = simple.ParticleDomain(Bounds=bounds, Periodic=[0, 0, 1])
    outlet = wall(floor(height=-0.011), Outlet=1)
    rows = history(dem([grains, *walls, outlet, domain, *interactions("M1")], 0.6, 12), 0.6)
    against = f"wall/gran/region granular {law_between('M1', 'steel')} region"
    commands = f"""
        pair_coeff * * {law_between("M1", "M1")}
        region left block -1 {-slot} -0.002 0 -1 1 side out
        region right block {slot} 1 -0.002 0 -1 1 side out
        fix 1 all {against} left
        fix 2 all {against} right
        fix 3 all wall/gran granular {law_between("M1", "steel")} xplane {-half} {half}
        fix 4 all gravity {GRAVITY} vector 0 -1 0
        fix 5 all nve/sphere
        fix 6 all print {round(0.05 / step)} "ROW $(count(all))"
        thermo_modify lost ignore
        run {round(0.6 / step)}
    """
    theirs = lammps.run(arrays(dem([grains], 1), 0), bounds, "f f p", step, commands)[-10:, 0]
    return [
        -np.polyfit(rows["Time"][-10:], left, 1)[0] for left in (rows["Particles"][-10:], theirs)
    ]


def ball_on_bed():
    """The error of the energy when a steel ball of 20 mm hits a bed at 5 m/s."""
    sites = loose_sites((-0.03, 0, -0.03), (0.03, 0.05, 0.03), 0.0021)
    bed = made_of("M1", points(sites), Radius=0.001)
    shot = made_of("steel", simple.Sphere(Radius=0.01, Center=[0, 0.062, 0]))
    shot.InitialVelocity = [0, -5, 0]
    tank = wall(box((-0.03, 0, -0.03), (0.03, 1, 0.03)), **STEEL)
    rows = history(dem([bed, shot, tank, *interactions("M1")], 0.005, 5), 0.005)
    return np.abs(rows["EnergyError"]).max() / rows["KineticEnergy"][0]


PRESSURE = 1e5


class Sample:
    """2,000 spheres of 1.6 to 2 mm, pressed evenly without friction."""

    def __init__(self, modulus):
        random = np.random.default_rng(4)
        sites = random.permutation(loose_sites([0] * 3, [0.0286] * 3, 0.0022))[:2000]
        self.geometry = points(
            sites,
            Radius=random.uniform(8e-4, 1e-3, 2000),
            Velocity=random.normal(0, 0.3, (2000, 3)),
        )
        self.modulus = modulus
        self.solver = self.run(0, 0.04, 2, TargetStress=[PRESSURE] * 3)
        self.rows = history(self.solver, 0.04)

    def run(self, friction, end, frames, *start, **domain):
        material = {"YoungsModulus": self.modulus, "Density": 2500, "Friction": friction}
        cell = simple.ParticleDomain(Bounds=[0, 0.0286] * 3, **domain)
        inputs = [body(self.geometry, "Rigid", **material), cell, *start]
        return dem(inputs, end, frames, Gravity=NO_GRAVITY)

    def sheared(self, friction, rate, strain):
        """The axial and the side stress at 100 strains, with compression positive."""
        start = simple.ParticleStart(Input=self.solver)
        domain = {"TargetStress": [PRESSURE, 0, PRESSURE], "StrainRate": [0, -rate, 0]}
        rows = history(self.run(friction, strain / rate, 100, start, **domain), strain / rate)
        return -rows["DomainStress"][1:, 1], -rows["DomainStress"][1:, [0, 2]].mean(axis=1)

    def sheared_in_lammps(self, friction, rate, strain):
        """Its sides follow a proportional and integral control, every 100 steps."""
        step, half = 5e-6, self.rows["DomainSize"][-1] / 2
        gain = 1 / (100 * step * 1e7)
        control = "".join(
            f"""
            variable change equal $(0.4 * (c_p[{i}] - v_last{x}) + 0.1 * (c_p[{i}] - {PRESSURE}))
            variable rate{x} equal $(v_rate{x} + {gain} * v_change)
            variable last{x} equal $(c_p[{i}])"""
            for x, i in (("x", 1), ("z", 3))
        )
        interval = f"""
            fix 2 all deform 1 x trate ${{ratex}} y trate {-rate} z trate ${{ratez}} remap v
            run 100 post no
            print "ROW $(c_p[2]) $((c_p[1] + c_p[3]) / 2)"
            unfix 2
            {control}
        """
        commands = f"""
            pair_coeff * * {lammps.law(self.modulus, self.modulus, 0.3, 0.5, friction)}
            compute p all pressure NULL pair
            thermo_style custom step c_p[1] c_p[2] c_p[3]
            fix 1 all nve/sphere
            variable ratex equal 0
            variable ratez equal 0
            variable lastx equal {PRESSURE}
            variable lastz equal {PRESSURE}
            {interval * round(strain / rate / (100 * step))}
        """
        bounds = np.c_[0.0143 - half, 0.0143 + half].ravel()
        return lammps.run(arrays(self.solver, 0.04), bounds, "p p p", step, commands).T


def rough_chute():
    """Its mean speed, that in LAMMPS, and the misfit of Bagnold's profile over the top speed."""
    size, angle, modulus, end, step = 0.01, np.radians(25), 5e6, 12, 8e-5
    cell = np.array([0.1, 0, 0.06])
    random = np.random.default_rng(2)
    bumps = size * (np.indices((10, 1, 6)).reshape(3, -1).T + 0.5)
    bumps[:, 1] = size * random.uniform(-1.5, -0.5, len(bumps))
    around = np.concatenate(
        [bumps + cell * (x, 0, z) for x, z in itertools.product((-1, 0, 1), repeat=2)]
    )
    around = around[(np.abs(around - cell / 2)[:, ::2] < cell[::2] / 2 + size).all(axis=1)]
    spheres = [
        simple.Sphere(Radius=size / 2, Center=list(at), ThetaResolution=24, PhiResolution=16)
        for at in around
    ]
    base = wall(simple.AppendGeometry(Input=spheres), Friction=0.5, YoungsModulus=modulus)
    sites = loose_sites((0, 0, 0), (0.1, 0.19, 0.06), 0.011)
    material = {"YoungsModulus": modulus, "Density": 2500, "Friction": 0.5, "Restitution": 0.7}
    radii = random.uniform(0.0045, 0.005, len(sites))
    grains = body(points(sites, Radius=radii), "Rigid", **material)
    grains.InitialVelocity = [1, 0, 0]
    bounds = [0, 0.1, -0.03, 0.4, 0, 0.06]
    domain = simple.ParticleDomain(Bounds=bounds, Periodic=[1, 0, 1])
    down = [np.sin(angle), -np.cos(angle), 0]
    solver = dem([grains, base, domain], end, 60, Gravity=list(GRAVITY * np.array(down)))
    late = [arrays(solver, time) for time in np.linspace(0, end, 61)[-30:]]
    heights, speeds = (
        np.concatenate([one[n][:, a] for one in late]) for n, a in (("Points", 1), ("Velocity", 0))
    )

    layers = np.array_split(np.argsort(heights), 12)
    levels, means = (np.array([values[i].mean() for i in layers]) for values in (heights, speeds))
    top = levels[-1] + (levels[-2] - levels[-3]) / 2
    bagnold = np.polynomial.Polynomial.fit((top - levels) ** 1.5, means, 1)
    misfit = np.sqrt(np.mean((bagnold((top - levels) ** 1.5) - means) ** 2)) / means[-1]

    fixed = body(points(bumps), "Rigid", Radius=size / 2, **material)
    commands = f"""
        pair_coeff * * {lammps.law(modulus, modulus, 0.3, 0.7, 0.5)}
        group free type 1
        group base type 2
        neigh_modify exclude group base base
        fix 1 free gravity {GRAVITY} vector {down[0]} {down[1]} 0
        fix 2 free nve/sphere
        fix 3 base freeze
        compute speed free reduce ave vx
        fix 4 all print {round(end / 60 / step)} "ROW $(c_speed)"
        run {round(end / step)}
    """
    theirs = lammps.run(arrays(dem([grains, fixed], 1), 0), bounds, "p f p", step, commands)
    return speeds.mean(), theirs[-30:].mean(), misfit


def tall_silo(count):
    """Its walls' load over the weight; in widths, its fill and the part that its floor bears."""
    grains = ball(0.002, Density=2500, SizeRatio=1.2)
    poured(grains, count, (-0.01, 0.32, -0.01), (0.01, 0.36, 0.01), InsertionRate=3000)
    grains.InitialVelocity = [0, -0.5, 0]
    tube = simple.Cylinder(Radius=0.016, Height=1, Capping=0, Resolution=48)
    end = round(count / 3000 + 0.8, 1)
    solver = dem([grains, wall(tube, Friction=0.4), wall(floor())], end, round(10 * end))
    rows = history(solver, end)
    weight = rows["Mass"][-1] * GRAVITY
    side, bottom = (-rows[f"Wall{i}Force"][-1, 1] / weight for i in (0, 1))
    filled = 2 * arrays(solver, end)["Points"][:, 1].mean() / 0.032
    return side + bottom, filled, bottom * filled
