"""Whether two builds give the same bits: python3 compare_frames.py EARLIER.so LATER.so.

Each runs Testing/Python/every_scene.py on one rank and on two.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

SCENES = Path(__file__).resolve().parents[1] / "Testing/Python/every_scene.py"
MPIRUN = "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader"
MPIRUN += " --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1"
Frames = dict[str, dict[str, Any]]


def record(plugin: Path, ranks: int) -> Frames:
    with tempfile.NamedTemporaryFile() as file:
        command = [*MPIRUN.split(), "-np", str(ranks), "pvbatch", "--dr", str(SCENES), file.name]
        environment = os.environ | {"PARTICLEMECHANICS_PLUGIN": str(plugin.resolve())}
        subprocess.run(command, check=True, env=environment)
        frames: Frames = pickle.load(file)
        return frames


def differences(earlier: Frames, later: Frames) -> list[str]:
    found = []
    for scene, arrays in earlier.items():
        if not arrays or arrays.keys() != later[scene].keys():
            found.append(f"{scene}: no arrays, or other ones")
            continue
        for name, old in arrays.items():
            new = later[scene][name]
            if old.shape != new.shape:
                found.append(f"{scene} {name}: {new.shape} values for {old.shape}")
            elif not np.array_equal(old, new):
                share = np.abs(new - old).max() / max(np.abs(old).max(), np.abs(new).max())
                found.append(f"{scene} {name}: off by {share:.1e} of the largest")
    return found


if __name__ == "__main__":
    earlier, later = map(Path, sys.argv[1:])
    lines = [
        f"{ranks} rank(s), {line}"
        for ranks in (1, 2)
        for line in differences(record(earlier, ranks), record(later, ranks))
    ]
    print("\n".join(lines) or "All frames are bit-identical.")
    sys.exit(bool(lines))
