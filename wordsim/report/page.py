"""The report as one page that needs no other file."""

import platform
from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from wordsim._core.version import VERSION
from wordsim._kernels import isa
from wordsim.report.style import Figure
from wordsim.studies.findings import Results, scoreboard

PAPERS = {
    "reading": (
        "Reading",
        "Seidenberg, M. S., & McClelland, J. L. (1989). A distributed, developmental model of word "
        "recognition and naming. Psychological Review, 96, 523–568.",
    ),
    "phonotactics": (
        "Phonotactics",
        "Stoianov, I., & Nerbonne, J. Their study of Dutch phonotactics in simple recurrent networks.",
    ),
    "neighbors": (
        "Neighbour effects",
        "Chen, Q., & Mirman, D. (2012). Competition and cooperation among similar representations: Toward a "
        "unified account of facilitative and inhibitory effects of lexical neighbors. Psychological Review.",
    ),
}


def render_page(
    studies: Sequence[Results],
    figures: Mapping[str, Sequence[Figure]],
    pictures: Mapping[tuple[str, str], bytes],
    command: str | None,
) -> str:
    """`pictures` has the SVG of each study's panels, by name."""
    templates = Environment(
        loader=PackageLoader("wordsim.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    libraries = {name: version(name) for name in ("numpy", "scipy", "pandas", "matplotlib", "wordfreq")}
    return templates.get_template("report.html").render(
        studies=studies,
        papers=PAPERS,
        scoreboards={result.study: scoreboard(result.findings) for result in studies},
        figures=figures,
        pictures={key: b64encode(svg).decode() for key, svg in pictures.items()},
        command=command,
        versions={"wordsim": VERSION, "Python": platform.python_version(), **libraries},
        instruction_set=isa.name(),
    )
