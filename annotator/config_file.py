"""Reads and writes the YAML configuration."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .errors import UsageError
from .inputs import PathLike, display_name, read_chunks
from .options import as_text

FORMAT_VERSION = 1


@dataclass
class ConfigFile:
    """What a file says, before any name or value is checked."""

    name: str = ""
    options: dict[str, object] = field(default_factory=dict)
    stages: list[tuple[str, dict[str, object]]] | None = None


def read_config(path: PathLike) -> ConfigFile:
    from .yaml_text import parsed  # PyYAML is slow to import

    name = display_name(path)
    content = parsed(name, "".join(read_chunks(path)))
    options = _options(content, name)
    if (version := as_text(options.pop("version", FORMAT_VERSION))) != str(FORMAT_VERSION):
        raise UsageError(f"{name}: has version {version}, but this release reads version {FORMAT_VERSION}")
    stages = options.pop("stages", None)
    if stages is None:
        return ConfigFile(name, _flat(options, name))
    if isinstance(stages, dict):
        stages = [{stage: settings} for stage, settings in stages.items()]
    if not isinstance(stages, list):
        raise UsageError(f"{name}: `stages` must be a list")
    return ConfigFile(name, _flat(options, name), [_stage(item, name) for item in stages])


def _stage(item: object, file: str) -> tuple[str, dict[str, object]]:
    if isinstance(item, str):
        return item, {}
    if not isinstance(item, dict) or len(item) != 1:
        raise UsageError(
            f"{file}: each item of `stages` must be one name, with its options indented below it"
        )
    ((stage, options),) = item.items()
    place = f"{file}: stage '{stage}'"
    return stage, _flat(_options(options, place), place)


def _options(content: object, place: str) -> dict[str, object]:
    if content in (None, "", "null", "~"):
        return {}
    if not isinstance(content, dict):
        raise UsageError(f"{place}: expected `name: value` pairs")
    return content


def _flat(options: dict[str, object], place: str) -> dict[str, object]:
    for key, value in options.items():
        if not all(isinstance(item, str) for item in (value if isinstance(value, list) else [value])):
            raise UsageError(f"{place}: '{key}' takes a plain value; a stage's options go under `stages`")
    return options


def config_text(options: Mapping[str, object], stages: Mapping[str, Mapping[str, object]]) -> str:
    import yaml

    def plain(settings: Mapping[str, object]) -> dict[str, object]:
        return {
            name: value if isinstance(value, int | float) else as_text(value)
            for name, value in settings.items()
        }

    listed = [{name: plain(settings)} if settings else name for name, settings in stages.items()]
    return yaml.safe_dump({"version": FORMAT_VERSION, **plain(options), "stages": listed}, sort_keys=False)
