"""Does what the command's arguments ask."""

import argparse
import inspect
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..api import Annotator, Progress
from ..config_file import ConfigFile, read_config
from ..configuration import DEFAULT_STAGES, choose_stages
from ..errors import StageError, UsageError
from ..inputs import STANDARD_STREAM
from ..registry import distribution, installed_stages, load_stage
from .annotate import PROGRAM
from .arguments import described, full_parser, given_options, stage_parser
from .shell import complain

EXTRA_OUTPUTS = ("table", "proteins", "report", "multiqc", "candidates")


def run(arguments: Sequence[str]) -> int:
    choice, _ = stage_parser().parse_known_args(arguments)
    if choice.list_stages:
        print("\n".join(_stage_descriptions()))
        return 0
    file = read_config(choice.config) if choice.config else ConfigFile()
    parsed = full_parser(choose_stages(file, choice.stages, choice.add_stage).with_standby).parse_all(
        arguments
    )
    annotator = Annotator(
        config=file, stages=choice.stages, add_stages=choice.add_stage, **given_options(parsed)
    )
    if parsed.print_config:
        print(annotator.configuration.as_yaml(), end="")
        return 0
    if parsed.batch or parsed.outdir:
        return _run_batch(annotator, parsed)
    if parsed.input is None:
        raise UsageError("give an INPUT, as in `subloc-annotate genome.gff genome.fa` (see --help)")
    # Standard output takes the result, unless another output asks for it.
    is_taken = any(getattr(parsed, name) == STANDARD_STREAM for name in EXTRA_OUTPUTS)
    output = parsed.output or (None if is_taken else STANDARD_STREAM)
    with _progress_bar("protein", parsed.quiet) as progress:
        summary = annotator.annotate(
            parsed.input, parsed.genome, output=output, progress=progress, **_output_settings(parsed)
        )
    if not parsed.quiet:
        print(summary, file=sys.stderr)
    return 0


def _output_settings(parsed: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(parsed, name) for name in ("format", "ncbi", "select", "mature", *EXTRA_OUTPUTS)}


def _run_batch(annotator: Annotator, parsed: argparse.Namespace) -> int:
    from ..batch import run_batch

    if not (parsed.batch and parsed.outdir):
        raise UsageError("--batch and --outdir go together")
    if parsed.input or parsed.output:
        raise UsageError("with --batch the sheet names the inputs and --outdir takes the outputs")
    with _progress_bar("genome", parsed.quiet) as progress:
        result = run_batch(
            annotator, parsed.batch, parsed.outdir, progress=progress, **_output_settings(parsed)
        )
    for sample, error in result.failures.items():
        complain(PROGRAM, f"sample {sample}: {error}")
    if not parsed.quiet:
        print(result, file=sys.stderr)
    return 1 if result.failures else 0


@contextmanager
def _progress_bar(unit: str, quiet: bool) -> Iterator[Progress | None]:
    if quiet or not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    # Under `script` and in containers a terminal may report no size, and tqdm would then draw nothing.
    columns, rows = os.get_terminal_size(sys.stderr.fileno())
    with tqdm(desc="Reading", unit=unit, leave=False, ncols=(columns or 80) - 1, nrows=rows or 24) as bar:

        def show(done: int, total: int) -> None:
            if bar.total != total:
                bar.set_description("Predicting", refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)

        yield show


def _stage_descriptions() -> Iterator[str]:
    installed = installed_stages()
    for name in dict.fromkeys([*DEFAULT_STAGES, *installed]):
        try:
            stage = load_stage(name, installed)
        except StageError as error:
            yield f"{name}\n  {error}"
            continue
        by_default = ", runs by default" if name in DEFAULT_STAGES else ""
        yield f"{name} ({distribution(installed[name][0])}{by_default})"
        yield from (f"  {line}" for line in inspect.cleandoc(stage.__doc__ or "").splitlines()[:1])
        for declaration in ("needs", "follows", "provides", "results"):
            if items := getattr(stage, declaration):
                yield f"  {declaration}: {', '.join(items)}"
        yield from (f"  --{option.name}: {described(option)}" for option in stage.options)
