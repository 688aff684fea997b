"""What is written in a still: the names of points and centers, and remarks on them."""

import numpy as np

from kviz.i18n import render, say
from kviz.i18n.numbers import format_number
from kviz.views.still.labels import Label, Labeller, shortened
from kviz.views.still.marks import MOST_NAMED, MOST_NUMBERED, Marks
from kviz.views.still.pen import Pen, group

MOST_NAMED_CENTERS = 20
MOST_MEASURED_PULLS = 5
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def words(marks: Marks, pen: Pen, language: str) -> str:
    picture, ringed = marks.picture, np.vstack([marks.centers, *marks.ghosts])
    ring_size, drawn = marks.center_size + 4, slice(0 if marks.is_cloud else None)
    labeller = Labeller(
        marks.plane,
        np.vstack([marks.points[drawn], ringed]),
        np.append(marks.sizes[drawn], [ring_size] * len(ringed)),
        [*marks.spokes, *marks.links, *(path[-2:] for path in marks.trails if len(path) > 1)],
    )
    around_ring = 0.85 * ring_size

    def at_row(row: int, text: str, colour: str, *, is_optional: bool = False) -> Label:
        is_ringed = (ringed == marks.points[row]).all(axis=1).any()
        clearance = around_ring if is_ringed else marks.sizes[row]
        return Label(marks.points[row], clearance, text, pen.colour(colour), 19, is_optional)

    names = [
        at_row(row, name, "ink", is_optional=True) for row, name in enumerate(_names(marks, pen))
    ]
    badges = []
    if picture.names_centers and len(marks.centers) <= MOST_NAMED_CENTERS:
        for position, pixel in enumerate(marks.centers):
            cluster, name = picture.ids[position], "" if names else _medoid_name(marks, position)
            text = f"c{str(cluster + 1).translate(SUBSCRIPTS)} {name}".strip()
            colour = pen.colour("ink") if marks.is_cloud else pen.of_cluster(cluster)
            badges.append(Label(pixel, around_ring, text, colour, 19 if name else 24))
    remarks = [
        at_row(row, text, "good" if is_gain else "bad")
        for row, (text, is_gain) in picture.changes.items()
    ]
    remarks += [
        Label(pixel, around_ring, ghost.text, pen.colour(ghost.colour))
        for pixel, ghost in zip(marks.ghosts, picture.ghosts, strict=True)
        if ghost.text
    ]
    for position, (_, length) in picture.pulls.items():
        if len(picture.pulls) <= MOST_MEASURED_PULLS:
            pulled = say("ui.unmoved") if length == "0" else say("ui.pulled", distance=length)
            text = render(pulled, language)
            remarks.append(Label(marks.centers[position], ring_size, text, pen.colour("accent")))
    layers = ("names", names, None), ("badges", badges, "700"), ("remarks", remarks, "700")
    return "".join(
        group(name, [*map(labeller.written, labels)], font_weight=weight, **pen.clearing())
        for name, labels, weight in layers
    )


def _medoid_name(marks: Marks, position: int) -> str:
    medoids, names = marks.picture.medoids, marks.dataset.names
    return shortened(names[int(medoids[position])]) if names and medoids is not None else ""


def _names(marks: Marks, pen: Pen) -> list[str]:
    """On paper no one can point at a point to learn its number."""
    dataset = marks.dataset
    if len(dataset) > (MOST_NAMED if dataset.names or pen.is_paper else MOST_NUMBERED):
        return []
    # On a number line a row's number would pass for its value.
    if marks.is_line and not dataset.names:
        return [format_number(value) for value in marks.places[:, 0].tolist()]
    return [shortened(dataset.name(row)) for row in range(len(dataset))]
