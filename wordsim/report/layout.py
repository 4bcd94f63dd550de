"""The parts of the page: a chapter for each model, a section for each topic, and its panels."""

from collections.abc import Callable, Iterator
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wordsim.report.pictures import new_figure
from wordsim.studies.results import Tables


class Panel:
    """One plot of some rows of one table.

    `name` names its files, and `arguments` follow the rows in the call of `plot`. The other keywords select
    the rows. With `each`, there is a numbered panel for each value of that column.
    """

    def __init__(
        self,
        name: str,
        table: str,
        plot: Callable[..., Axes],
        *arguments: Any,
        each: str = "",
        **where: object,
    ) -> None:
        self.name, self.table, self.plot, self.arguments = name, table, plot, arguments
        self.each, self.where = each, where

    def drawn(self, tables: Tables) -> Iterator[tuple[str, Figure]]:
        """Each figure with its name. There is none if the study has no such rows."""
        rows = tables.rows(self.table, **self.where)
        parts = {self.name: rows} if len(rows) else {}
        if parts and self.each:
            groups = rows.groupby(self.each, sort=False)
            parts = {f"{self.name}_{number}": part for number, (_, part) in enumerate(groups, 1)}
        for name, part in parts.items():
            figure = new_figure()
            self.plot(part, *self.arguments, ax=figure.add_subplot())
            # Laying out costs as much as drawing, so it is done once for all formats.
            figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
            figure.set_layout_engine("none")
            yield name, figure


class Section:
    """The findings on one `topic`, with the panels that show them."""

    def __init__(self, topic: str, title: str, caption: str, *panels: Panel) -> None:
        self.topic, self.title, self.caption, self.panels = topic, title, caption, panels


class Chapter:
    """One model: a few lines for a newcomer, the name of the panel that goes with them, and the detail."""

    def __init__(self, title: str, summary: str, picture: str, *sections: Section) -> None:
        self.title, self.summary, self.picture, self.sections = title, summary, picture, sections
