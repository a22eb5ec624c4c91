"""One declaration that serves as a command-line flag, a YAML key and a Python keyword."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .errors import UsageError, unknown_name

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Option:
    """`parse` turns text into the value, or raises ValueError. A default of True or False makes a switch."""

    name: str
    default: Any
    help: str
    parse: Callable[[str], Any] = str
    choices: tuple[str, ...] = ()
    metavar: str | None = None

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def value_of(self, given: object) -> Any:
        text = as_text(given)
        if text == as_text(self.default):
            return self.default
        if self.is_switch:
            if text.lower() not in _TRUTH:
                raise UsageError(f"{self.name}: '{text}' is neither true nor false")
            return _TRUTH[text.lower()]
        if self.choices:
            # YAML writers spell a bare `off` as `false`.
            text = "off" if text == "false" and "off" in self.choices else text
            if text not in self.choices:
                raise UsageError(unknown_name(self.name, text, self.choices))
        try:
            return self.parse(text)
        except ValueError as error:
            raise UsageError(f"{self.name}: {error}") from error


def as_text(value: object) -> str:
    """The spelling that `Option.value_of` reads back."""
    if value is None:
        return "auto"
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ValueError(f"'{text}' is not a whole number of {least} or more")
        return int(text)

    return parse


def probability(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ValueError(f"'{text}' is not a number from 0 to 1")


def names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())
