import threading

from app.sessions.seats import Seats
from tests.support.server import eventually


def test_a_freed_seat_goes_to_whoever_has_waited_longest():
    seats, order = Seats(2), []

    def sit(name):
        with seats:
            order.append(name)

    with seats:
        with seats:
            for place in range(5):
                threading.Thread(target=sit, args=[place], daemon=True).start()
                eventually(lambda place=place: len(seats._queue) > place)
            assert order == []
        sit("the one who has just left")
    assert order == [*range(5), "the one who has just left"]
