"""The work that the plugin and its peers are timed on."""

from dataclasses import dataclass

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
class Timing:
    """The seconds that the work took, and an energy or deflection to compare the sides by."""

    seconds: float
    result: float


CASES: dict[str, Lattice | Block | Beam | Bracket] = {
    "lattice-1e4": Lattice(side=100, steps=10000),
    "lattice-1e6": Lattice(side=1000, steps=500),
    "corotated-1e6": Block("Elastic", 1e6, 1000),
    "snow-1e6": Block("Snow", 1.4e5, 400),
    "equilibrium-1e5": Beam(rows=132),
    "fea-linear": Bracket(0.025, large_deflection=False),
    "fea-large": Bracket(0.025, large_deflection=True),
}
