"""Reference cases of feeding bulk solids in DEM Solver; each returns what it measured."""

from scenes import NO_GRAVITY, arrays, body, dem, points, poured

# A well-graded gravel from 2 to 20 mm: the opening of each sieve, and the share that passes it.
GRAVEL = [(0.002, 0), (0.004, 0.15), (0.0063, 0.35), (0.01, 0.6), (0.014, 0.85), (0.02, 1)]


def flat(curve):
    return [float(value) for sieve in curve for value in sieve]


def sieve_error(diameters, masses, curve):
    """The largest error at a sieve, as a share of all mass."""
    return max(abs(masses[diameters <= size].sum() / masses.sum() - share) for size, share in curve)


def sieve_curve(copies=3000, seed=1):
    """Spheres over a ratio of 10 in size, inserted at once."""
    grains = body(points([(0, 0, 0)]), "Rigid", SizeDistribution=flat(GRAVEL))
    side = 0.008 * copies ** (1 / 3)
    poured(grains, copies, (0, 0, 0), (side, side, side), RandomSeed=seed)
    state = arrays(dem([grains], 1, Gravity=NO_GRAVITY))
    assert len(state["Mass"]) == copies
    return sieve_error(2 * state["Radius"], state["Mass"], GRAVEL)
