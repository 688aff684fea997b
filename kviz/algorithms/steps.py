"""What algorithms yield: a step, which is what happened as numbers, and the clusters after it."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Literal, TypeVar, dataclass_transform

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.kept import KeptLabels
from kviz.kernels.partition import Partition
from kviz.kernels.swaps import SwapEffect

StopReason = Literal["converged", "cycle", "iteration_limit"]
Kind = TypeVar("Kind")


@dataclass_transform(eq_default=False, frozen_default=True)
def record(kind: type[Kind]) -> type[Kind]:
    """A dataclass that mypy holds frozen. Freezing it at run time would slow every step."""
    return dataclass(slots=True, eq=False)(kind)


@record
class Clusters:
    #: A row for each cluster; no columns when the data is a matrix.
    centers: Floats
    medoids: Rows | None = None
    kept_labels: KeptLabels | None = None
    cost: float | None = None
    #: The lasting number of each center, where that is not its position.
    cluster_ids: tuple[int, ...] = ()
    #: Once k has changed, the first number that no cluster has had.
    next_id: int = 0

    @property
    def labels(self) -> Labels | None:
        """Positions in `centers`."""
        return self.kept_labels.array if self.kept_labels else None

    @property
    def ids(self) -> tuple[int, ...]:
        return self.cluster_ids or tuple(range(len(self.centers)))


@record
class Step:
    phase: ClassVar[str]
    _: KW_ONLY
    ends_iteration: bool = False
    stop: StopReason | None = None

    def distances(self, count: int, after: Clusters) -> int:
        """How many distances the textbook method measures for this step, on `count` points."""
        return 0


#: A `Partition` holds only until the next step. It spares a run that nobody watches the costs.
Steps = Iterator[tuple[Step, Clusters | Partition]]


@record
class Started(Step):
    phase = "start"
    #: The rows that the centers were taken from, if they were.
    rows: Rows | None = None


@record
class Assigned(Step):
    phase = "assign"
    changed: Rows
    tied: Rows

    def distances(self, count: int, after: Clusters) -> int:
        return count * len(after.centers)


@record
class AssignedToMedoids(Assigned):
    def distances(self, count: int, after: Clusters) -> int:
        return (count - len(after.centers)) * len(after.centers)


@record
class Moved(Step):
    phase = "move"


@record
class DrewFirst(Step):
    phase = "draw"
    row: int


@record
class Weighed(Step):
    phase = "weigh"
    weights: Floats
    is_squared: bool

    def distances(self, count: int, after: Clusters) -> int:
        return count * len(after.centers)


@record
class Drew(Step):
    phase = "draw"
    weighed: Weighed
    landed: float
    row: int


@record
class Built(Step):
    phase = "build"
    #: The rows that tie for the least cost. The first is the new medoid.
    best: Rows

    def distances(self, count: int, after: Clusters) -> int:
        return (count - len(after.centers) + 1) ** 2


@record
class Updated(Step):
    phase = "update"
    tied: Rows
    sizes: Rows

    def distances(self, count: int, after: Clusters) -> int:
        return int((self.sizes * (self.sizes - 1)).sum())


@dataclass(frozen=True, slots=True)
class Swap:
    outgoing: int
    incoming: int
    cost: float
    delta: float

    @classmethod
    def of(cls, effect: SwapEffect) -> "Swap":
        outgoing, incoming = (int(s.medoids[effect.cluster]) for s in (effect.before, effect.after))
        return cls(outgoing, incoming, effect.after.cost, effect.delta)


@record
class Tried(Step):
    phase = "trial"
    swap: Swap


@record
class Priced(Step):
    """Positions are in table order."""

    phase = "price"
    count: int
    tried: int
    cheapest: float
    chosen: int | None = None
    swap: Swap | None = None
    #: How many swaps tie for cheapest; None where the first improvement is taken.
    ties: int | None = None

    def distances(self, count: int, after: Clusters) -> int:
        return self.tried * (count - len(after.centers))


@record
class Swapped(Step):
    phase = "apply"
    swap: Swap
    changed: Rows
    tied: Rows


@record
class FoundNoSwap(Step):
    phase = "apply"
    priced: Priced
