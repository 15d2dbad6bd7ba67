import threading

from app.sessions.seats import Seats
from tests.support.server import eventually


def order_of_seating(courtesies):
    """Threads queue in turn for one of two seats. Its holder leaves and comes straight back."""
    seats, order = Seats(2), []

    def sit(name, courtesy=0):
        with seats.taken(courtesy):
            order.append(name)

    with seats.taken():
        with seats.taken():
            for place, courtesy in enumerate(courtesies):
                threading.Thread(target=sit, args=[place, courtesy], daemon=True).start()
                eventually(lambda place=place: len(seats._queue) > place)
            assert order == []
        sit("the one who has just left", max(courtesies))
    return order


def test_a_freed_seat_goes_to_whoever_has_waited_longest():
    assert order_of_seating([0] * 5) == [*range(5), "the one who has just left"]


def test_the_courteous_let_later_arrivals_go_first():
    assert order_of_seating([600, 0, 600, 0]) == [1, 3, 0, 2, "the one who has just left"]
