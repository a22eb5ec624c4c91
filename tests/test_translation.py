import random
from itertools import pairwise

import pytest
from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Seq import Seq, reverse_complement
from helpers import TRANSLATOR, coding, line

from subloc.annotator import Annotator
from subloc.annotator.codons import KNOWN_CODES, genetic_code

PROTEIN = "MKTAYIAKQRQISFVKSHFSRQ"
GENE = coding(PROTEIN)
FLANK = "CCCCCCCCC"
END = 9 + len(GENE)
AMBIVALENT_CODES = (27, 28, 31)  # a codon is both a stop and a residue


@pytest.fixture
def translate(write):
    def translate_lines(lines, bases=FLANK + GENE + FLANK, annotator=TRANSLATOR):
        return annotator.predict(
            write("a.dat", "".join(lines)), bases if isinstance(bases, dict) else {"c": bases}
        )

    return translate_lines


def outcomes(proteins):
    return [(protein.sequence, protein.status) for protein in proteins]


@pytest.mark.filterwarnings("ignore::Bio.BiopythonWarning")
@pytest.mark.parametrize("number", KNOWN_CODES)
def test_codons_agree_with_biopython(number):
    dna = "".join(random.Random(number).choices("ACGT" * 8 + "NRY", k=900))
    plain = "".join(a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT")
    # Biopython's ambiguous forms of their stops are not comparable.
    text = plain if number in AMBIVALENT_CODES else plain + dna
    assert genetic_code(number).translate(text) == Seq(text).translate(number)


def random_gene(rng, code):
    """Any sense codons between ATG and a stop."""
    table = unambiguous_dna_by_id[code]
    sense = sorted(set(table.forward_table) - set(table.stop_codons))
    return "".join(["ATG", *rng.choices(sense, k=rng.randint(20, 90)), rng.choice(table.stop_codons)])


@pytest.mark.parametrize("seed", range(10))
def test_random_gene_structures_in_any_line_order(translate, seed):
    rng = random.Random(seed)
    lines, genome, expected = [], {}, {}
    for number in range(15):
        name, strand, phase = f"t{number}", rng.choice("+-"), rng.choice([0, 0, 1, 2])
        code = rng.choice([code for code in KNOWN_CODES if code not in AMBIVALENT_CODES])
        dna = "A" * phase + random_gene(rng, code)
        expected[name] = Seq(dna[phase:]).translate(code, to_stop=True)
        cuts = [0, *sorted(rng.sample(range(3, len(dna) - 1), rng.randint(0, 5))), len(dna)]
        bases, spans = FLANK, []
        for start, end in pairwise(cuts):
            spans.append((len(bases) + 1, len(bases) + end - start))
            bases += dna[start:end] + "".join(rng.choices("acgt", k=rng.randint(20, 40)))
        if strand == "-":
            bases, spans = (
                reverse_complement(bases),
                [(len(bases) + 1 - b, len(bases) + 1 - a) for a, b in spans],
            )
        genome[name] = bases
        lines.append(line("mRNA", 1, len(bases), f"ID={name}", strand, contig=name))
        naming = rng.choice(["", "ID=cds{0};", "ID=cds{0}.{1};"])
        for index, span in enumerate(spans):
            attributes = f"{naming.format(number, index)}Parent={name};transl_table={code}"
            lines.append(line("CDS", *span, attributes, strand, rng.randrange(3) if index else phase, name))
    rng.shuffle(lines)
    assert {protein.id: protein.sequence for protein in translate(lines, genome)} == expected


def test_alternative_start_is_methionine_only_at_a_complete_end(translate):
    lines = [
        line("CDS", 10, END, f"ID={n};transl_table=11;{mark}") for n, mark in enumerate(["", "partial=10"])
    ]
    proteins = translate(lines, FLANK + "GTG" + GENE[3:] + FLANK)
    assert outcomes(proteins) == [(PROTEIN, "ok"), ("V" + PROTEIN[1:], "partial")]


def test_selenocysteine(translate):
    lines = [line("CDS", 10, END, "ID=a;transl_except=(pos:16..18%2Caa:Sec)"), line("CDS", 10, END, "ID=b")]
    proteins = translate(lines, FLANK + GENE[:6] + "TGA" + GENE[9:] + FLANK)
    assert outcomes(proteins) == [("MKU" + PROTEIN[3:], "ok"), ("", "internal_stop")]


def test_overlapping_segments_are_a_frameshift(translate):
    bases = FLANK + "ATGAAA" + "AAGTTTTAA"[1:] + FLANK
    assert outcomes(translate([line("CDS", 10, 15, "ID=a"), line("CDS", 15, 23, "ID=a")], bases)) == [
        ("MKKF", "ok")
    ]


def test_gene_across_the_origin(translate):
    bases = GENE[30:] + FLANK + GENE[:30]
    lines = [line("CDS", len(bases) - 29, len(bases) + len(GENE) - 30, "ID=a")]
    assert outcomes(translate(lines, bases)) == [(PROTEIN, "ok")]


def test_trans_splicing_keeps_file_order_and_strands(translate):
    bases = GENE[30:] + FLANK + reverse_complement(GENE[:30])
    lines = [line("CDS", len(bases) - 29, len(bases), "ID=a", "-"), line("CDS", 1, len(GENE) - 30, "ID=a")]
    assert outcomes(translate(lines, bases)) == [(PROTEIN, "ok")]


def test_each_transcript_parent_makes_a_protein(translate):
    lines = [
        line(kind, 10, END, f"ID={name}") for kind, name in (("mRNA", "a"), ("mRNA", "b"), ("protein", "p"))
    ]
    assert [protein.id for protein in translate([*lines, line("CDS", 10, END, "Parent=a,b,p")])] == ["a", "b"]


@pytest.mark.parametrize(
    ("attributes", "last"), [("ID=a;end_range=17,.;partial=true", "S"), ("ID=a;tag=cds_end_NF", "")]
)
def test_two_last_bases_name_a_residue_only_by_ncbi_convention(translate, attributes, last):
    assert outcomes(translate([line("CDS", 10, 17, attributes)], FLANK + "ATGAAATC")) == [
        ("MK" + last, "partial")
    ]


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ([line("CDS", 10, END, "ID=a;pseudo=true")], "pseudogene"),
        ([line("pseudogene", 10, END, "ID=g"), line("CDS", 10, END, "Parent=g")], "pseudogene"),
        ([line("ncRNA", 10, END, "ID=g"), line("CDS", 10, END, "Parent=g")], "non_coding"),
    ],
)
def test_skipped_genes_keep_their_translation_but_get_no_call(translate, annotator, lines, status):
    (protein,) = translate(lines, annotator=annotator)
    assert (protein.sequence, protein.status, protein.call) == (PROTEIN, status, None)


@pytest.mark.parametrize(("bases", "source"), [(GENE[3:] + FLANK, "."), (GENE + FLANK, "Pyrodigal")])
def test_pseudo_flag_at_a_contig_end_means_partial(translate, annotator, bases, source):
    (protein,) = translate(
        [line("CDS", 1, len(bases) - 9, "ID=a;pseudo=True", source=source)], bases, annotator
    )
    assert protein.status == "partial"
    assert protein.call


@pytest.mark.parametrize(
    ("bad", "status"),
    [
        (line("CDS", "x", END, "ID=b"), "bad_feature"),
        (line("CDS", END, 10, "ID=b"), "bad_feature"),
        (line("CDS", 10, END, "ID=b", "?"), "bad_feature"),
        (line("CDS", 10, END, "ID=b;transl_table=99"), "bad_feature"),
        (line("CDS", 10, END, f"ID=b;transl_table={'1' * 5000}"), "bad_feature"),
        (line("CDS", 10, 10**30, "ID=b"), "bad_feature"),
        (line("CDS", 10, 10**17, "ID=b"), "out_of_bounds"),
        (line("CDS", 1, 9, "ID=b") + line("CDS", 10, 10**17, "ID=b"), "out_of_bounds"),
        (line("CDS", 10, END, "ID=b", contig="absent"), "missing_sequence"),
    ],
    ids=lambda value: value[:50],
)
def test_one_bad_feature_does_not_stop_the_run(translate, bad, status):
    assert outcomes(translate([bad, line("CDS", 10, END, "ID=a")])) == [("", status), (PROTEIN, "ok")]


def test_gtf_without_the_stop_codon(translate):
    assert outcomes(translate([line("CDS", 10, END - 3, 'gene_id "g"; transcript_id "t";')])) == [
        (PROTEIN, "ok")
    ]


def test_genetic_code_is_inferred_or_given(translate):
    gene = "ATGAAATGAAAATTTTAA"
    lines = [line("CDS", 1 + 18 * n, 18 + 18 * n, f"ID={n}") for n in range(8)]
    assert {(p.sequence, p.genetic_code) for p in translate(lines, gene * 8)} == {("MKWKF", 4)}
    assert translate(lines, gene * 8, Annotator(stages=[], genetic_code=25))[0].sequence == "MKGKF"


@pytest.mark.parametrize(
    ("contig", "region", "options", "organelle"),
    [
        ("chrM", "ID=r", {}, "mitochondrion"),
        ("c", "ID=r;genome=chloroplast", {}, "plastid"),
        ("c", "ID=r", {"mitochondrial": "c"}, "mitochondrion"),
    ],
)
def test_organelle_encoded_proteins_stay_there(translate, contig, region, options, organelle):
    lines = [line("region", 1, END + 9, region, contig=contig), line("CDS", 10, END, "ID=a", contig=contig)]
    (protein,) = translate(lines, {contig: FLANK + GENE + FLANK}, Annotator(**options))
    assert protein.call.locations == (organelle,)
    assert organelle in protein.call.reason
