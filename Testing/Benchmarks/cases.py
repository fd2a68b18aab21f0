"""The work that the plugin and its peers are timed on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROW_HEIGHT: float = 3**0.5 / 2


@dataclass(frozen=True)
class Lattice:
    """A free triangular lattice of unit springs and masses, spinning about its centre."""

    side: int
    steps: int
    step: float = 0.2

    @property
    def count(self) -> int:
        return self.side**2

    @property
    def spin(self) -> float:
        return 0.2 / self.side


@dataclass(frozen=True)
class Block:
    """A unit cube of 8 material points a cell, spinning and drifting, without gravity."""

    material: str
    youngs_modulus: float
    density: float
    steps: int = 100
    side: int = 100
    step: float = 2e-4
    poissons_ratio: float = 0.2
    spin: float = 6
    drift: float = 1

    @property
    def count(self) -> int:
        return self.side**3

    @property
    def cell(self) -> float:
        return 2 / self.side

    @property
    def nodes(self) -> int:
        """Along each side of a dense grid that just holds the run."""
        return self.side // 2 + 16

    @property
    def lame(self) -> tuple[float, float]:
        mu = self.youngs_modulus / (2 * (1 + self.poissons_ratio))
        return mu, 2 * mu * self.poissons_ratio / (1 - 2 * self.poissons_ratio)

    def start(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The places in that grid, the velocities, and their gradient."""
        points = (np.indices((self.side,) * 3).reshape(3, -1).T + 0.5) / self.side - 0.5
        rate = np.array([[0, -self.spin, 0], [self.spin, 0, 0], [0, 0, 0]])
        return points + self.nodes // 2 * self.cell, points @ rate.T + [self.drift, 0, 0], rate


@dataclass(frozen=True)
class ThreeBlocks:
    """The liquid, jelly and snow of Taichi's mpm128 example, at its `quality`."""

    quality: int = 1
    steps: int = 3000

    @property
    def count(self) -> int:
        return 9000 * self.quality**2

    @property
    def cell(self) -> float:
        return 1 / (128 * self.quality)

    @property
    def step(self) -> float:
        return 1e-4 / self.quality

    def points(self) -> np.ndarray:
        """By block, from C++'s minstd_rand."""
        state, numbers = 1, []
        for _ in range(2 * self.count):
            state = state * 48271 % 2147483647
            numbers.append(state / 2147483647)
        corners = np.array([[[0.3 + 0.1 * block, 0.05 + 0.32 * block]] for block in range(3)])
        points: np.ndarray = corners + 0.2 * np.reshape(numbers, (3, -1, 2))
        return points


@dataclass(frozen=True, kw_only=True)
class Grains:
    """Hertz-Mindlin spheres in a container. `radius` is the smallest."""

    count: int
    steps: int
    step: float = 5e-5
    radius: float = 0.005
    density: float = 2500
    youngs_modulus: float = 1e7
    poissons_ratio: float = 0.3
    friction: float = 0.5
    restitution: float = 0.5
    gravity: tuple[float, float, float] = (0, -1, 0)
    box: tuple[float, float, float]
    axis: int = 1  # The two sides are compared by the mean displacement along it.

    def start(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The centres, the radii and the velocities."""
        raise NotImplementedError

    def scattered(self, radii: np.ndarray) -> np.ndarray:
        """Places for any of these in the box, layer by layer, each at random in a cubic cell."""
        counts = (np.array(self.box) / (2.1 * radii.max())).astype(int)
        cell = np.array(self.box) / counts
        sites = np.indices(counts[[1, 0, 2]]).reshape(3, -1).T[:, [1, 0, 2]]
        room = 0.99 * (cell / 2 - radii.max())
        jitter = np.random.default_rng(1).uniform(-1, 1, sites.shape)
        places: np.ndarray = (sites + 0.5) * cell + room * jitter
        return places


@dataclass(frozen=True, kw_only=True)
class PackedBed(Grains):
    """A random close packing of equal spheres in a box, sheared and tilted so that it slides."""

    gravity: tuple[float, float, float] = (0.6, -0.8, 0)
    box: tuple[float, float, float] = (0.72, 0.3, 0.68)
    axis: int = 0
    shear: float = 2
    file: Path = Path(__file__).resolve().parents[2] / "build/peers/bed.npy"

    def start(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        centres = np.load(self.file)
        return (
            centres,
            np.full(self.count, self.radius),
            np.outer(centres[:, 1], [self.shear, 0, 0]),
        )


@dataclass(frozen=True, kw_only=True)
class SettlingBed(Grains):
    """Spheres that start apart in a box, and fall into a bed."""

    size_ratio: float = 1

    def start(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        random = np.random.default_rng(2)
        radii = self.radius * random.uniform(1, self.size_ratio, self.count)
        return self.scattered(radii)[: self.count], radii, random.normal(0, 0.1, (self.count, 3))


@dataclass(frozen=True, kw_only=True)
class Drum(Grains):
    """Two sizes in a drum that fills the box and turns about z. Each side chooses its own step."""

    spin: float = 3
    sides: int = 100
    rings: int = 50
    axis: int = 0

    def start(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        radii = self.radius * np.random.default_rng(2).choice([1, 1.4], self.count)
        centres, half = self.scattered(radii), self.box[0] / 2
        inside = np.linalg.norm(centres[:, :2] - half, axis=1) < half - 1.1 * radii.max()
        return centres[inside][: self.count], radii, np.zeros((self.count, 3))


@dataclass(frozen=True)
class Beam:
    """A 2 x 0.3 m cantilever of springs, which 1 N on its end bends far, brought to rest."""

    rows: int
    stiffness: float = 1000

    @property
    def spacing(self) -> float:
        return 0.3 / (self.rows * ROW_HEIGHT)

    @property
    def columns(self) -> int:
        return round(2 / self.spacing)


@dataclass(frozen=True)
class Bracket:
    """The part of calculix.py, on one mesh for both sides."""

    element_size: float
    large_deflection: bool


@dataclass(frozen=True)
class MetalBracket:
    """The same part, loaded past yield or vibrating. CalculiX runs the deck that is written."""

    element_size: float
    analysis: str


@dataclass(frozen=True)
class Timing:
    """The seconds that the work took, and an energy or a distance to compare the sides by."""

    seconds: float
    result: float


Stepping = Lattice | Grains | Block | ThreeBlocks

CASES: dict[str, Stepping | Beam | Bracket | MetalBracket] = {
    "lattice-1e4": Lattice(side=100, steps=10000),
    "lattice-1e6": Lattice(side=1000, steps=1000),
    "packed-1e5": PackedBed(count=100000, steps=1500),
    "settling-2e3": SettlingBed(count=2000, steps=10000, box=(0.13, 0.2, 0.13)),
    "settling-2e4": SettlingBed(count=23500, steps=4000, box=(0.33, 0.33, 0.33)),
    "graded-1e4": SettlingBed(count=10000, steps=8000, box=(0.47, 0.5, 0.47), size_ratio=2),
    "drum-1e4": Drum(count=10000, steps=20000, box=(0.4, 0.4, 0.36)),
    "blocks-9e3": ThreeBlocks(),
    "blocks-144e3": ThreeBlocks(quality=4, steps=2400),
    "corotated-1e6": Block("Elastic", 1e6, 1000),
    "snow-1e6": Block("Snow", 1.4e5, 400),
    "equilibrium-1e5": Beam(rows=132),
    "fea-linear": Bracket(0.025, large_deflection=False),
    "fea-large": Bracket(0.025, large_deflection=True),
    "fea-plastic": MetalBracket(0.05, "Equilibrium"),
    "fea-modes": MetalBracket(0.035, "Modes"),
}
