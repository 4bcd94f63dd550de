"""Which experiments the study runs."""

from functools import partial

from wordsim.lexicons import english_large
from wordsim.studies.neighbors import experiments, simulations
from wordsim.studies.neighbors.materials import Vocabulary
from wordsim.studies.runner import Design, Experiment, Request, for_each_seed


def design(request: Request) -> Design:
    """Plan the paper's simulations, and then real-size tasks: in large English unless a lexicon is given."""
    lexicon = request.lexicon or english_large()
    written, spoken = Vocabulary(lexicon, "letters"), Vocabulary(lexicon, "phonemes")
    planned: list[Experiment] = [
        ("the paper's simulations", simulations.table_one),
        ("the central principle", simulations.principle),
        ("the variations", simulations.variations),
        ("the changes to one parameter", simulations.one_at_a_time),
        ("the joint changes", simulations.jointly),
        ("written words", partial(experiments.real_size, written, "written")),
        ("spoken words", partial(experiments.real_size, spoken, "spoken")),
        ("production", partial(experiments.real_size, spoken, "production")),
        ("the visual-world displays", partial(experiments.visual_world, lexicon)),
        *for_each_seed("noisy production", partial(experiments.noisy_production, spoken), request.seeds),
    ]
    planned += [
        (f"the stimuli {name!r}", partial(experiments.own_sheet, lexicon, name, sheet))
        for name, sheet in request.sheets.items()
    ]
    notes = [
        "In the real lexicon, effects are slopes of the response time of correct trials, controlling length, "
        "frequency and the number of neighbours, with intervals over words."
    ]
    return Design(planned, [lexicon], notes)
