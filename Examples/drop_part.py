"""Drops a part from a file into a box, as a soft elastic body: drop_part.py FOLDER PART.stl."""

import math
import sys
from pathlib import Path
from typing import Any

from paraview import simple
from showing import new_layout, output_folder, play, render_view, save, show_particles, show_walls


def drop_part(file: Path) -> tuple[Any, float]:
    """Builds the scene; returns its layout, and the time that makes the best picture."""
    if not file.is_file():
        sys.exit(f"There is no file {file}.")
    part = simple.OpenDataFile(str(file.resolve()))
    part.UpdatePipeline()
    bounds = part.GetDataInformation().GetBounds()
    low, high = bounds[::2], bounds[1::2]
    if part.GetDataInformation().GetNumberOfPoints() == 0 or low == high:
        sys.exit(f"{file} holds no geometry. Give a closed surface, such as an STL file.")

    # A file states no unit, so the part is centred, scaled to 1 m across, and tilted.
    scale = 1 / math.dist(low, high)
    centred = simple.Transform(Input=part)
    centred.Transform.Translate = [-(a + b) / 2 for a, b in zip(low, high, strict=True)]
    placed = simple.Transform(Input=centred)
    placed.Transform.Scale, placed.Transform.Rotate = [scale] * 3, [-55, 20, 25]
    placed.Transform.Translate = [0, 0.9, 0]

    body = simple.ParticleBody(Input=placed, Material="Elastic")
    body.Material.YoungsModulus = 1e6
    box = simple.Box(Center=[0, 0.75, 0], XLength=1.5, YLength=1.5, ZLength=1.5)
    walls = simple.ParticleWall(Input=box, Friction=0.4)
    solver = simple.MPMSolver(Input=[body, walls], EndTime=0.8, FrameInterval=0.02)
    play(solver, file.name, until=0.8)

    view = render_view()
    show_particles(solver, view, "VonMisesStress", (0, 2e5))
    show_walls(solver, view)
    view.CameraPosition, view.CameraFocalPoint = [1.2, 1.9, 3.4], [0, 0.55, 0]
    return new_layout(view), 0.46


if __name__ == "__main__":
    save(output_folder(), "part", part=drop_part(Path(sys.argv[2])))
