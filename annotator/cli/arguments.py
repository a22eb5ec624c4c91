"""The command's arguments. The chosen stages add their own."""

import argparse
from collections.abc import Mapping, Sequence

from ..configuration import ENGINE_OPTIONS
from ..errors import StageError, UsageError, unknown_name
from ..formats.catalogue import FORMATS
from ..options import Option, as_text, names
from ..stage import Stage
from .annotate import PROGRAM
from .shell import Parser

OPTION_PREFIX = "option:"


class AnnotateParser(Parser):
    def parse_all(self, arguments: Sequence[str]) -> argparse.Namespace:
        flags = [flag for action in self._actions for flag in action.option_strings]
        parsed, unknown = self.parse_known_intermixed_args(arguments)
        for argument in unknown:
            if argument.startswith("-"):
                raise UsageError(unknown_name("option", argument.partition("=")[0], flags))
        if unknown:
            self.error(f"'{unknown[0]}' is one argument too many: for several genomes, use --batch")
        return parsed


def stage_parser() -> Parser:
    """Just the arguments that decide which others exist."""
    parser = Parser(add_help=False, allow_abbrev=False)
    group = parser.add_argument_group("stages")
    group.add_argument(
        "--config", metavar="FILE", help="YAML file of stages and options, which flags override"
    )
    group.add_argument(
        "--stages", type=names, metavar="NAMES", help="the stages to run, in order, joined by commas"
    )
    group.add_argument(
        "--add-stage",
        action="extend",
        type=names,
        default=[],
        metavar="NAME",
        help="run this stage after the others",
    )
    group.add_argument(
        "--domains",
        action="append_const",
        const="domains",
        dest="add_stage",
        help="add the stage that locates a membrane protein's large loops",
    )
    group.add_argument("--list-stages", action="store_true", help="describe the installed stages")
    group.add_argument(
        "--print-config", action="store_true", help="print the effective configuration as YAML"
    )
    return parser


def full_parser(stages: Mapping[str, type[Stage]]) -> AnnotateParser:
    parser = AnnotateParser(
        PROGRAM,
        usage="%(prog)s INPUT [GENOME] [options]\n       %(prog)s --batch SHEET --outdir DIR [options]",
        description="Predicts where in the cell each protein lives, and writes it into the annotation.",
        parents=[stage_parser()],
        allow_abbrev=False,
    )
    parser.add_argument(
        "input",
        nargs="?",
        metavar="INPUT",
        help="GFF3, GTF, GenBank, EMBL, UniProt or protein FASTA; - for a pipe",
    )
    parser.add_argument(
        "genome", nargs="?", metavar="GENOME", help="the genome's FASTA, unless INPUT holds it"
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress bar and no summary")

    outputs = parser.add_argument_group("outputs")
    outputs.add_argument("-o", "--output", metavar="FILE", help="the result (default: standard output)")
    outputs.add_argument("--format", metavar="NAME", help=f"{', '.join(FORMATS)} (default: the input's own)")
    outputs.add_argument("--table", metavar="FILE", help="also write the table")
    outputs.add_argument("--proteins", metavar="FILE", help="also write the translations")
    outputs.add_argument("--report", metavar="FILE", help="also write an HTML report")
    outputs.add_argument(
        "--multiqc", metavar="FILE", help="also write counts for MultiQC; name it *_mqc.json"
    )
    outputs.add_argument("--candidates", metavar="FILE", help="also rank a bacterium's exposed proteins")
    outputs.add_argument("--ncbi", action="store_true", help="write qualifiers that are safe to submit")
    outputs.add_argument(
        "--select",
        action="extend",
        type=names,
        default=[],
        metavar="LOCATIONS",
        help="keep only these in --proteins",
    )
    outputs.add_argument("--mature", action="store_true", help="cut signal peptides off in --proteins")

    batch = parser.add_argument_group("many genomes")
    batch.add_argument("--batch", metavar="SHEET", help="table with the columns sample, input and genome")
    batch.add_argument("--outdir", metavar="DIR", help="where the batch's files go")

    declared: dict[str, Option] = {}
    groups = {"genome and machine": ENGINE_OPTIONS} | {
        f"stage {name}": kind.options for name, kind in stages.items()
    }
    for title, options in groups.items():
        group = parser.add_argument_group(title)
        for option in options:
            try:
                # Stages that declare one name share one flag.
                if option.name not in declared or declared[option.name].is_switch != option.is_switch:
                    _add_option(group, declared.setdefault(option.name, option))
            except argparse.ArgumentError as error:
                raise StageError(f"{title}: its option --{option.name} clashes with another") from error
    return parser


def _add_option(group: argparse._ArgumentGroup, option: Option) -> None:
    flag, dest = f"--{option.name}", OPTION_PREFIX + option.name
    description = described(option).replace("%", "%%")
    if option.is_switch:
        action = argparse.BooleanOptionalAction
        group.add_argument(flag, action=action, dest=dest, default=argparse.SUPPRESS, help=description)
    else:
        # Lists add up when their flag is repeated.
        group.add_argument(
            flag,
            action="append" if isinstance(option.default, tuple) else "store",
            dest=dest,
            default=argparse.SUPPRESS,
            metavar=option.metavar or ("NAME" if option.choices else "VALUE"),
            help=description,
        )


def described(option: Option) -> str:
    choices = f" [{', '.join(option.choices)}]" if option.choices else ""
    default = as_text(option.default)
    return option.help + choices + (f" (default: {default})" if default else "")


def given_options(parsed: argparse.Namespace) -> dict[str, object]:
    return {
        name.removeprefix(OPTION_PREFIX): value
        for name, value in vars(parsed).items()
        if name.startswith(OPTION_PREFIX)
    }
