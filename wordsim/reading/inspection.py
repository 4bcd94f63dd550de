"""Looking inside one reader: its patterns, its activations and its alignment."""

from typing import Any

import pandas as pd

from wordsim._core.arrays import Singles
from wordsim.lexicons import Items
from wordsim.models import Gives, verb
from wordsim.reading.codings.coding import Coding
from wordsim.reading.reader import Reader


class InspectionVerbs(Reader):
    """The methods of `ReadingModel` that show its workings."""

    @property
    def coding_(self) -> Coding:
        raise NotImplementedError

    @verb(Gives.VALUE)
    def encode(self, items: Items, *, pronunciations: Items | None = None) -> tuple[Any, Any]:
        """Give the patterns that training uses.

        Parameters
        ----------
        items, pronunciations
            As for `score`.

        Returns
        -------
        inputs, targets : array
            Under a whole-word coding, a row of flags for each item. In a target the sound units come first.
            Under the window coding, a row for each letter.
        """
        return self.coding_.encode(self._to_learn(items, pronunciations))

    @verb(Gives.VALUE)
    def activations(self, items: Items, layer: str = "hidden") -> Singles:
        """Give the activations of a layer.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
        layer : {"input", "hidden", "sound", "spelling"}
            Only the paper's reader recreates the spelling. The window reader gives each item's mean over its
            letters, or for "hidden-by-letter" and "sound-by-letter" the rows of `alignment`.

        Returns
        -------
        array
            One row an item.
        """
        return self.coding_.activations(self._without_targets(items), layer)

    @verb(Gives.ITEM_ROWS)
    def alignment(
        self, items: Items, *, pronunciations: Items | None = None, prefix: str = ""
    ) -> pd.DataFrame:
        """Show which phonemes the window reader gives to each letter, and how surprising they are.

        Parameters
        ----------
        items, pronunciations, prefix
            As for `score`.

        Returns
        -------
        DataFrame
            A row for each letter of each item, with its `position`, the `letter`, the phonemes of its `chunk`
            (empty if it is silent), their `chunk_stress`, and their `surprisal` in nats.
        """
        words = self._with_targets(items, pronunciations)
        rows, columns = self.coding_.align(words)
        return words.items.take(rows).with_results(columns, prefix).reset_index(drop=True)
