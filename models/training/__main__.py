"""Trains the default network from the labelled tables. Run it again to resume."""

from dataclasses import asdict
from functools import partial

import torch

from ..model_folder import GRAPH, StoredModel
from ..network import Network
from .architecture import STUDENT, TEACHER
from .arguments import begin, training_parser
from .batches import Examples
from .calibrating import analysed, calibrate
from .corpus import read_corpus
from .corpus_embeddings import BACKBONE, embedded_corpus
from .export import exported, range_examples
from .fitting import fit
from .homology import find_homology
from .targets import labelled_target
from .teaching import doubt_weak_prokaryote_labels, taught_targets
from .validation import validation_report

TEACHER_STEPS = (1500, 3000)  # the second teacher learns from the gaps that the first one fills
FINISHING_STEPS = 2500


def main() -> None:
    parser = training_parser("subloc.models.training", __doc__)
    parser.add_argument("--steps", type=int, default=23_000)
    arguments = begin(parser)
    work, seed = arguments.work, arguments.seed

    corpus = read_corpus(arguments.tables)
    embeddings = embedded_corpus(corpus, work, arguments.threads)
    examples = Examples(corpus, embeddings, find_homology(corpus, work, arguments.threads))
    report = partial(validation_report, examples=examples)
    torch.set_num_threads(arguments.threads)
    targets = [labelled_target(entry) for entry in corpus]
    teachers = []
    for number, steps in enumerate(TEACHER_STEPS):
        checkpoint = work / f"teacher-{number + 1}.pt"
        teachers.append(fit(TEACHER, examples, targets, steps, seed + number, checkpoint, report))
        targets = taught_targets(teachers[-1], examples)
    student_seed = seed + len(TEACHER_STEPS)
    student = fit(STUDENT, examples, targets, arguments.steps, student_seed, work / "student.pt", report)
    doubt_weak_prokaryote_labels(teachers[0], examples, targets)
    checkpoint = work / "finished.pt"
    student = fit(STUDENT, examples, targets, FINISHING_STEPS, student_seed + 1, checkpoint, report, student)

    weights = exported(student.network, range_examples(corpus, examples.homology))
    validation = [corpus[index] for index in examples.homology.validation]
    analyses = analysed(Network(weights), validation)
    calibration = calibrate(validation, analyses, [analysis.locations for analysis in analyses])
    origin = {"teacher": BACKBONE.repository, "seed": seed, "steps": arguments.steps}
    StoredModel("network", {"calibration": asdict(calibration)}, {GRAPH: weights}, origin).save(
        arguments.model
    )


if __name__ == "__main__":
    main()
