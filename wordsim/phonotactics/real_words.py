"""The forms that a pseudoword may not have."""

from collections.abc import Iterable, Mapping, Sequence

from wordsim.lexicons import Lexicon, english_large
from wordsim.phonotactics.forms import Form


class RealWords:
    """The forms of some lexicons and, where their language is known, of the words that they lack."""

    def __init__(self, lexicons: Sequence[Lexicon], form: str) -> None:
        self._forms: set[Form | None] = set()
        self._spellings: Mapping[str, float] = {}
        for lexicon in lexicons:
            self.add(lexicon.sequences(form))
        language, notation = lexicons[0].language, lexicons[0].notation
        if form == "letters" and language is not None:
            import wordfreq

            if language in wordfreq.available_languages():
                self._spellings = wordfreq.get_frequency_dict(language)
        elif form == "phonemes" and (language, notation) == ("en", "arpabet"):
            self.add(english_large().sequences(form))

    def add(self, forms: Iterable[Form | None]) -> None:
        self._forms.update(forms)

    def __contains__(self, form: Form) -> bool:
        # wordfreq folds case fully, and so writes ß as ss.
        return form in self._forms or (isinstance(form, str) and form.casefold() in self._spellings)
