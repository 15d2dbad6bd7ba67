from playwright.sync_api import expect


def test_the_tour_runs_on_its_own_board_and_its_gates_answer_to_their_switches(visit, server):
    session = server.create(b"3o!")
    home = visit(session["url"])
    home.press("More")
    with home.page.context.expect_page() as opened:
        home.page.get_by_role("link", name="Take the tour").click()
    tour = visit(opened.value.url)
    tour.expect_counter("population", 9)
    tour.press("Next", "Step")
    tour.expect_counter("generation", 1)
    tour.press(*["Next"] * 5)
    expect(tour.page.get_by_role("heading", name="AND")).to_be_visible()
    answers = tour.page.locator("#truth-table .result td")
    expect(answers).to_have_text(["0", "?", "?", "?"])
    for letter, table in [("A", "0?0?"), ("B", "0?01")]:
        tour.page.get_by_label(letter, exact=True).check()
        tour.expect_text("console", "on their way")
        expect(answers).to_have_text(list(table))
    tour.press("Next", "Next")
    expect(tour.page.locator("#sum")).to_have_text("8")
    tour.press(*["Next"] * 4)
    expect(tour.page.get_by_text("Martin Gardner")).to_be_visible()
    assert tour.page.locator("#tour-words section:not(:has(.task))").count() == 0
    assert server.state(session) == session


def test_under_reduced_motion_a_gate_gives_its_answer_without_playing(visit, server):
    tour = visit(f"{server.url}/learn", reduced_motion="reduce")
    tour.press(*["Next"] * 5)
    expect(tour.page.get_by_role("heading", name="NOT")).to_be_visible()
    tour.until(lambda: tour.app("app.session.status.get().title") == "NOT gate")
    tour.press("Try them all")
    expect(tour.page.locator("#truth-table .result td")).to_have_text(["1", "0"])
    expect(tour.button("Play")).to_be_visible()
