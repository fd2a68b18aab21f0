"""Runs CalculiX on the input deck that FEA Solver writes. Runs in pvpython."""

import os
import re
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple


class Run:
    """What ccx gives for a solver's model, and the seconds that it took."""

    def __init__(self, solver: Any, folder: Path, threads: int = 1) -> None:
        self.deck = folder / "model.inp"
        simple.SaveData(str(self.deck), solver)
        start = time.perf_counter()
        environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
        done = subprocess.run(
            ["ccx", "model"], cwd=folder, env=environment, capture_output=True, text=True
        )
        self.seconds = time.perf_counter() - start
        if done.returncode != 0 or "*ERROR" in done.stdout:
            raise RuntimeError(done.stdout[-2000:])

    def fields(self, name: str, count: int) -> Any:
        """A block of results, such as DISP, by frame and for the first `count` node numbers."""
        frames = []
        for block in self.deck.with_suffix(".frd").read_text().split(f" -4  {name} ")[1:]:
            rows = re.findall(r"(?m)^ -1(.{10})(.*)$", block[: block.index("\n -3")])
            values = np.zeros((count, len(rows[0][1]) // 12))
            for number, text in rows:
                if int(number) <= count:
                    values[int(number) - 1] = re.findall(".{12}", text)
            frames.append(values)
        return np.array(frames)

    def eigenvalues(self) -> Any:
        """Frequencies, or load factors."""
        text = self.deck.with_suffix(".dat").read_text().split("P A R T I C")[0]
        rows = [line.split() for line in re.findall(r"(?m)^ +\d+ +-?0\.\d+E.*$", text)]
        return np.array([float(row[min(3, len(row) - 1)]) for row in rows])
