"""Trains the heads behind `--accurate`, for the shipped network. Run it again to resume."""

import logging
from dataclasses import asdict

import numpy as np
import torch

from ..model_folder import ARRAYS, StoredModel, load_model, packed
from ..predictor import Predictor
from ..refinement.backbone import Backbone, backbone_weights
from ..refinement.crop import cropped
from ..refinement.language_model import LanguageModel, choose_hardware
from .arguments import begin, training_parser
from .blending import fit_blend
from .calibrating import analysed
from .checkpoints import save_checkpoint
from .corpus import read_corpus
from .embeddings import Embeddings
from .head_fitting import LayerExamples, fit_head, raw_state_parameters
from .homology import find_homology
from .refiner_rows import refiner_rows, row_weights

BACKBONE = Backbone(
    "facebook/esm2_t30_150M_UR50D",
    "a695f6045e2e32885fa60af20c13cb35398ce30c",
    "c3f1da8aea53bddd32c246c86168c23b9fd72341fb9db9a94436f855f5053566",
    attention_heads=20,
)
DEPTHS, WIDTH = (18, 30), 640
EPOCHS = (8, 15)  # each depth gets a head for each: heads that differ only by seed add nothing

log = logging.getLogger("subloc")


def main() -> None:
    arguments = begin(training_parser("subloc.models.training.refiner", __doc__))
    work, seed = arguments.work, arguments.seed

    corpus = read_corpus(arguments.tables)
    homology = find_homology(corpus, work, arguments.threads)
    validation, training = refiner_rows(corpus, homology)
    entries = [corpus[index] for index in validation + training]
    embeddings = Embeddings(
        [cropped(entry.sequence) for entry in entries], len(DEPTHS) * WIDTH, work / "large"
    )
    if not embeddings.done.all():
        model = LanguageModel(backbone_weights(BACKBONE), BACKBONE.attention_heads, DEPTHS, choose_hardware())
        embeddings.compute(model, arguments.threads)

    torch.set_num_threads(arguments.threads)
    held_out, taught = torch.arange(len(entries)).tensor_split([len(validation)])
    weights = torch.tensor(row_weights(training, homology))
    heads = []
    for layer, depth in enumerate(DEPTHS):
        examples = None
        for epochs in EPOCHS:
            checkpoint = work / f"head-{depth}-{epochs}-{seed}.pt"
            if not checkpoint.exists():
                examples = examples or LayerExamples(
                    entries, embeddings, slice(layer * WIDTH, (layer + 1) * WIDTH)
                )
                head = fit_head(examples, taught, weights, epochs, 100 * seed + depth)
                with torch.no_grad():
                    votes = torch.cat([examples.logits(head, part) for part in held_out.split(256)])
                save_checkpoint((raw_state_parameters(head, examples), votes), checkpoint)
                log.info("trained %s", checkpoint.stem)
            heads.append((depth, *torch.load(checkpoint)))
    depths, parameters, all_votes = zip(*heads, strict=True)

    network = load_model("network")
    predictor, judged = Predictor(network), entries[: len(validation)]
    blend = fit_blend(
        predictor, judged, analysed(predictor.network, judged), torch.stack(all_votes).mean(0).numpy()
    )
    settings = {
        "network": network.label,
        "backbone": BACKBONE._asdict(),
        "head_depths": depths,
        **asdict(blend),
    }
    arrays = {name: np.array([own[name].numpy() for own in parameters], np.float16) for name in parameters[0]}
    StoredModel("refiner", settings, {ARRAYS: packed(arrays)}, {"seed": seed, "rows": len(training)}).save(
        arguments.model
    )


if __name__ == "__main__":
    main()
