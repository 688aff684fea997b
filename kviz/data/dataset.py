"""The data that a run clusters: points, or a matrix of dissimilarities."""

from dataclasses import dataclass

from kviz.arrays import Floats, frozen


@dataclass(frozen=True, eq=False)
class Dataset:
    """`values` has a row per point: its coordinates or, in a matrix, its dissimilarities."""

    values: Floats
    is_matrix: bool = False
    names: tuple[str, ...] | None = None
    columns: tuple[str, ...] = ()
    classes: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        frozen(self.values)

    def __len__(self) -> int:
        return len(self.values)

    def name(self, row: int) -> str:
        return self.names[row] if self.names else str(row)
