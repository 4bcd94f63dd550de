"""Which experiments the study runs."""

from functools import partial

from wordsim.lexicons import english_large
from wordsim.studies.neighbors import experiments, simulations
from wordsim.studies.neighbors.materials import RealWords
from wordsim.studies.runner import Design, Experiment, Request, for_each_seed
from wordsim.studies.times import timed_words


def design(request: Request) -> Design:
    """Plan the paper's simulations, and then real-size tasks: in large English unless a lexicon is given."""
    lexicon = request.lexicon or english_large()
    written, spoken = RealWords(lexicon, "letters"), RealWords(lexicon, "phonemes")
    # Of several sheets for a task, the regression takes the largest one of decisions.
    timed = sorted(
        timed_words(request.sheets, lexicon), key=lambda sheet: (sheet.were_decided, len(sheet.table))
    )
    people = {"spoken" if sheet.were_heard else "written": sheet for sheet in timed}
    planned: list[Experiment] = [
        ("written words", partial(experiments.real_size, written, "written", people.get("written"))),
        ("the paper's simulations", simulations.table_one),
        ("the central principle", simulations.principle),
        ("the variations", simulations.variations),
        ("the changes to one parameter", simulations.one_at_a_time),
        ("the joint changes", simulations.jointly),
        ("spoken words", partial(experiments.real_size, spoken, "spoken", people.get("spoken"))),
        ("production", partial(experiments.real_size, spoken, "production")),
        ("the visual-world displays", partial(experiments.visual_world, spoken)),
        ("nonwords and primes", partial(experiments.nonwords_and_primes, written)),
        *for_each_seed("noisy production", partial(experiments.noisy_production, spoken), request.seeds),
    ]
    planned += [
        (f"the stimuli {name!r}", partial(experiments.own_sheet, written, spoken, name, sheet))
        for name, sheet in request.sheets.items()
        if name not in {sheet.name for sheet in timed if sheet.were_heard}
    ]
    planned += [
        (
            f"the times in {sheet.name!r}",
            partial(experiments.against_times, spoken if sheet.were_heard else written, sheet),
        )
        for sheet in timed
    ]
    notes = [
        "In the real lexicon, effects are slopes of the response time of correct trials, controlling "
        "length, log frequency and its square, the number of neighbours, and the duration where a sheet "
        "gives it, with intervals over words. Written words are decided on, and spoken ones recognised. The "
        "network's defaults were fitted to French decision times, but not to these contrasts. Perception "
        "there does not use the paper's parameters, so a result says more about this network than about "
        "theirs.",
        *(
            f"The {len(sheet.table):,} words of {sheet.name!r} that the lexicon has were taken as {task} "
            f"ones. The {task} effects, the network's and people's, are over those that the network gets "
            "right."
            for task, sheet in people.items()
        ),
    ]
    if request.sheets:
        notes.append(
            "The network's answers to your written words and displays are in the tables named stimuli."
        )
    return Design(planned, [lexicon], notes)
