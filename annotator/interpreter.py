"""Settings of the Python interpreter that suit a job, held only while it runs."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# A helper thread needs the interpreter between proteins, and by default would wait 5 ms for it.
TURN_SECONDS = 2e-5
# Reading makes millions of lasting objects and no cycles, so frequent collection only costs time.
OBJECTS_PER_COLLECTION = 100_000


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    turn, thresholds = sys.getswitchinterval(), gc.get_threshold()
    if thresholds[0] == OBJECTS_PER_COLLECTION:  # another job has tuned it, and will restore it
        yield
        return
    sys.setswitchinterval(TURN_SECONDS)
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        sys.setswitchinterval(turn)
        gc.set_threshold(*thresholds)
