"""What an algorithm declares. Other code asks this, and never tests an algorithm's name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from kviz import limits
from kviz.algorithms.centers import CenterKind
from kviz.algorithms.steps import Clusters, Step, Steps, record
from kviz.arrays import Rows
from kviz.kernels.space import Space
from kviz.schemas import Schema

OptionValues = Mapping[str, Any]


@record
class RunTask:
    """All that an algorithm is told."""

    space: Space
    k: int
    seed: int
    options: OptionValues
    #: An outgoing and an incoming row, for PAM to try before its table.
    trial: tuple[int, int] | None = None

    def on(self, rows: Rows, **changes: Any) -> "RunTask":
        """The task for another algorithm that runs inside this one, on those rows alone."""
        points, metric = self.space.points.take(rows, 0), self.space.metric
        matrix = None if self.space.matrix is None else self.space.between_rows(rows, rows)
        return replace(self, space=Space(points, metric, matrix), trial=None, **changes)

    def inner_seed(self, number: int) -> int:
        """The seed of one of many draws. No run with another seed has it."""
        return self.seed + (number << 32)


#: Carries on from the given clusters.
Procedure = Callable[[RunTask, Clusters], Steps]


@dataclass(frozen=True)
class Algorithm:
    name: str
    menu_order: int
    #: Carries on to the end, from any clusters that it has reached or its start has completed.
    improve: Procedure
    #: The names of its lines of pseudo-code.
    code: tuple[str, ...]
    center: CenterKind
    #: J sums squared distances, and E plain ones.
    cost_name: Literal["J", "E"]
    #: The kinds of start that it takes, the default first.
    starts: tuple[str, ...]
    #: The algorithms that Compare sets beside it: the first that takes the data.
    rivals: tuple[str, ...]
    #: The groups of runs that restarts compare, as changes of settings. The last is the careful
    #: start, which the sweep uses too.
    restarts: Mapping[str, Mapping[str, str]] = field(
        default_factory=lambda: {"random": {"start": "random"}}
    )

    takes_matrix: bool = False
    max_points: int = limits.MAX_POINTS
    #: The one metric that it works in, if it does not take them all.
    metric: str | None = None
    options: type[Schema] = Schema
    #: The values of the options that come from the data when left out.
    options_from_data: Callable[[Space], OptionValues] | None = None
    #: An option that, when it is set, k may not exceed.
    bounds_k: str | None = None

    #: Adds to fewer than k centers until there are k.
    seed: Procedure | None = None
    #: Whether every start is seeded, so that given rows are only the first few.
    always_seeds: bool = False
    #: Frame 0 of an algorithm that needs no starting centers.
    opening: Callable[[RunTask], tuple[Step, Clusters]] | None = None
    #: How many iterations it takes, if it ends after a set number and not by converging.
    iterations: Callable[[RunTask], int] | None = None

    #: The algorithm under which the menu groups it.
    variant_of: str | None = None
    #: For an algorithm that chooses its own k, the one that stands in where k must be fixed.
    stand_in: str | None = None
    #: The algorithm to offer for more than `max_points`.
    for_more_points: str | None = None
    #: An algorithm that can improve on its result, starting from its last centers.
    sequel: str | None = None

    #: About how many arithmetic terms one step takes, if not as usual for its kind of center.
    step_terms: Callable[[RunTask], int] | None = None
    #: The least cost of any k clusters, or None where there are too many to try.
    optimum: Callable[[Space, int], float | None] = lambda space, k: None
    #: Given k, the options that keep an exercise short enough to work by hand.
    paper_options: Callable[[int], OptionValues] = lambda k: {}
