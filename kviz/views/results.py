"""Tables of a frame's result: points with their clusters, the centers, and known classes."""

from dataclasses import replace

import numpy as np

from kviz.analysis.agreement import agreement
from kviz.analysis.summary import centers_in_data_units, cluster_costs
from kviz.arrays import Rows
from kviz.data.dataset import Source
from kviz.errors import InputError
from kviz.explain.frame import Frame
from kviz.explain.table import Column, Table, Values
from kviz.explain.tables.columns import cluster_column, list_column, number_column, point_column
from kviz.i18n import say
from kviz.runs.problem import Problem

NO_POINT = -1


def clusters_table(problem: Problem, frame: Frame) -> Table:
    """In the data's own units, even when the run is on z-scores."""
    dataset, rows = problem.dataset, np.arange(len(problem.dataset))
    columns = [point_column(problem, rows, with_place=False)]
    columns += map(number_column, dataset.columns, dataset.values.T)
    if dataset.classes:
        columns.append(list_column(say("column.class"), dataset.classes))
    if frame.labels is not None:
        columns.append(
            cluster_column(say("column.cluster"), np.array(frame.cluster_ids)[frame.labels])
        )
    table = Table(say("caption.clusters"), columns, len(rows), rows)
    return _lined_up(table, dataset.source) if dataset.source and dataset.source.absent else table


def _lined_up(table: Table, source: Source) -> Table:
    """With each point's row in its file, and an empty line for each row that is not a point.

    A sample that is mostly gaps gets the row numbers alone.
    """
    rows = source.rows[: table.size]
    gaps = np.array(source.absent if len(source.absent) <= len(rows) else (), np.intp)
    numbers = np.concatenate([rows, gaps])
    order = np.argsort(numbers)
    added = np.arange(len(rows), table.size)
    points = np.concatenate([np.where(order < len(rows), order, NO_POINT), added])

    def spaced(column: Column) -> Column:
        def values(lines: Rows) -> Values:
            is_point = points[lines] != NO_POINT
            found = column.values(points[lines][is_point])
            cells = np.full(len(lines), "", object)
            cells[is_point] = found
            return cells if isinstance(found, np.ndarray) else list(cells)

        rank = column.rank
        return Column(
            column.heading,
            values,
            rank=rank
            and (lambda lines: np.where(points[lines] == NO_POINT, np.nan, rank(points[lines]))),
        )

    written = [*map(str, (numbers[order] + 1).tolist()), *[""] * len(added)]
    columns = list(map(spaced, table.columns))
    # The name stays first and the cluster last, where programs look for them.
    place = -1 if table.columns[-1].clusters else len(columns)
    columns.insert(place, list_column(say("column.source_row"), written))
    return Table(table.caption, columns, len(points))


def centers_table(problem: Problem, frame: Frame) -> Table:
    dataset, centers = problem.dataset, centers_in_data_units(frame)
    columns = [cluster_column(say("column.cluster"), np.array(frame.cluster_ids, np.intp))]
    if frame.medoids is not None:
        names = point_column(problem, frame.medoids, with_place=False)
        columns.append(replace(names, heading=say("column.medoid")))
    columns += map(number_column, dataset.columns, centers.T)
    if frame.labels is not None:
        sizes = np.bincount(frame.labels, minlength=len(centers))
        columns.append(number_column(say("column.size"), sizes))
    return Table(say("caption.centers"), columns, len(centers))


def summary_table(problem: Problem, frame: Frame) -> Table:
    """The centers, each with its share of the cost."""
    table = centers_table(problem, frame)
    columns, name = [*table.columns], problem.algorithm.cost_name
    if frame.labels is not None:
        costs = cluster_costs(frame)
        shares = costs / (costs.sum() or 1)
        percents = [f"{share:.0%}" for share in shares.tolist()]
        columns.insert(1, columns.pop())  # the size is read first
        columns.append(
            list_column(say("summary.share", name=name), percents, rank=costs.__getitem__)
        )
    caption = "summary.in_units" if problem.settings.standardize else "summary.caption"
    return Table(say(caption), columns, table.size, frame.medoids)


def classes_table(problem: Problem, frame: Frame) -> Table:
    if not problem.dataset.classes or frame.labels is None:
        raise InputError("error.no_classes")
    found = agreement(problem.dataset.classes, frame.labels, len(frame.cluster_ids))
    columns = [list_column(say("column.class"), found.classes)]
    for number, counts in zip(frame.cluster_ids, found.counts.T, strict=True):
        columns.append(number_column(number + 1, counts, cluster=number, total=int(counts.sum())))
    return Table(say("caption.classes", index=found.adjusted_rand), columns, len(found.classes))
