"""wordsim reproduce"""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim reproduce reading --seeds 5 --out report"


class Paper(StrEnum):
    reading = "reading"
    phonotactics = "phonotactics"
    neighbors = "neighbors"


@arguments.with_reading(arguments.LEXICON_OPTIONS)
def command(
    context: typer.Context,
    study: Annotated[Paper | None, typer.Argument(help="One paper.  [default: all three]")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the report, tables and figures here.")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many networks each finding rests on.")] = 10,
    lexicon: Annotated[str | None, typer.Option(metavar="FILE", help=arguments.LEXICON_HELP)] = None,
    stimuli: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A stimulus sheet; repeatable.")
    ] = None,
    stimuli_option: Annotated[list[str] | None, arguments.options_for("--stimuli")] = None,
    jobs: arguments.Jobs = None,
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Rerun the papers, and print each published result beside ours."""
    from wordsim import studies

    if out is not None:
        from wordsim.report.folder import existing_files

        targets.protect(context, existing_files(out), force)
        out.mkdir(parents=True, exist_ok=True)
    words = None if lexicon is None else inputs.lexicon_from(lexicon, reading)
    options = (reading if lexicon is None else {}) | arguments.assignments(stimuli_option)
    if not stimuli:
        inputs.refuse_unused(options, "--stimuli")
    sheets = [
        inputs.items_from(name, options, lexicon and "--stimuli-option").frame for name in stimuli or ()
    ]
    results = studies.reproduce(
        study and study.value,
        seeds=seeds,
        lexicon=words,
        stimuli=sheets,
        jobs=jobs,
        progress=output.shows_progress(),
    )
    for result in results:
        output.say(*(f"{result.study}: {note}" for note in result.notes))
    findings = studies.all_findings(results)
    output.emit_findings(findings)
    output.say(studies.count_findings(findings).to_string())
    if out is not None:
        from wordsim.report.folder import write_report

        page = write_report(results, out, command=shlex.join(["wordsim", *context.obj]))
        output.say(f"The report is in {page}")
