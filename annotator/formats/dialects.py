"""Column 9 as GFF3 and GTF spell it."""

import re
from abc import ABC, abstractmethod
from urllib.parse import unquote

from ..qualifiers import OWN_NAME_PATTERN, Qualifiers
from ..submission import MARK, own_submission_values


def percent_encoded(text: str, reserved: str) -> str:
    return re.sub(rf"[\x00-\x1f\x7f{reserved}]", lambda match: f"%{ord(match[0]):02X}", text)


class Dialect(ABC):
    name: str

    @abstractmethod
    def parse(self, column: str) -> dict[str, list[str]]: ...

    @abstractmethod
    def without_own(self, column: str) -> str:
        """Undoes `with_own` exactly."""

    @abstractmethod
    def with_own(self, column: str, qualifiers: Qualifiers) -> str:
        """Inserts before any closing semicolon, so that the line ends as it did."""


class Gff3(Dialect):
    name = "gff3"
    _own = re.compile(rf"; *{OWN_NAME_PATTERN}=[^;]*")
    _closing = re.compile(r";[; ]*$")

    def parse(self, column: str) -> dict[str, list[str]]:
        attributes: dict[str, list[str]] = {}
        for pair in column.split(";"):
            key, _, text = pair.partition("=")
            values = text.strip().split(",")
            if "%" in text:
                values = [unquote(value) for value in values]
            key = key.strip()
            attributes[key] = attributes[key] + values if key in attributes else values
        return attributes

    def without_own(self, column: str) -> str:
        column = self._own.sub("", ";" + column)
        for name, value in own_submission_values(self.parse(column)) if MARK in column else ():
            text = re.escape(self._encoded([value]))
            column = re.sub(
                rf";{name}={text}(?=;| *$)|(; *{name}=[^;]*),{text}(?=[,;]| *$)", r"\1", column, count=1
            )
        return column[1:] or "."

    def with_own(self, column: str, qualifiers: Qualifiers) -> str:
        if not qualifiers:
            return column
        body = self._closing.sub("", column)
        pairs = [] if column == "." else body.split(";")
        keys = [pair.partition("=")[0].strip() if "=" in pair else "" for pair in pairs]
        for name, values in qualifiers.items():
            # NCBI's reader lets a repeated key overwrite the first.
            if name in keys:
                pairs[len(keys) - 1 - keys[::-1].index(name)] += f",{self._encoded(values)}"
            else:
                pairs.append(f"{name}={self._encoded(values)}")
        return ";".join(pairs) + column[len(body) :]

    def _encoded(self, values: list[str]) -> str:
        return ",".join([percent_encoded(value, "%;=&,") for value in values])


class Gtf(Dialect):
    name = "gtf"
    _pair = re.compile(r'([^\s;"]+)[ =]+(?:"([^"]*)"|([^;]*))')
    _body = re.compile(r'(?:"[^"]*"|[^#]|(?<![; ])#)*')
    _own = re.compile(rf'; *{OWN_NAME_PATTERN} "[^"]*"')

    def parse(self, column: str) -> dict[str, list[str]]:
        attributes: dict[str, list[str]] = {}
        for key, quoted, bare in self._pair.findall(self._before_comment(column)):
            attributes.setdefault(key, []).append(quoted or bare.strip())
        return attributes

    def without_own(self, column: str) -> str:
        column = self._own.sub("", column)
        for name, value in own_submission_values(self.parse(column)) if MARK in column else ():
            column = "".join(column.rsplit(f'; {name} "{value}"', 1))
        return column

    def with_own(self, column: str, qualifiers: Qualifiers) -> str:
        body = self._before_comment(column).rstrip("; ")
        if not self._pair.search(body):
            return column  # a bare id
        reserved = '%;"'
        added = "".join(
            f'; {name} "{percent_encoded(value, reserved)}"'
            for name, values in qualifiers.items()
            for value in ([",".join(values)] if name.startswith("subloc") else values)
        )
        return body + added + column[len(body) :]

    def _before_comment(self, column: str) -> str:
        body = self._body.match(column) if "#" in column else None
        return body[0] if body else column


GFF3, GTF = Gff3(), Gtf()
