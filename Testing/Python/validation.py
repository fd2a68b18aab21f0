"""Runs every reference case at full size, and rewrites the table of docs/validation.md."""

import os
import re

import contact_cases as contact
import mpm_cases as points
import numpy as np
import solid_cases as solid
from paraview import simple
from scenes import GRAVITY, ROOT, arrays, history

PAGE = ROOT / "docs/validation.md"
HEAD = "| Case | Solver | Reference | Reached | Tolerance |\n| --- | --- | --- | --- | --- |\n"


def off(found, expected):
    """The value, and how far off it is."""
    return f"{found:.6g} ({100 * (found / expected - 1):+.2f}%)"


def classroom_beam():
    solver = solid.classroom_beam()
    gap = np.linalg.norm(arrays(solver, 2)["Displacement"][-1] - [-0.0625614756, -0.6505186269, 0])
    yield (
        "Classroom beam: its corner after 2 s",
        "DEM",
        "(-0.0625614756, -0.6505186269) m, LAMMPS",
        f"Within {gap:.0e} m",
        "1e-8 m",
    )
    solver.Analysis = "Equilibrium"
    gap = np.linalg.norm(arrays(solver, 1)["Displacement"][-1] - [-0.11853048, -0.79377901, 0])
    yield (
        "The same, settled",
        "DEM",
        "(-0.11853048, -0.79377901) m, Newton's method",
        f"Within {gap:.0e} m",
        "1e-6 m",
    )
    yield (
        "Its lowest frequency",
        "DEM",
        "0.10595 Hz",
        f"{solid.classroom_frequency():.5f}",
        "1e-5 Hz",
    )


def cantilevers():
    beams = [
        (
            "Steel cantilever, 2 x 0.3 x 0.01 m, 1000 N",
            "steel_cantilever",
            2,
            0.15,
            -5.726e-4,
            "1%",
        ),
        ("The same with E 115470 Pa, 1 N", "soft_cantilever", 2, 0.15, -0.85259, "3%"),
        ("Aluminium bar, 1 x 0.1 x 0.1 m, own weight", "aluminium_bar", 1, 0, -5.667e-5, "2%"),
    ]
    for title, name, length, y, tip, tolerance in beams:
        for solver, limit in (("DEM", tolerance), ("FEA", "0.5%")):
            found = solid.on_axis(getattr(solid, name)(f"{solver}Solver"), length, y)[-1, 1]
            yield title, solver, f"{tip} m, CalculiX", off(found, tip), limit
        yield (
            title,
            "MPM",
            f"{tip} m, CalculiX",
            off(tip * (1 + getattr(points, name)()[-1]), tip),
            "3%",
        )
    for solver, limit in (("DEM", "1%"), ("FEA", "0.5%")):
        found = off(solid.slender_tips(f"{solver}Solver")[-1], 0.81061)
        yield (
            "Slender cantilever, PL²/EI = 10",
            solver,
            "0.81061 L, Mattiasson (1981)",
            found,
            limit,
        )
    for solver, limit in (("DEM", "5%"), ("FEA", "1%")):
        found = off(solid.membrane_stress(f"{solver}Solver") / 1e6, 92.7)
        yield "NAFEMS LE1: stress at the inner edge", solver, "92.7 MPa", found, limit


def collisions():
    for title, found, hertz in (
        ("Two stone spheres, head on", contact.hertz_spheres(), (274.1e-6, 10697, 40.34e-6)),
        ("A metal sphere on a wall", contact.hertz_wall(), (49.72e-6, 11370, 731.7e-6)),
    ):
        for (name, value), expected, unit in zip(found.items(), hertz, "mNs", strict=True):
            yield f"{title}: {name}", "DEM", f"{expected} {unit}, Hertz", off(value, expected), "1%"
    for place, value in contact.restitution().items():
        yield f"Restitution on a wall's {place}", "DEM", "0.5, as typed", off(value, 0.5), "1%"
    yield (
        "A sliding sphere ends rolling",
        "DEM",
        "5/7 of its speed",
        off(contact.rolling()["speed"], 5 / 7),
        "1%",
    )


def grains():
    found = contact.packing()
    yield (
        "10,000 frictionless spheres settle: packing",
        "DEM",
        "0.62 to 0.65",
        f"{found['packing']:.3f}",
        "The range",
    )
    yield "Their load on the walls", "DEM", "Their weight", off(found["load over weight"], 1), "1%"
    found = contact.hopper()
    reached = f"k = {found['k']:.2f}, misfit {found['misfit']:.1%}"
    yield (
        "A silo drains by 6, 9 and 12 diameters",
        "DEM",
        "(D - kd)^2.5 with k from 1 to 2.5, Beverloo",
        reached,
        "The range; 5%",
    )
    reached = f"{1000 * points.column_collapse()['rms']:.1f} mm RMS"
    yield (
        "A column of soil collapses",
        "MPM",
        "Its final surface, Bui et al. (2008)",
        reached,
        "6 mm",
    )


def cracks():
    for solver, cases in (("DEM", contact), ("MPM", points)):
        found = cases.kalthoff_winkler()
        reached = f"{found['upper']:.0f}° and {found['lower']:.0f}°"
        yield "Kalthoff-Winkler plate", solver, "Cracks at 60° to 75°", reached, "The range"
    title, typed = "A strip torn along its length", "The typed `FractureEnergy`"
    yield title, "DEM", typed, f"Takes {contact.tearing()['energy over typed']:.2f} of it", "15%"
    yield title, "MPM", typed, f"Starts at {points.tearing():.2f} of it", "20%"
    for dimension, spacing, area in ((2, 0.005, 0.1), (3, 0.0125, 0.01)):
        peak = history(contact.pulled_bar(dimension, spacing), 0.3)["Support1Reaction"][
            :100, 0
        ].max()
        yield (
            f"A {dimension}D bar pulled apart",
            "DEM",
            "10000 Pa, as typed",
            off(peak / area, 1e4),
            "10%",
        )


def liquids():
    for solver, fronts, limit in (
        ("DEM", contact.spreading()["front"], "20%"),
        ("MPM", points.viscous_spreading(), "10%"),
    ):
        yield (
            "A viscous pool spreads",
            solver,
            "Its front, Huppert (1982)",
            f"Within {np.abs(fronts - 1).max():.1%}",
            limit,
        )
    lead = points.dam_front() - 1
    yield (
        "A dam breaks",
        "MPM",
        "Its front, Martin and Moyce (1952)",
        f"{lead.min():+.0%} to {lead.max():+.0%}",
        "20%",
    )
    found = points.dam_settled()
    yield "That water, settled", "MPM", "Its volume", off(found["volume"], 1), "2%"
    reached = f"{found['pressure']:.1%} RMS, {found['worst particle']:.0%} at worst"
    yield "Its pressure, over that at the bottom", "MPM", "Hydrostatic", reached, "5% RMS"
    yield "A rigid raft floats", "MPM", "Its draught, Archimedes", off(points.draught(), 1), "2%"


def stiff_snow():
    explicit, implicit = points.stiff_snow().values()
    height = off(implicit["height"], explicit["height"])
    reached = f"{implicit['steps']:.0f} steps; its centre at {height}"
    yield (
        "An icy ball lands, semi-implicitly",
        "MPM",
        f"Explicit: {explicit['steps']:.0f} steps",
        reached,
        "None",
    )


def motions():
    reached = f"Within {points.three_blocks_straying():.4f} of the box"
    yield (
        "Three blocks: centres of mass up to 0.3 s",
        "MPM",
        "[Taichi's `mpm128`](../Data/README.md)",
        reached,
        "0.01",
    )
    ratio, rows = solid.vibrating_bar()
    yield "A bar vibrates for 5 periods", "MPM", "Its frequency", off(ratio, 1), "1%"
    energy = rows["KineticEnergy"] + rows["ElasticEnergy"]
    yield (
        "Its energy",
        "MPM",
        "Constant",
        f"Within {np.abs(energy / energy[0] - 1).max():.2%}",
        "2%",
    )
    for solver in ("DEM", "MPM"):
        rows = solid.free_spin(f"{solver}Solver")
        drift = max(solid.drift_of(rows[name]) for name in ("Momentum", "AngularMomentum"))
        yield (
            "A spinning, drifting body: both momenta",
            solver,
            "Constant",
            f"Within {drift:.0e}",
            "1e-4",
        )
    coulomb = GRAVITY * (0.5 - 0.3 * 0.75**0.5)
    yield (
        "A block slides down a mesh",
        "MPM",
        f"{coulomb:.4f} m/s², Coulomb",
        off(solid.sliding_acceleration(), coulomb),
        "3%",
    )


if __name__ == "__main__":
    simple.LoadPlugin(os.environ["PARTICLEMECHANICS_PLUGIN"], ns=vars(simple))
    table = HEAD
    for group in (
        classroom_beam,
        cantilevers,
        collisions,
        motions,
        cracks,
        grains,
        liquids,
        stiff_snow,
    ):
        for row in group():
            table += f"| {' | '.join(row)} |\n"
            print(*row, sep=" | ", flush=True)
        for source in reversed(simple.GetSources().values()):
            simple.Delete(source)
    PAGE.write_text(re.sub(r"(?m)(^\|.*\n)+", lambda _: table, PAGE.read_text(), count=1))
