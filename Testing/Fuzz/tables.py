"""Damaged tables of particles and of a bond law, and damaged dumps of LAMMPS."""

import re

from damage import damaged
from paraview import simple
from scenes import body, box, dem, mpm

END = 0.001
ROWS = "0.1,0.2,0.3,0.05,2500\n0.5,0.2,0.1,0.06,2500\n0.3,0.6,0.2,0.07,7800\n0.8,0.7,0.9,0.08,900\n"
CLEAN = "x,y,z,Radius,Density\n" + ROWS
ATOMS = "2 1 0.1 0.2 0.3 0.1 1.3 0 1 0\n1 1 0.5 0.2 0.1 0.12 2 1 0 0\n3 2 0.3 0.6 0.2 0.1 4 0 0 1\n"


def snapshot(step, bounds, places):
    return (
        f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS {bounds}\n"
        f"ITEM: ATOMS id type {places} diameter mass vx vy vz\n{ATOMS}"
    )


SQUARE = snapshot(0, "ff ff ff\n-1 1\n-1 1\n-1 3", "x y z")
TILTED = snapshot(500, "xy xz yz pp pp pp\n-1 1.5 0.5\n-1 1 0\n-1 3 0", "xs ys zs")
SAMPLES = {
    "plain.csv": CLEAN,
    "semicolons.csv": CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "spaces.txt": "# Run 3\n# " + CLEAN.replace(",", "  ").replace("Radius", "Radius (m)"),
    "units.tsv": ("Grains\n\nx,y,z,r,rho\nm,m,m,m,kg/m3\n" + ROWS).replace(",", "\t"),
    "yade.txt": "#format x_y_z_r_rho\n" + ROWS.replace(",", "\t"),
    "flat.csv": 'x,y,id,mass,d,v[1],v[2],Note\n0,0,1,2,0.3,0,1,"a ""b"""\n1,1,2,3,0.4,1,0,C:\\\n',
    "bare.dat": "0 0 1\n1 0 0\n0 1 0\n1 1 1\n",
    "law.csv": "Strain,Stress (MPa)\n0,0\n0.001,2\n0.01,3\n",
    "one.dump": SQUARE,
    "two.dump": SQUARE + TILTED,
    "timed.dump": "ITEM: UNITS\nsi\nITEM: TIME\n0.5\n" + TILTED,
}
CELLS = [
    "", "0", "-1", "+", "-", "1e-30", "1e30", "1e-320", "1e308", "-1e308", "1e999", "nan", "inf",
    "2147483648", "99999999999999999999", "0x10", "1,5", "1.2.3", '"', '""', "x", "z", "xs", "id",
    "Mass", "Volume", "vx", "YoungsModulus", "Friction", "SizeRatio", "x (mm)", "r_in", "(", "[1]",
    "m", "Total", "#", "#format ", "ITEM: ", "ITEM: ATOMS ", "ITEM: TIME", "xy",
]  # fmt: skip


def damaged_cell(content, random):
    parts = re.split(rb"([,;\s]+)", content)
    index = 2 * random.randrange((len(parts) + 1) // 2)
    cell, count = random.choice(CELLS), random.choice([1] * 9 + [50_000])
    parts[index] = cell.encode() * count
    return b"".join(parts), f"cell {index // 2} is {count} of {cell!r}"


def damaged_line(content, random):
    lines = content.split(b"\n")
    index, other = (random.randrange(len(lines)) for _ in range(2))
    line = lines[index]
    way, lines[index : index + 1] = random.choice(
        [
            ("lost", []),
            ("repeated", [line] * random.choice([2, 300])),
            ("lengthened", [line * random.choice([2, 3000])]),
            (f"follows line {other}", [lines[other], line]),
        ]
    )
    return b"\n".join(lines), f"line {index} {way}"


def prepare(samples):
    for name, text in SAMPLES.items():
        (samples / name).write_bytes(text.encode())


def make(samples, folder, random):
    name = random.choice(list(SAMPLES))
    content, ways = (samples / name).read_bytes(), []
    for _ in range(random.choice([1, 1, 2, 3])):
        damage = random.choice([damaged, damaged_cell, damaged_cell, damaged_line])
        # More of the same would only test how a large file is read.
        if len(content) < 10_000:
            content, way = damage(content, random)
            ways.append(way)
    (folder / name).write_bytes(content)
    material, by_dem = random.choice(["Rigid", "Sand"]), random.random() < 0.6

    def read(look_at):
        table = simple.ParticleTableReader(FileName=str(folder / name))
        table.UpdatePipelineInformation()
        look_at(table, [0, 500])
        if name == "law.csv":
            solver = dem([box((0, 0), (1, 1)), table], END, Spacing=0.25, BondLaw="Table")
        elif by_dem:
            solver = dem([body(table, material)], END)
        else:
            solver = mpm([body(table, material)], END, CellSize=0.5)
        look_at(solver, [0, END])

    return f"{name}: {'; '.join(ways)}", read
