"""Finds stages through their entry points."""

import re
from importlib.metadata import EntryPoint, entry_points

from .errors import StageError, UsageError, unknown_name
from .options import Option
from .qualifiers import is_reserved
from .stage import Stage

ENTRY_POINT_GROUP = "subloc.stages"


def installed_stages() -> dict[str, list[EntryPoint]]:
    found: dict[str, list[EntryPoint]] = {}
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        found.setdefault(entry.name, []).append(entry)
    return found


def distribution(entry: EntryPoint) -> str:
    return f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.module


def load_stage(name: str, installed: dict[str, list[EntryPoint]]) -> type[Stage]:
    if name not in installed:
        raise UsageError(unknown_name("stage", name, installed))
    entry, *rivals = installed[name]
    if rivals:
        raise StageError(f"stage '{name}' is in both {distribution(entry)} and {distribution(rivals[0])}")
    try:
        return checked_stage(entry.load())
    except Exception as error:
        raise StageError(f"stage '{name}' of {distribution(entry)} cannot be loaded: {error}") from error


def load_built_in(name: str, installed: dict[str, list[EntryPoint]]) -> type[Stage]:
    """Passes over a plugin of the same name, which the user has not asked for."""
    own = [entry for entry in installed.get(name, ()) if entry.module.startswith("subloc.plugins.")]
    return load_stage(name, {name: own} if own else installed)


def checked_stage(candidate: object) -> type[Stage]:
    if not (isinstance(candidate, type) and issubclass(candidate, Stage)):
        raise StageError(f"{candidate!r} is not a subclass of Stage")
    for declaration in ("needs", "follows", "provides", "results", "switches"):
        if isinstance(getattr(candidate, declaration), str):
            raise StageError(f"`{declaration}` must be a tuple of names, not one string")
    for option in candidate.options:
        if not (isinstance(option, Option) and re.fullmatch("[a-z][a-z0-9-]*", option.name)):
            raise StageError("each option must be an Option, named with small letters, digits and hyphens")
    if not {option.name for option in candidate.options if option.is_switch}.issuperset(candidate.switches):
        raise StageError("`switches` must name options of its own that are True or False by default")
    for result in candidate.results:
        if not re.fullmatch("[a-z][a-z0-9_]*", result):
            raise StageError(
                f"the result '{result}' must be named with small letters, digits and underscores"
            )
        if is_reserved(result):
            raise StageError(f"the result name '{result}' is taken by a built-in column or qualifier")
    return candidate
