"""Column 9 as GFF3 and GTF spell it."""

import re
from abc import ABC, abstractmethod
from functools import lru_cache
from urllib.parse import unquote

from ..genes import Attributes, first
from ..qualifiers import OWN_NAME_PATTERN, Qualifiers
from ..submission import MARK, own_submission_values


def _escapes(reserved: str) -> dict[int, str]:
    return {code: f"%{code:02X}" for code in (*range(32), 127, *reserved.encode())}


class Dialect(ABC):
    name: str

    def __init__(self) -> None:
        # Neighbouring lines repeat a column, and share their parents.
        self.attributes = lru_cache(64)(self._attributes)

    @abstractmethod
    def _attributes(self, column: str) -> Attributes:
        """What the column says about a gene."""

    @abstractmethod
    def parse(self, column: str) -> Qualifiers:
        """Each value on its own."""

    @abstractmethod
    def parent_ids(self, column: str) -> list[str]: ...

    @abstractmethod
    def own_id(self, kind: str, column: str) -> str:
        """The name by which children refer to the feature."""

    @abstractmethod
    def without_own(self, column: str) -> str:
        """Undoes `with_added` and `with_merged` exactly."""

    @abstractmethod
    def spelt(self, qualifiers: Qualifiers) -> str:
        """As text for `with_added`."""

    @abstractmethod
    def with_added(self, column: str, text: str) -> str:
        """Inserts before any closing semicolon, so that the line ends as it did."""

    def with_merged(self, column: str, qualifiers: Qualifiers) -> str:
        """For qualifiers that the column may have already."""
        return self.with_added(column, self.spelt(qualifiers))


class Gff3(Dialect):
    name = "gff3"
    _escapes = _escapes("%;=&,")
    _own = re.compile(rf"; *{OWN_NAME_PATTERN}=[^;]*")

    _id = re.compile(r"; *ID=([^;]*)")
    _parent = re.compile(r"; *Parent *=([^;]*)")
    _left_encoded = frozenset(["Note", "experiment"])  # long, and only searched

    def _encoded_attributes(self, column: str) -> dict[str, str]:
        attributes: dict[str, str] = {}
        for pair in column.split(";"):
            key, _, text = pair.partition("=")
            key = key.strip()
            attributes[key] = f"{attributes[key]},{text.strip()}" if key in attributes else text.strip()
        return attributes

    def _attributes(self, column: str) -> Attributes:
        attributes = self._encoded_attributes(column)
        for key, text in attributes.items() if "%" in column else ():
            if "%" in text and key not in self._left_encoded:
                attributes[key] = unquote(text)
        return attributes

    def parse(self, column: str) -> Qualifiers:
        return {
            key: list(map(unquote, text.split(","))) for key, text in self._encoded_attributes(column).items()
        }

    def parent_ids(self, column: str) -> list[str]:
        text = ",".join(self._parent.findall(f";{column}")).strip()
        if "," not in text and "%" not in text:
            return [text] if text else []
        return [name for name in dict.fromkeys(unquote(name).strip() for name in text.split(",")) if name]

    def own_id(self, kind: str, column: str) -> str:
        if column.startswith("ID="):  # as nearly always, and quicker
            name = column.partition(";")[0][3:].strip()
        else:
            name = match[1].strip() if (match := self._id.search(f";{column}")) else ""
        return unquote(name) if "%" in name else name

    def without_own(self, column: str) -> str:
        column = self._own.sub("", ";" + column)
        for name, value in own_submission_values(self.parse(column)) if MARK in column else ():
            text = re.escape(self._encoded([value]))
            column = re.sub(
                rf";{name}={text}(?=;| *$)|(; *{name}=[^;]*),{text}(?=[,;]| *$)", r"\1", column, count=1
            )
        return column[1:] or "."

    def spelt(self, qualifiers: Qualifiers) -> str:
        return ";".join([f"{name}={self._encoded(values)}" for name, values in qualifiers.items()])

    def with_added(self, column: str, text: str) -> str:
        if not text or column == ".":
            return text or column
        closing = column.find(";", len(column.rstrip("; ")))
        return f"{column};{text}" if closing < 0 else f"{column[:closing]};{text}{column[closing:]}"

    def with_merged(self, column: str, qualifiers: Qualifiers) -> str:
        """NCBI's reader lets a repeated key overwrite the first."""
        pairs, new = column.split(";"), {}
        for name, values in qualifiers.items():
            if name in column and (
                same := [n for n, pair in enumerate(pairs) if re.match(rf"\s*{name}\s*=", pair)]
            ):
                pairs[same[-1]] += f",{self._encoded(values)}"
            else:
                new[name] = values
        return super().with_merged(";".join(pairs), new)

    def _encoded(self, values: list[str]) -> str:
        return ",".join([value.translate(self._escapes) for value in values])


class Gtf(Dialect):
    name = "gtf"
    _escapes = _escapes('%;"')
    _pair = re.compile(r'(?<![^\s;"])([^\s;"]+)[ =]+(?:"([^"]*)"|([^;]*))')
    _body = re.compile(r'(?:"[^"]*"|[^#]|(?<![; ])#)*')
    _own = re.compile(rf'; *{OWN_NAME_PATTERN} "[^"]*"')

    def _attributes(self, column: str) -> Attributes:
        return {key: ",".join(values) for key, values in self.parse(column).items()}

    def parent_ids(self, column: str) -> list[str]:
        # NCBI leaves a prokaryote's transcript_id empty.
        return [name] if (name := first(self.attributes(column), "transcript_id", "gene_id")) else []

    def own_id(self, kind: str, column: str) -> str:
        if kind in ("gene", "transcript") or kind.endswith("rna"):
            return self.attributes(column).get("gene_id" if kind == "gene" else "transcript_id", "")
        return ""

    def parse(self, column: str) -> Qualifiers:
        attributes: dict[str, list[str]] = {}
        for key, quoted, bare in self._pair.findall(self._before_comment(column)):
            attributes.setdefault(key, []).append(quoted or bare.strip())
        return attributes

    def without_own(self, column: str) -> str:
        column = self._own.sub("", column)
        for name, value in own_submission_values(self.parse(column)) if MARK in column else ():
            column = "".join(column.rsplit(f'; {name} "{value}"', 1))
        return column

    def spelt(self, qualifiers: Qualifiers) -> str:
        return "".join(
            f'; {name} "{value.translate(self._escapes)}"'
            for name, values in qualifiers.items()
            for value in ([",".join(values)] if name.startswith("subloc") else values)
        )

    def with_added(self, column: str, text: str) -> str:
        body = self._before_comment(column).rstrip("; ")
        if not self._pair.search(body):
            return column  # a bare id
        return body + text + column[len(body) :]

    def _before_comment(self, column: str) -> str:
        body = self._body.match(column) if "#" in column else None
        return body[0] if body else column


GFF3, GTF = Gff3(), Gtf()
