"""Times the MPM cases in Taichi on the CPU. The three blocks are its own packaged example.

Run by itself, it times the two cubes of Scripts/check-device on a GPU.
"""

import runpy
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import taichi as ti
from cases import Block, ThreeBlocks, Timing


def packaged_example(case: ThreeBlocks, threads: int) -> dict[str, Any]:
    """The globals of mpm128.py without its window, compiled, and at the case's start."""
    source = (Path(ti.__file__).parent / "examples/simulation/mpm128.py").read_text()
    source = source[: source.index('print("[Hint]')]
    source = source.replace("ti.gpu", f"ti.cpu, cpu_max_num_threads={threads}")
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "mpm128.py"
        script.write_text(source.replace("quality = 1", f"quality = {case.quality}"))
        example = runpy.run_path(str(script))
        for kernel in ("reset", "substep", "reset"):
            example[kernel]()
    example["gravity"][None] = [0, -1]
    example["x"].from_numpy(case.points().reshape(-1, 2).astype(np.float32))
    return example


def seconds_for(step: Any, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        step()
    ti.sync()
    return time.perf_counter() - start


def time_three_blocks(case: ThreeBlocks, threads: int) -> Timing:
    example = packaged_example(case, threads)
    seconds = seconds_for(example["substep"], case.steps)
    return Timing(seconds, float(example["x"].to_numpy()[:, 1].mean(dtype=float)))


# Taichi's packaged 3D example has no solid, so this is the same scheme as in warp_side.py.
@ti.data_oriented
class Cube:
    def __init__(self, case: Block) -> None:
        self.cell, self.step, self.density = case.cell, case.step, case.density
        self.mu, self.lam = case.lame
        self.is_snow = case.material == "Snow"
        vector, matrix = ti.math.vec3, ti.math.mat3
        members = {"place": vector, "velocity": vector, "rate": matrix, "deformation": matrix}
        self.points = ti.Struct.field(
            {**members, "packing": float, "energy": float}, shape=case.count
        )
        self.grid = ti.Vector.field(4, float, shape=(case.nodes,) * 3)
        self.start(case)
        self.to_grid()
        self.from_grid()
        self.start(case)

    def start(self, case: Block) -> None:
        places, velocities, rate = (part.astype(np.float32) for part in case.start())
        self.points.place.from_numpy(places)
        self.points.velocity.from_numpy(velocities)
        self.points.rate.fill(rate.tolist())
        self.points.deformation.fill(np.eye(3).tolist())
        self.points.packing.fill(1)

    @ti.func
    def stencil(self, place):  # type: ignore[no-untyped-def]
        first = int(place / self.cell - 0.5)
        way = place / self.cell - first
        weights = [(1.5 - way) ** 2 / 2, 0.75 - (way - 1) ** 2, (way - 0.5) ** 2 / 2]
        return first, way, ti.Matrix.rows(weights)

    @ti.kernel
    def to_grid(self):  # type: ignore[no-untyped-def]
        for node in ti.grouped(self.grid):
            self.grid[node] = 0
        for p in self.points:
            left, middle, right = ti.svd(self.points[p].deformation)
            stretch = ti.Vector([middle[0, 0], middle[1, 1], middle[2, 2]])
            hardness = 1.0
            if ti.static(self.is_snow):
                kept = ti.math.clamp(stretch, 1 - 0.025, 1 + 0.0075)
                for a in ti.static(range(3)):
                    self.points[p].packing *= stretch[a] / kept[a]
                    middle[a, a] = kept[a]
                stretch = kept
                self.points[p].deformation = left @ middle @ right.transpose()
                hardness = ti.exp(10 * (1 - self.points[p].packing))
            dilation = stretch[0] * stretch[1] * stretch[2] - 1
            self.points[p].energy = hardness * (
                self.mu * (stretch - 1).norm_sqr() + self.lam / 2 * dilation**2
            )
            for a in ti.static(range(3)):
                middle[a, a] = 2 * self.mu * (stretch[a] - 1) * stretch[a]
                middle[a, a] += self.lam * (1 + dilation) * dilation
            push = hardness * 4 * self.step / (self.density * self.cell)
            affine = self.cell * self.points[p].rate - push * (left @ middle @ left.transpose())
            first, way, w = self.stencil(self.points[p].place)
            for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
                offset = ti.Vector([i, j, k])
                motion = ti.math.vec4(self.points[p].velocity + affine @ (offset - way), 1)
                self.grid[first + offset] += w[i, 0] * w[j, 1] * w[k, 2] * motion

    @ti.kernel
    def from_grid(self):  # type: ignore[no-untyped-def]
        for node in ti.grouped(self.grid):
            if self.grid[node].w > 0:
                self.grid[node] /= self.grid[node].w
        for p in self.points:
            first, way, w = self.stencil(self.points[p].place)
            velocity, rate = ti.math.vec3(0), ti.math.mat3(0)
            for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
                offset = ti.Vector([i, j, k])
                share = w[i, 0] * w[j, 1] * w[k, 2] * self.grid[first + offset].xyz
                velocity += share
                rate += 4 / self.cell * share.outer_product(offset - way)
            self.points[p].velocity, self.points[p].rate = velocity, rate
            self.points[p].place += self.step * velocity
            deformation = self.points[p].deformation
            self.points[p].deformation = deformation + self.step * rate @ deformation


def time_block(case: Block, threads: int, arch: Any = ti.cpu) -> Timing:
    ti.init(arch=arch, cpu_max_num_threads=threads, enable_fallback=False)
    cube = Cube(case)
    seconds = seconds_for(lambda: (cube.to_grid(), cube.from_grid()), case.steps)
    cube.to_grid()
    return Timing(seconds, float(cube.points.energy.to_numpy().mean(dtype=float)))


if __name__ == "__main__":
    for material, modulus, density in (("Elastic", 1e6, 1000), ("Snow", 1.4e5, 400)):
        block = Block(material, modulus, density, steps=200, side=215, step=0.01 / 215)
        rate = block.count * block.steps / time_block(block, 1, ti.cuda).seconds
        print(f"{material} in Taichi, {block.count:.3g} points: {rate:.3g} point-steps a second")
