"""Times a lattice case in LAMMPS: harmonic bonds, no pair style, no neighbour rebuilds."""

import re
import subprocess
import tempfile
from pathlib import Path

from cases import Lattice, Timing

ROW_HEIGHT = 3**0.5 / 2

# The bonds never change, so the lists and ghosts of the first step serve to the end.
SCRIPT = """
dimension 2
units lj
boundary f f p
atom_style bond
atom_modify sort 0 0
newton on
processors 1 * 1
read_data lattice.data
mass 1 1
bond_style harmonic
bond_coeff 1 0.5 1
special_bonds lj/coul 1 1 1
comm_modify cutoff 1.5
neigh_modify once yes
fix step all nve
timestep {step}
thermo_style custom step ebond
thermo_modify norm no format float %.12g
run {steps}
print "ENERGY $(ebond)"
"""


def data_file(case: Lattice) -> str:
    n = case.side
    middle_x, middle_y = (n - 0.5) / 2, (n - 1) * ROW_HEIGHT / 2
    atoms, velocities = [], []
    bonds: list[str] = []
    for j in range(n):
        for i in range(n):
            atom, x, y = j * n + i + 1, i + j % 2 / 2 - middle_x, j * ROW_HEIGHT - middle_y
            atoms.append(f"{atom} 1 1 {x} {y} 0")
            velocities.append(f"{atom} {-case.spin * y} {case.spin * x} 0")
            for column, row in ((i + 1, j), (i - 1 + j % 2, j + 1), (i + j % 2, j + 1)):
                if 0 <= column < n and row < n:
                    bonds.append(f"{len(bonds) + 1} 1 {atom} {row * n + column + 1}")
    head = ["Lattice", "", f"{len(atoms)} atoms", f"{len(bonds)} bonds", "1 atom types"]
    head += ["1 bond types", f"{-n} {n} xlo xhi", f"{-n} {n} ylo yhi", "-20 20 zlo zhi"]
    sections = {"Atoms": atoms, "Velocities": velocities, "Bonds": bonds}
    for title, lines in sections.items():
        head += ["", title, "", *lines]
    return "\n".join(head) + "\n"


def time_lammps(case: Lattice, ranks: int) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "lattice.data").write_text(data_file(case))
        script = SCRIPT.format(step=case.step, steps=case.steps)
        (Path(folder) / "in.lattice").write_text(script)
        command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
        command += ["--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
        command += ["-np", str(ranks), "lmp", "-in", "in.lattice", "-log", "none"]
        output = subprocess.check_output(command, cwd=folder, text=True)
    (seconds,) = re.findall(r"Loop time of (\S+)", output)
    (energy,) = re.findall(r"^ENERGY (\S+)", output, re.MULTILINE)
    return Timing(float(seconds), float(energy))
