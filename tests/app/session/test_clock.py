from app.session.clock import Clock


def test_boards_on_a_crowded_server_get_equal_numbers_of_strides():
    clocks, now = [Clock(60) for _ in range(50)], 100.0
    for number, clock in enumerate(clocks):
        clock.due = now - number / 250
    strides = dict.fromkeys(clocks, 0)
    for turn in range(2500):
        clock = min(clocks, key=lambda one: one.due)
        clock.finish_stride(now, now)
        strides[clock] += turn >= 2000
        now += 0.002
    assert set(strides.values()) == {10}


def test_nothing_is_hurried_after_a_break():
    clock = Clock(10)
    clock.finish_stride(100, 100)
    clock.finish_stride(105, 105)
    assert clock.due == 105.1
