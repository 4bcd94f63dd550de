"""The parts of the page: a chapter for each model, a section for each topic, and its panels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wordsim.report.pictures import new_figure
from wordsim.studies.results import Tables


class Panel:
    """One plot of some rows of one table.

    `name` names its files. `where` selects the rows, and `arguments` and `options` follow them in the call of
    `plot`. With `each`, there is a numbered panel for each value of that column.
    """

    def __init__(
        self,
        name: str,
        table: str,
        plot: Callable[..., Axes],
        *arguments: Any,
        where: Mapping[str, object] | None = None,
        each: str | None = None,
        **options: Any,
    ) -> None:
        self.name, self.table, self.where, self.each = name, table, where or {}, each
        self.plot, self.arguments, self.options = plot, arguments, options

    def drawn(self, tables: Tables) -> Iterator[tuple[str, Figure]]:
        """Each figure with its name. There is none if the study has no such rows."""
        rows = tables.rows(self.table, **self.where)
        parts = {self.name: rows} if len(rows) else {}
        if parts and self.each:
            groups = rows.groupby(self.each, sort=False)
            parts = {f"{self.name}_{number}": part for number, (_, part) in enumerate(groups, 1)}
        for name, part in parts.items():
            figure = new_figure()
            self.plot(part, *self.arguments, **self.options, ax=figure.add_subplot())
            # Laying out costs as much as drawing, so it is done once for all formats.
            figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
            figure.set_layout_engine("none")
            yield name, figure


@dataclass(frozen=True)
class Section:
    """The findings on one `topic`, with the panels that show them."""

    topic: str
    title: str
    caption: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Chapter:
    """One model: a few lines for a newcomer, the name of the panel that goes with them, and the detail."""

    title: str
    summary: str
    picture: str
    sections: Sequence[Section]
