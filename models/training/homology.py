"""Protein families, and a validation set with no relatives in training. Runs MMseqs2."""

import json
import subprocess
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from .corpus import Entry

VALIDATION_FOLD = "2"
VALIDATION_SHARE = 4  # one family in this many, within that fold


@dataclass
class Homology:
    family_size: list[int]
    validation: list[int]
    training: list[int]


def find_homology(corpus: list[Entry], work: Path, threads: int) -> Homology:
    saved = work / "homology.json"
    if not saved.exists():
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            homology = _search(corpus, Path(scratch), threads)
        saved.write_text(json.dumps(asdict(homology)))
    return Homology(**json.loads(saved.read_text()))


def _search(corpus: list[Entry], scratch: Path, threads: int) -> Homology:
    def fasta(name: str, indices: Iterable[int]) -> str:
        (scratch / name).write_text("".join(f">{i}\n{corpus[i].sequence[:2000]}\n" for i in indices))
        return name

    def mmseqs(arguments: str, result: str) -> list[tuple[int, int]]:
        command = ["mmseqs", *arguments.split(), "--min-seq-id", "0.3", "--threads", str(threads), "-v", "1"]
        subprocess.run(command, cwd=scratch, check=True)
        return [(int(a), int(b)) for a, b in map(str.split, (scratch / result).read_text().splitlines())]

    everything = range(len(corpus))
    labelled = fasta("labelled.fa", (i for i in everything if corpus[i].fold))
    clusters = mmseqs(f"easy-cluster {labelled} families tmp -c 0.6 -s 4", "families_cluster.tsv")
    family = {member: representative for representative, member in clusters}
    sizes = Counter(family.values())
    validation = [
        i
        for i in sorted(family)
        if corpus[i].fold == VALIDATION_FOLD
        and zlib.crc32(corpus[family[i]].sequence.encode()) % VALIDATION_SHARE == 0
    ]
    # The weak set was cleared of the test split's homologues; without the same, validation would flatter.
    hits = mmseqs(
        f"easy-search {fasta('validation.fa', validation)} {fasta('all.fa', everything)} hits.tsv tmp"
        " --seq-id-mode 1 --alignment-mode 3 --format-output query,target",
        "hits.tsv",
    )
    related = {target for _, target in hits} | set(validation)
    return Homology(
        family_size=[sizes[family[i]] if i in family else 1 for i in everything],
        validation=validation,
        training=[i for i in everything if i not in related],
    )
