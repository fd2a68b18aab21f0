"""Runs grains in LAMMPS's pair style granular, with the contact law of DEM Solver."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

# LAMMPS's damping over √(mass · secant stiffness), as a polynomial in its own restitution.
TSUJI = np.polynomial.Polynomial([1.2728, -4.2783, 11.087, -22.348, 27.467, -18.022, 4.8218])


def law(first, second, poissons_ratio, restitution, friction):
    """For two moduli. Its restitution is that of the dashpot which gives the wanted one."""
    ratios = np.linspace(0.01, 0.55, 1000)
    losses = 2 * ratios * np.arccos(ratios) / np.sqrt(1 - ratios**2)
    damping = np.sqrt(5) * np.interp(-np.log(restitution), losses, ratios)
    typed = np.linspace(1, 0, 1000)
    own = np.interp(damping, TSUJI(typed), typed)
    return (
        f"hertz/material {2 / (1 / first + 1 / second)} {own} {poissons_ratio} damping tsuji "
        f"tangential mindlin_rescale/force NULL 0.5 {friction} limit_damping"
    )


def run(grains, bounds, sides, step, commands):
    """`grains` has the arrays of a frame. Returns the numbers of each line that starts with ROW."""
    radii, kinds = grains["Radius"], grains["BodyId"] + 1
    densities = grains["Mass"] / (4 / 3 * np.pi * radii**3)
    lines = ["Grains", "", f"{len(radii)} atoms", f"{kinds.max()} atom types"]
    lines += [f"{bounds[2 * i]} {bounds[2 * i + 1]} {x}lo {x}hi" for i, x in enumerate("xyz")]
    atoms = zip(kinds, 2 * radii, densities, *grains["Points"].T, strict=True)
    motions = np.c_[grains["Velocity"], grains["AngularVelocity"]]
    for title, rows in (("Atoms", atoms), ("Velocities", motions)):
        lines += ["", title, "", *(" ".join(map(str, (i, *row))) for i, row in enumerate(rows, 1))]
    script = f"""
        units si
        atom_style sphere
        newton off
        boundary {sides}
        read_data grains.data
        comm_modify vel yes
        neighbor {0.5 * radii.min()} bin
        neigh_modify delay 0 every 1 check yes
        pair_style granular
        timestep {step}
        {commands}
    """
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "grains.data").write_text("\n".join(lines) + "\n")
        # It would take itself for a rank of pvpython's MPI.
        command = ["env", "-i", "PATH=/usr/bin", f"HOME={folder}", "lmp", "-log", "none"]
        done = subprocess.run(command, input=script, cwd=folder, text=True, capture_output=True)
    if done.returncode != 0:
        raise RuntimeError(done.stdout[-500:] + done.stderr[-500:])
    return np.array([x.split()[1:] for x in done.stdout.splitlines() if x.startswith("ROW")], float)
