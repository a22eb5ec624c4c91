"""The `organism` stage."""

import zlib
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from subloc.annotator import Context, Option, Protein
from subloc.annotator.code_inference import MOULD_AND_MYCOPLASMA
from subloc.models.analysis import Analysis
from subloc.models.organism_evidence import Verdict, weigh_organisms
from subloc.models.vocabulary import ORGANISMS

from .shared_model import MODEL, ModelStage

GENOME_SAMPLE = 2000  # costs little: the predictor remembers them for the later stages
CONTIG_SAMPLE = 100
CONTIGS_AT_ONCE = 64

Sample = list[tuple[int, str, bool]]  # a hash, a sequence, and whether its start is complete


class OrganismStage(ModelStage):
    """Decides what kind of organism the proteins come from, and so which compartments there are."""

    options = (
        Option("organism", "auto", "the kind of organism", choices=("auto", *ORGANISMS)),
        Option("metagenome", False, "decide the organism for each contig on its own"),
        MODEL,
    )
    provides = ("organism",)

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        super().__init__(settings, context)
        self._verdicts: dict[str, Verdict] = {}
        self._stated: Counter[str] = Counter()
        self._inferred: Counter[str] = Counter()
        self._doubted = 0
        self._sampled = 0

    def _group(self, protein: Protein) -> str | None:
        """Proteins of one group share a verdict. In a metagenome, one without a contig stands alone."""
        if not self.settings["metagenome"]:
            return protein.taxon.name if protein.taxon.lineage else ""  # a flat file may hold many species
        return protein.locus.contig if protein.locus else None

    def survey(self, proteins: Iterable[Protein]) -> None:
        if self.settings["organism"] != "auto":
            return
        size = CONTIG_SAMPLE if self.settings["metagenome"] else GENOME_SAMPLE
        samples: dict[str, Sample] = defaultdict(list)
        organelles: dict[str, set[str]] = defaultdict(set)
        mycoplasma_votes: Counter[str] = Counter()
        for protein in proteins:
            if protein.organism or (group := self._group(protein)) is None:
                continue
            sample = samples[group]
            if protein.organelle:
                # An organelle's own proteins look bacterial.
                organelles[group].add(protein.organelle)
                continue
            mycoplasma_votes[group] += 1 if protein.genetic_code == MOULD_AND_MYCOPLASMA else -1
            # The lowest hashes make a sample that the input order cannot change.
            item = zlib.crc32(protein.sequence.encode()), protein.sequence, protein.start_complete
            place = bisect_left(sample, item)
            if place < size and sample[place : place + 1] != [item]:
                sample.insert(place, item)
                del sample[size:]
        groups = list(samples)
        if groups:
            self.predictor.recent.make_room(sum(map(len, samples.values())))
        for start in range(0, len(groups), CONTIGS_AT_ONCE):
            part = groups[start : start + CONTIGS_AT_ONCE]
            analyses = iter(self.analyse([item[1:] for group in part for item in samples[group]]))
            for group in part:
                own = [next(analyses) for _ in samples[group]]
                self._sampled += len(own)
                self._verdicts[group] = self._verdict(own, organelles[group], mycoplasma_votes[group] > 0)

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        if self.settings["organism"] != "auto":
            return [replace(protein, organism=self.settings["organism"]) for protein in proteins]
        alone = [protein for protein in proteins if not protein.organism and self._group(protein) is None]
        analyses = iter(self.analyse([(protein.sequence, protein.start_complete) for protein in alone]))
        decided = []
        for protein in proteins:
            if protein.organism:
                self._stated[protein.organism] += 1
                decided.append(protein)
                continue
            if (group := self._group(protein)) is None:
                analysis = next(analyses)
                verdict = self._verdict([] if protein.organelle else [analysis], {protein.organelle}, False)
            else:
                verdict = self._verdicts[group]
            self._inferred[verdict.organism] += 1
            self._doubted += not verdict.is_certain
            doubt = {} if verdict.is_certain else verdict.probabilities
            decided.append(replace(protein, organism=verdict.organism, organism_probabilities=doubt))
        return decided

    def _verdict(
        self, analyses: Sequence[Analysis], organelles: set[str], has_mycoplasma_code: bool
    ) -> Verdict:
        """Organelles decide only when nothing else can: a bacterial draft may hold a host's stray contig."""
        if analyses:
            return weigh_organisms(
                analyses, self.predictor.calibration.organism_contrasts, has_mycoplasma_code
            )
        organism = "plant" if "plastid" in organelles else "eukaryote"
        return Verdict(organism, 1.0, {organism: 1.0})

    def notes(self) -> Sequence[str]:
        if self.settings["organism"] != "auto":
            return [f"Organism: {self.settings['organism']} (given)"]
        notes = []
        if self._stated:
            notes.append(f"Organism: {_listed(self._stated)} (from the file's lineage)")
        if self._inferred and (self.settings["metagenome"] or len(self._verdicts) > 1):
            unit = "contig" if self.settings["metagenome"] else "species"
            notes.append(f"Organism: {_listed(self._inferred)} (inferred for each {unit})")
        elif self._inferred:
            (verdict,) = self._verdicts.values()
            basis = f"{self._sampled:,} of the proteins" if self._sampled else "the organelle"
            notes.append(f"Organism: {verdict.organism} (from {basis}, confidence {verdict.confidence:.2f})")
        if self._doubted:
            notes.append(
                f"The organism is in doubt for {self._doubted:,} of the proteins, "
                "which lowers their confidence: give --organism if you know it"
            )
        return notes


def _listed(counts: Counter[str]) -> str:
    if len(counts) == 1:
        return next(iter(counts))
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common())
