import pytest

from app.session.clock import Clock
from app.session.projector import Projector
from app.stream.feed import Feed


def test_frames_go_to_everyone_on_the_beat_until_the_cue_ends():
    projector, first, second = Projector(Clock(8)), [], []
    projector.cue([b"a", b"b", b"c"], [first.append, second.append], until=200)
    dues = [projector.play(now) for now in (100, 100.1, 100.15, 100.25, 100.5)]
    assert dues == [100.125, 100.125, 100.25, 100.375, None]
    assert first == second == [b"a", b"b", b"c"]
    assert (projector.stop(), projector.stop()) == ([100, 100.15, 100.25], [])


def test_nothing_is_sent_after_the_time_given_or_a_stop():
    projector, sent = Projector(Clock(8)), []
    projector.cue([b"a", b"b"], [sent.append], until=100.1)
    assert [projector.play(100), projector.play(100.2)] == [100.125, None]
    projector.stop()
    assert (projector.play(100.1), sent) == (None, [b"a"])


@pytest.mark.parametrize(("size", "frames"), [(10, 40), (100_000, 6), (2**19, 2), (2**20, 1)])
def test_room_for_many_frames_is_the_same_as_for_one_after_another(size, frames):
    feed = Feed(lambda _: None)
    for left in range(frames, 0, -1):
        assert feed.room(100).frames_of(size, 100) == left
        feed.count([size], [100])
    assert feed.room(100).frames_of(size, 100) == 0
    feed.acknowledge(frames + 3)  # some that a projector has sent are still to be counted
    assert feed.room(100).frames_of(size, 100) == frames


def test_a_viewer_that_lags_has_no_room():
    feed = Feed(lambda _: None)
    feed.count([10, 10], [100, 100.5])
    assert feed.room(101).frames_of(10, 101) == 0
    feed.acknowledge(1)
    assert feed.room(101).frames_of(10, 101) == 39
