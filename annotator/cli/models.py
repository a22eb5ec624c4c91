"""The entry and arguments of `subloc-models`."""

from collections.abc import Sequence

from ..options import whole_number
from .shell import Parser, guarded

PROGRAM = "subloc-models"


def main(arguments: Sequence[str] | None = None) -> int:
    return guarded(PROGRAM, _run, arguments)


def _run(arguments: Sequence[str]) -> int:
    from subloc.models.bayes import DEFAULT_VARIANT

    from .dataset import build_dataset
    from .evaluate import run_evaluation
    from .train import TRAINERS, train

    parser = Parser(PROGRAM, description="Builds training sets, trains location models, and scores them.")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("dataset", help="make a labelled table from a UniProt flat file")
    command.set_defaults(run=build_dataset)
    command.add_argument("entries", metavar="ENTRIES", help="the flat file; - for a pipe")
    command.add_argument("-o", "--output", default="-", metavar="FILE", help="default: standard output")
    command.add_argument("--no-plants", action="store_true", help="leave plants out")
    command.add_argument("--no-membrane", action="store_true", help="leave transmembrane proteins out")
    command.add_argument(
        "--single-location", action="store_true", help="leave out proteins with several locations"
    )
    command.add_argument(
        "--taylor-gram-types", action="store_true", help="use the phylum list of Taylor et al. 2006"
    )

    tables_help = "with the columns organism, location and sequence"
    command = commands.add_parser("train", help="train a model into a folder that --model accepts")
    command.set_defaults(run=train)
    command.add_argument("tables", nargs="+", metavar="TABLE", help=tables_help)
    command.add_argument("-o", "--output", required=True, metavar="FOLDER", help="a new or empty folder")
    command.add_argument("--kind", choices=TRAINERS, default="network", help="default: network")
    command.add_argument(
        "--as-published", action="store_true", help="keep only the rows that the method's paper would"
    )
    command.add_argument("--seed", type=whole_number(0), default=1, metavar="N", help="default: 1")

    command = commands.add_parser("evaluate", help="score models and other tools' predictions")
    command.set_defaults(run=run_evaluation)
    command.add_argument("tables", nargs="+", metavar="TABLE", help=tables_help)
    command.add_argument(
        "--model", action="append", default=[], metavar="NAME", help="may be repeated (default: network)"
    )
    command.add_argument(
        "--bayes-variant", default=DEFAULT_VARIANT, metavar="NAME", help="as in subloc-annotate"
    )
    command.add_argument(
        "--predictions", action="append", default=[], metavar="FILE", help="a table of calls by id"
    )
    command.add_argument(
        "--split", default="test", metavar="NAME", help="the rows to score, or all (default: test)"
    )
    command.add_argument(
        "--locations", default="", metavar="NAMES", help="score only rows with these locations"
    )
    command.add_argument("--json", action="store_true", help="print the figures as JSON")

    parsed = parser.parse_args(arguments)
    parsed.run(parsed)
    return 0
