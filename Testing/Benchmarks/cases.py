"""The work that the plugin and its peers are timed on."""

from dataclasses import dataclass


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


@dataclass(frozen=True)
class Timing:
    """The seconds that the steps took, and the energy they left stored, to compare the sides by."""

    seconds: float
    elastic_energy: float


CASES: dict[str, Lattice | Block] = {
    "lattice-1e4": Lattice(side=100, steps=10000),
    "lattice-1e6": Lattice(side=1000, steps=500),
    "corotated-1e6": Block("Elastic", 1e6, 1000),
    "snow-1e6": Block("Snow", 1.4e5, 400),
}
