"""Chooses the stages and settles every option, before any work."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .codons import KNOWN_CODES
from .config_file import ConfigFile, config_text
from .errors import UsageError, unknown_name
from .options import Option, names, whole_number
from .registry import checked_stage, installed_stages, load_built_in, load_stage
from .stage import Stage

DEFAULT_STAGES = ("organism", "trim", "transmembrane", "location")
STANDBY_STAGE = "refine"  # joins the chosen ones when one of its switches is on

StageChoice = str | type[Stage]


def _genetic_code(text: str) -> int:
    if not text.isdecimal() or int(text) not in KNOWN_CODES:
        raise ValueError(f"'{text}' is not one of NCBI's tables: {', '.join(map(str, KNOWN_CODES))}")
    return int(text)


ENGINE_OPTIONS = (
    Option(
        "genetic-code", None, "NCBI table, overriding the file's and the inferred", _genetic_code, metavar="N"
    ),
    Option("mitochondrial", (), "names of mitochondrial sequences, joined by commas", names, metavar="NAMES"),
    Option("plastid", (), "names of plastid sequences, joined by commas", names, metavar="NAMES"),
    Option("threads", None, "threads to use; auto is every CPU allowed", whole_number(1), metavar="N"),
)


class ChosenStages(NamedTuple):
    listed: Mapping[str, type[Stage]]
    with_standby: Mapping[str, type[Stage]]


class ConfiguredStage(NamedTuple):
    kind: type[Stage]
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Configuration:
    engine: Mapping[str, Any]
    stages: Mapping[str, ConfiguredStage]
    switches: Sequence[str]  # those of stages that are off, too

    @property
    def threads(self) -> int:
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.engine["threads"] or allowed or 1

    @property
    def option_names(self) -> set[str]:
        own = (name for stage in self.stages.values() for name in stage.settings)
        return {*self.engine, *self.switches, *own}

    def as_yaml(self) -> str:
        declared = {
            name: {option.name: settings[option.name] for option in kind.options if option.name in settings}
            for name, (kind, settings) in self.stages.items()
        }
        return config_text(self.engine, declared)


def choose_stages(
    file: ConfigFile, chosen: Sequence[StageChoice] | None, added: Sequence[StageChoice] = ()
) -> ChosenStages:
    if chosen is None:
        chosen = DEFAULT_STAGES if file.stages is None else [name for name, _ in file.stages]
    installed = installed_stages()
    stages: dict[str, type[Stage]] = {}
    for choice in (*chosen, *(choice for choice in dict.fromkeys(added) if choice not in chosen)):
        name = choice if isinstance(choice, str) else choice.__name__
        if name in stages:
            raise UsageError(f"stage '{name}' is listed twice")
        stages[name] = load_stage(name, installed) if isinstance(choice, str) else checked_stage(choice)
    _check_order(stages)
    order = list(stages.items())
    if STANDBY_STAGE not in stages:
        standby = load_built_in(STANDBY_STAGE, installed)
        # Right after the stage that it continues, so that later ones see its results.
        place = list(stages).index(standby.continues) + 1 if standby.continues in stages else len(order)
        order.insert(place, (STANDBY_STAGE, standby))
    return ChosenStages(stages, dict(order))


def _check_order(stages: Mapping[str, type[Stage]]) -> None:
    providers = {item: name for name, stage in stages.items() for item in (*stage.provides, *stage.results)}
    provided: set[str] = set()
    for name, stage in stages.items():
        for item in (*stage.needs, *stage.follows):
            if item not in provided and item in providers:
                raise UsageError(
                    f"stage '{name}' must come after '{providers[item]}', which provides '{item}'"
                )
            if item not in provided and item in stage.needs:
                raise UsageError(f"stage '{name}' needs '{item}', which no chosen stage provides")
        for result in stage.results:
            if providers[result] != name:
                raise UsageError(f"stages '{name}' and '{providers[result]}' both write '{result}'")
        provided.update(stage.provides, stage.results)


def configure(chosen: ChosenStages, file: ConfigFile, overrides: Mapping[str, object]) -> Configuration:
    """Later wins: the default, the file's top level, the stage's own entry in the file, the overrides."""
    stages = chosen.with_standby
    known = [*ENGINE_OPTIONS, *(option for stage in stages.values() for option in stage.options)]
    place = f"{file.name}: "
    general = _spelt(file.options, known, place, also=("stages", "version"))
    overrides = _spelt(overrides, known, "")
    own = dict(file.stages or ())

    def settle(options: Sequence[Option], entry: Mapping[str, object]) -> dict[str, Any]:
        values = {}
        for option in options:
            try:
                value = option.value_of({**general, **entry}.get(option.name, option.default))
            except UsageError as error:
                raise UsageError(f"{place}{error}") from error
            values[option.name] = (
                option.value_of(overrides[option.name]) if option.name in overrides else value
            )
        return values

    engine = settle(ENGINE_OPTIONS, {})
    if both := set(engine["mitochondrial"]) & set(engine["plastid"]):
        raise UsageError(f"'{min(both)}' is named as both mitochondrial and plastid")
    for stage in chosen.listed.values():
        general = dict.fromkeys(stage.switches[:1], True) | general
    configured: dict[str, ConfiguredStage] = {}
    for name, stage in stages.items():
        entry = _spelt(own.get(name, {}), stage.options, f"{place}stage '{name}': ")
        switches = [option for option in stage.options if option.name in stage.switches]
        if switches and not any(settle(switches, entry).values()):
            continue
        settings = settle(stage.options, entry)
        if stage.continues:
            if stage.continues not in configured:
                raise UsageError(f"stage '{name}' needs the stage '{stage.continues}' before it")
            settings = {**configured[stage.continues].settings, **settings}
        configured[name] = ConfiguredStage(stage, stage.settled(settings))
    _check_order({name: stage.kind for name, stage in configured.items()})
    return Configuration(engine, configured, [name for stage in stages.values() for name in stage.switches])


def _spelt(
    given: Mapping[str, object], known: Iterable[Option], place: str, also: Sequence[str] = ()
) -> dict[str, object]:
    """The values under their options' own names: Python keywords have underscores for hyphens."""
    known_names = [option.name for option in known]
    values = {}
    for key, value in given.items():
        name = key.replace("_", "-")
        if name not in known_names:
            raise UsageError(place + unknown_name("option", key, [*known_names, *also]))
        if name in values:
            raise UsageError(f"{place}'{name}' is given twice")
        values[name] = value
    return values
