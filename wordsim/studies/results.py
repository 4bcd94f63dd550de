"""What a study returns."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd


class Tables(dict[str, pd.DataFrame]):
    """A study's tables by name. One that the materials could not support is absent."""

    def rows(self, name: str, /, **wanted: object) -> pd.DataFrame:
        """Select rows of a table.

        Parameters
        ----------
        name : str
        **wanted
            For each column, the value that it must have, or a list of those that it may have.

        Returns
        -------
        DataFrame
            Empty if the table is absent.
        """
        if name not in self:
            return pd.DataFrame()
        table = self[name]
        for column, values in wanted.items():
            table = table[table[column].isin(values if isinstance(values, list) else [values])]
        return table

    def by_seed(self, name: str, column: str, /, **wanted: object) -> "pd.Series[float]":
        """Average a column for each seed.

        Parameters
        ----------
        name, column : str
        **wanted
            As for `rows`.

        Returns
        -------
        Series
            Indexed by seed, and empty if there are no such rows.
        """
        rows = self.rows(name, **wanted)
        return (
            rows[column].astype(float).groupby(rows["seed"]).mean() if len(rows) else pd.Series(dtype=float)
        )


@dataclass(frozen=True, repr=False)
class Results:
    """A study's findings, the tables behind them, and notes on its materials and method.

    Attributes
    ----------
    study : str
        "reading", "phonotactics" or "neighbors".
    findings : DataFrame
        A row a claim, with the columns of the report's findings.csv.
    tables : dict of DataFrame
    lexicons : tuple of str
        The names of the lexicons that were used.
    notes : tuple of str
    seeds : int
    """

    study: str
    findings: pd.DataFrame
    tables: Tables
    lexicons: tuple[str, ...]
    notes: tuple[str, ...]
    seeds: int

    def __repr__(self) -> str:
        shown = self.findings[["finding", "source", "published", "simulated", "low", "high", "verdict"]]
        return shown.to_string(float_format="{:.3g}".format, na_rep="")

    def _repr_html_(self) -> str:
        return self.findings.to_html(float_format="{:.3g}".format, na_rep="", index=False)


def all_findings(results: Iterable[Results]) -> pd.DataFrame:
    """Put the findings of several studies in one table.

    Parameters
    ----------
    results : iterable of Results

    Returns
    -------
    DataFrame
    """
    return pd.concat([result.findings for result in results], ignore_index=True)
