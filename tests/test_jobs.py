import gc
import sys
import threading

import pytest

from subloc.annotator import Annotator, Context
from subloc.models.network import Network


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_results_keep_their_order_even_from_nested_work(threads):
    context = Context(threads)
    assert context.map(lambda n: sum(context.map(abs, range(n))), range(50)) == [
        sum(range(n)) for n in range(50)
    ]


def test_helpers_start_before_the_results_are_asked_for():
    started = threading.Event()
    job = Context(2).start(lambda _: started.set(), range(2))
    assert started.wait(30)
    assert job.results() == [None, None]


def test_a_helpers_failure_reaches_the_caller_and_stops_the_work():
    context, seen = Context(2), []
    job = context.start(lambda n: seen.append(n) or 1 / n, range(1000))
    later = threading.Event()
    context.start(lambda _: later.set(), range(2))
    later.wait(30)
    with pytest.raises(ZeroDivisionError):
        job.results()
    assert seen == [0]


@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 3}, {"metagenome": True}])
def test_the_network_reads_each_distinct_protein_once(monkeypatch, sequences, options):
    read, seen = Network.read, []
    monkeypatch.setattr(Network, "read", lambda self, stack: seen.extend(stack) or read(self, stack))
    proteins = [sequence[:length] for sequence in sequences.values() for length in (20, 21, 22, 23)]
    settings = sys.getswitchinterval(), gc.get_threshold()
    Annotator(**options).predict(proteins * 2)
    assert len(seen) == len(set(proteins))
    assert (sys.getswitchinterval(), gc.get_threshold()) == settings
