"""Times the cases of grains in LAMMPS's gran/hertz/history, and packs the bed for one of them."""

import functools
import math
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from cases import Drum, Grains, PackedBed, Timing
from lammps_side import run

SET_UP = """
units si
atom_style sphere
newton off
boundary {sides} f {sides}
processors * 1 1
read_data particles.data
comm_modify vel yes
neighbor {skin} bin
neigh_modify delay 0 every 1 check yes
pair_style gran/hertz/history {law}
pair_coeff * *
fix step all nve/sphere
timestep {step}
"""

PACKING = """
fix floor all wall/gran hertz/history {law} yplane 0 {height}
fix fall all gravity 9.81 vector 0 -1 0
run 20000
write_dump all custom {dump} x y z modify format float %.15g
print "RESULT 0"
"""

BOX = """
fix x all wall/gran hertz/history {law} xplane {low[0]} {high[0]}
fix y all wall/gran hertz/history {law} yplane {low[1]} {high[1]}
fix z all wall/gran hertz/history {law} zplane {low[2]} {high[2]}
"""

DRUM = """
variable angle equal {spin}*time
region drum cylinder z 0 0 {high[0]} -10 10 rotate v_angle 0 0 0 0 0 1
fix drum all wall/gran/region hertz/history {law} region drum
fix z all wall/gran hertz/history {smooth} zplane {low[2]} {high[2]}
"""

MOTION = """
fix fall all gravity 9.81 vector {gravity[0]} {gravity[1]} 0
compute moved all displace/atom
compute mean all reduce ave c_moved[{column}]
thermo_style custom step c_mean
run {steps}
print "RESULT $(c_mean)"
"""

SKINS = (0.3, 0.55, 0.8, 1.2)  # In smallest radii.
LONGER_STEPS = (2, 3, 4, 5, 6, 8)
AGREEMENT = 0.05


def data_file(
    case: Grains, start: tuple[np.ndarray, ...], low: np.ndarray, high: np.ndarray
) -> str:
    centres, radii, velocities = start
    head = ["Bed", "", f"{len(centres)} atoms", "1 atom types"]
    head += [f"{a} {b} {axis}lo {axis}hi" for a, b, axis in zip(low, high, "xyz", strict=True)]
    atoms = [
        f"{i} 1 {2 * radius} {case.density} {x} {y} {z}"
        for i, (radius, (x, y, z)) in enumerate(zip(radii, centres, strict=True), 1)
    ]
    motions = [f"{i} {u} {v} {w} 0 0 0" for i, (u, v, w) in enumerate(velocities, 1)]
    return "\n".join([*head, "", "Atoms", "", *atoms, "", "Velocities", "", *motions, ""])


def law_of(case: Grains, modulus: float, friction: float) -> str:
    """Its dashpot cannot be given as a restitution. This one takes as much in a blow at 0.3 m/s."""
    nu = case.poissons_ratio
    normal, shear = 2 * modulus / (3 * (1 - nu**2)), 2 * modulus / ((1 + nu) * (2 - nu))
    mass, radius = 2 / 3 * math.pi * case.radius**3 * case.density, case.radius / 2
    overlap = (1.25 * mass * 0.3**2 / (normal * radius**0.5)) ** 0.4
    damping = -2 * math.log(case.restitution) / (2.94 * overlap / 0.3 * (radius * overlap) ** 0.5)
    return f"{normal} {shear} {damping} {damping} {friction} 1 limit_damping"


def pack(case: PackedBed) -> None:
    """Settles one periodic column without friction, and saves the box filled with copies of it."""
    side, diameter = 24 * case.radius, 2 * case.radius
    sites = np.indices((11, 26, 11)).reshape(3, -1).T
    jitter = np.random.default_rng(1).uniform(-0.04, 0.04, sites.shape)
    column = (sites + 0.5 + jitter) * side / 11
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "column"
        law = law_of(case, 10 * case.youngs_modulus, 0)
        script = SET_UP.format(sides="p", skin=case.radius, law=law, step=3e-5)
        start = column, np.full(len(column), case.radius), 0 * column
        data = data_file(case, start, np.zeros(3), np.array([side, case.box[1], side]))
        run(data, script + PACKING.format(law=law, height=case.box[1], dump=dump), 1)
        column = np.loadtxt(dump, skiprows=9)
    ways = column[:, None] - column
    ways[..., ::2] -= side * np.round(ways[..., ::2] / side)
    nearest = np.linalg.norm(ways, axis=2)[np.triu_indices(len(column), 1)].min()
    # Without overlaps, which the two programs would treat differently at the start.
    copies = np.indices((10, 1, 10)).reshape(3, -1).T - [1, 0, 1]
    centres = (column + side * copies[:, None]).reshape(-1, 3) * diameter / nearest
    centres = centres[
        ((centres > case.radius) & (centres < np.subtract(case.box, case.radius))).all(1)
    ]
    centres = centres[np.argsort(centres[:, 1], kind="stable")[: case.count]]
    assert len(centres) == case.count
    np.save(case.file, centres)


def time_with(case: Grains, skin: float, ranks: int) -> Timing:
    centres, radii, velocities = case.start()
    high = np.array(case.box) / 2
    law = law_of(case, case.youngs_modulus, case.friction)
    script = SET_UP.format(sides="f", skin=skin * case.radius, law=law, step=case.step)
    if isinstance(case, Drum):
        smooth = law_of(case, case.youngs_modulus, 0)
        script += DRUM.format(law=law, smooth=smooth, spin=case.spin, low=-high, high=high)
    else:
        script += BOX.format(law=law, low=-high, high=high)
    script += MOTION.format(gravity=case.gravity, column=case.axis + 1, steps=case.steps)
    return run(data_file(case, (centres - high, radii, velocities), -high, high), script, ranks)


@functools.cache
def at_longest_step(case: Drum) -> Drum:
    """With the longest step up to which it keeps all spheres and its answer."""
    longest, answer = case, time_with(case, SKINS[1], 2).result
    for factor in LONGER_STEPS:
        steps = case.steps // factor
        trial = replace(case, steps=steps, step=case.step * case.steps / steps)
        try:
            if not math.isclose(time_with(trial, SKINS[1], 2).result, answer, rel_tol=AGREEMENT):
                break
        except subprocess.CalledProcessError:
            break
        longest = trial
    return longest


@functools.cache
def best_skin(case: Grains) -> float:
    best = min(SKINS, key=lambda skin: time_with(case, skin, 2).seconds)
    print(f"LAMMPS takes a skin of {best} radii and a step of {case.step:.3g} s", file=sys.stderr)
    return best


def time_grains(case: Grains, ranks: int) -> Timing:
    case = at_longest_step(case) if isinstance(case, Drum) else case
    return time_with(case, best_skin(case), ranks)
