"""Runs the exported network."""

import os
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .encoding import encode, residue_codes

Logits = NDArray[np.float32]


class Reading(NamedTuple):
    """The network's logits for one protein."""

    residues: Logits  # residue, state
    locations: Logits  # organism, location
    organism: Logits
    signal: Logits  # presence, then type
    genuine: Logits
    summary: Logits  # the features from which the per-protein logits are made


OUTPUTS = Reading._fields


class Network:
    """Takes one protein per call, so that no result depends on a batch. Threads may share it."""

    def __init__(self, graph: bytes) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def read(self, sequence: str, start_complete: bool) -> Reading:
        tokens = encode(residue_codes(sequence), start_complete)
        residues, *per_protein = self._session.run(OUTPUTS, {"tokens": tokens})
        return Reading(residues[: len(sequence)], *(output[0] for output in per_protein))
