"""Runs the exported network."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from queue import LifoQueue
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .encoding import Chain, encode_stack, padded_length
from .model_folder import ModelError

Logits = NDArray[np.float32]

RESIDUES_PER_STACK = 4096  # more gains no speed
MOST_SESSIONS = 8  # these already outpace the Python that feeds them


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
    """Threads may share it. Each borrows a session: sharing one's buffers slows distant cores by 40%."""

    def __init__(self, graph: bytes) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
        self._graph = graph
        # Each is made by the first thread to need it, so that threads make theirs at the same time.
        self._idle: LifoQueue[Any] = LifoQueue()
        for _ in range(MOST_SESSIONS):
            self._idle.put(None)

    def read(self, stack: Sequence[Chain]) -> list[Reading]:
        """Takes one of `stacks`. No result depends on the other proteins in it."""
        session = self._idle.get()
        try:
            session = session or _session(self._graph)
            outputs = _outputs(session, encode_stack(stack))
        finally:
            self._idle.put(session)
        return [
            Reading(residues[: len(sequence)], *others)
            for (sequence, _), (residues, *others) in zip(stack, outputs, strict=True)
        ]


def _outputs(session: Any, tokens: NDArray[np.int64]) -> list[tuple[Logits, ...]]:
    if len(session.get_inputs()[0].shape) == tokens.ndim:
        return list(zip(*session.run(OUTPUTS, {"tokens": tokens}), strict=True))
    # Users' model folders may hold a graph that has no axis for proteins.
    alone = (session.run(OUTPUTS, {"tokens": own}) for own in tokens)
    return [(residues, *(part[0] for part in others)) for residues, *others in alone]


def _session(graph: bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors have no narrower base class
        raise ModelError(
            f"ONNX Runtime {onnxruntime.__version__} cannot load the network: {error}"
        ) from error


def stacks(chains: Iterable[Chain]) -> list[list[Chain]]:
    """Groups that pad to one length, longest first, so that threads finish together."""
    by_length = defaultdict(list)
    for chain in chains:
        by_length[padded_length(len(chain[0]))].append(chain)
    found = []
    for length, group in sorted(by_length.items(), reverse=True):
        size = max(1, RESIDUES_PER_STACK // length)
        found += [group[first : first + size] for first in range(0, len(group), size)]
    return found
