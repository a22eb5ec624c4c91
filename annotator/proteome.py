"""From an annotation and its genome to proteins."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter

from .code_inference import BACTERIAL, STANDARD, Reading, infer_mitochondrial_code, infer_nuclear_codes
from .errors import InputError
from .genes import Annotation, CodingSequence
from .genome import Genome, cut_excerpts
from .lineage import classified
from .organelles import MITOCHONDRION, PLASTID, mark_organelles
from .plausibility import check_genome_fits
from .records import Protein, Status
from .translation import Translator


@dataclass(frozen=True)
class TranslationSettings:
    genetic_code: int | None = None
    organelles: Mapping[str, str] = field(default_factory=dict)  # by sequence name


def translate_annotation(
    annotation: Annotation, genome: Genome, settings: TranslationSettings
) -> list[Protein]:
    """One protein for each CDS, in input order. Adds what it finds to the annotation's notes."""
    if not annotation.coding_sequences:
        raise InputError(f"{annotation.name}: has no CDS features; genes must be called first")
    excerpts = cut_excerpts(annotation, genome)
    for cds in annotation.coding_sequences:
        for segment in cds.segments:
            annotation.contig(segment.contig)
    mark_organelles(annotation, excerpts, settings.organelles)
    translator = Translator(annotation.contigs, excerpts)
    codes = _choose_codes(annotation, translator, settings.genetic_code)

    proteins = []
    usage: Counter[str] = Counter()
    faults = []
    for cds in annotation.coding_sequences:
        contig = cds.segments[0].contig
        code, origin = codes.get(contig, (STANDARD, ""))
        if cds.code and origin != "given":
            code, origin = cds.code, "from the file"
        genes: Iterable[CodingSequence] = [cds]
        parts = cds.as_separate_genes
        if parts and not translator.obstacle(cds) and all(translator.is_whole_gene(p, code) for p in parts()):
            genes = parts()
        proteins += [translator.protein(gene, code) for gene in genes]
        if proteins[-1].status == Status.BAD_FEATURE:
            fault = cds.fault or f"there is no genetic code {cds.code}"
            faults.append(f"{annotation.unit} {cds.segments[0].feature_number}: {fault}")
        elif origin:
            organelle = annotation.contigs[contig].organelle
            usage[f"{code} ({origin}{f', {organelle}' if organelle else ''})"] += 1
    if len(faults) == len(proteins):
        raise InputError(f"{annotation.name}: no CDS can be read: {faults[0]}")
    check_genome_fits(annotation, genome.name, excerpts, proteins)
    annotation.notes.insert(0, "Genetic code: " + ", ".join(text for text, _ in usage.most_common()))
    if faults:
        annotation.notes.append(f"Bad CDS features: {len(faults):,}, the first at {faults[0]}")
    proteins.sort(key=lambda protein: min(protein.locus.feature_numbers) if protein.locus else 0)
    return _with_distinct_ids(list(map(classified, proteins)))


def _choose_codes(
    annotation: Annotation, translator: Translator, given: int | None
) -> dict[str, tuple[int, str]]:
    """Each sequence's code, and where it comes from."""

    def reading(cds: CodingSequence) -> Reading:
        phase = cds.segments[0].phase
        return Reading(
            translator.bases(cds.segments)[phase:], cds.start_missing or phase > 0, len(cds.segments) > 1
        )

    by_contig: dict[str, list[CodingSequence]] = defaultdict(list)
    for cds in annotation.coding_sequences:
        if not translator.obstacle(cds):
            by_contig[cds.segments[0].contig].append(cds)
    # A code given for a whole eukaryotic genome is not meant for its organelles.
    only_organelles = all(annotation.contigs[name].organelle for name in by_contig)
    codes = {}
    silent = {}
    for name, coding_sequences in by_contig.items():
        contig = annotation.contigs[name]
        stated = Counter(cds.code for cds in coding_sequences if cds.code)
        if given and (only_organelles or not contig.organelle):
            codes[name] = given, "given"
        elif contig.code or stated:
            codes[name] = contig.code or stated.most_common(1)[0][0], "from the file"
        elif contig.organelle == PLASTID:
            codes[name] = BACTERIAL, "inferred"
        else:
            genes = [cds for cds in coding_sequences if not (cds.pseudo or cds.non_coding or cds.recoded)]
            if contig.organelle == MITOCHONDRION:
                length = translator.excerpts[name].length
                codes[name] = infer_mitochondrial_code(list(map(reading, genes)), length), "inferred"
            else:
                silent[name] = sorted(genes, key=attrgetter("segments"))  # whatever the order of the lines
    return codes | {name: (code, "inferred") for name, code in infer_nuclear_codes(silent, reading).items()}


def _with_distinct_ids(proteins: list[Protein]) -> list[Protein]:
    """Copies of a gene often share an accession. They are numbered along the genome, not by line."""
    counts = Counter(protein.id for protein in proteins)
    by_id = defaultdict(list)
    for index, protein in enumerate(proteins):
        if counts[protein.id] > 1:
            locus = protein.locus
            by_id[protein.id].append(((locus.contig, locus.start, locus.end) if locus else (), index))
    for name, places in by_id.items():
        number = 1
        for _, index in sorted(places)[1:]:
            number += 1
            while f"{name}_{number}" in counts:
                number += 1
            proteins[index] = replace(proteins[index], id=f"{name}_{number}")
    return proteins
