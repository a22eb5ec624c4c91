import re
import shlex

import pytest
from helpers import EXAMPLE, MALE, ROOT, RPLA, coding, fasta, line, text_of

GFF, GENOME = EXAMPLE
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(f"(?s)```{language}\n(.*?)```", text_of(ROOT / "docs" / page))


@pytest.fixture
def files(write, record, sequences):
    gene = coding(sequences[RPLA])
    write("genome.gff", text_of(GFF))
    write("genome.fa", text_of(GENOME) + fasta({"c": gene}))
    write("isolate.gff3", f"{text_of(GFF)}##FASTA\n{text_of(GENOME)}")
    write("isolate.gbff", record.format("genbank"))
    write(
        "braker.gtf", line("gene", 1, len(gene), "g1") + line("CDS", 1, len(gene), 'transcript_id "g1.t1";')
    )
    write("proteins.faa", fasta(sequences))
    write("samples.tsv", "sample\tinput\na\tisolate.gff3\n")


@pytest.mark.parametrize("command", "".join(blocks("recipes.md", "sh")).splitlines())
def test_recipes(run, files, tmp_path, command):
    before = set(tmp_path.rglob("*"))
    run(*shlex.split(command)[1:])
    written = [text_of(path) for path in set(tmp_path.rglob("*")) - before if path.is_file()]
    assert all(written)
    assert re.search(f"cytoplasm|mitochondrion|>{MALE}", "".join(written), re.I)


def test_python_example(run, files, capfd):
    (code,) = blocks("python.md", "python")
    exec(code)
    assert re.search(rf"{MALE} .* \(1, 26\)", capfd.readouterr().out)


def test_configuration_example(run, write):
    (text,) = blocks("stages.md", "yaml")
    assert "min-confidence: 0.9" in run("--config", write("c.yaml", text), "--print-config").out


def test_every_option_is_documented(run, capfd):
    with pytest.raises(SystemExit):
        run("--help")
    flags = set(re.findall(r"--(?!no-|output|quiet)[a-z-]+\w", capfd.readouterr().out))
    assert (
        {"--organism", "--batch"} <= flags <= set(re.findall(r"--[a-z-]+", text_of(ROOT / "docs/usage.md")))
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)(?:#([^)]+))?\)", text_of(page)):
        assert (page.parent / target).exists()
        assert not anchor or re.search(f"(?im)^#+ {anchor.replace('-', ' ')}$", text_of(page.parent / target))
