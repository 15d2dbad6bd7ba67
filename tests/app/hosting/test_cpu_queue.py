import threading

from app.hosting.cpu_queue import CpuQueue, Work
from tests.support.server import eventually


def order_of_entry(courtesies):
    """Threads queue in turn for one of two places. Its holder leaves and comes straight back."""
    queue, order = CpuQueue(cores=2), []

    def enter(name, courtesy=0):
        with queue.turn(Work.LARGE_JOB, courtesy):
            order.append(name)

    with queue.turn(Work.LARGE_JOB):
        with queue.turn(Work.LARGE_JOB):
            for place, courtesy in enumerate(courtesies):
                threading.Thread(target=enter, args=[place, courtesy], daemon=True).start()
                eventually(lambda place=place: len(queue._line) > place)
            assert order == []
        enter("the one who has just left", max(courtesies))
    return order


def test_a_freed_place_goes_to_whoever_has_waited_longest():
    assert order_of_entry([0] * 5) == [*range(5), "the one who has just left"]


def test_the_courteous_let_later_arrivals_go_first():
    assert order_of_entry([600, 0, 600, 0]) == [1, 3, 0, 2, "the one who has just left"]
