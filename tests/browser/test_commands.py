from playwright.sync_api import expect


def search(person, words):
    person.keys("Control+k")
    person.page.keyboard.type(words)
    return person.page.locator("#commands-found .tool")


def test_any_command_is_found_by_a_word_and_run_from_the_keyboard(visit, server):
    session = server.create(b"3o!")
    person = visit(session["url"])
    expect(search(person, "step").first).to_contain_text("Step")
    person.keys("Enter")
    person.expect_counter("generation", 1)
    assert not server.state(session)["playing"]
    expect(search(person, "step").nth(1)).to_contain_text("Step back")
    person.keys("ArrowDown", "ArrowDown", "Enter")
    person.expect_counter("generation", 0)
    expect(search(person, "GIF")).to_have_count(1)
    person.keys("Enter")
    expect(person.page.locator("#export-panel")).to_be_visible()
    person.keys("Escape")
    search(person, "zzz")
    person.expect_text("no-commands", "No command matches")


def test_a_watcher_is_offered_nothing_that_edits(visit, server):
    watcher = visit(server.create(b"3o!")["watch_url"])
    expect(search(watcher, "zoom")).to_have_count(2)
    watcher.page.get_by_label("Search commands").fill("rotate")
    watcher.expect_text("no-commands", "This link only watches")
    expect(watcher.page.locator("#commands-found .tool")).to_have_count(0)


def test_the_search_understands_slips_and_other_peoples_words(visit, server):
    person = visit(server.url)
    person.press("More")
    person.page.keyboard.type("load")
    best = person.page.locator("#commands-found .tool").first
    expect(best).to_contain_text("Open or paste")
    for words, name in {
        "rlue": "Rule and board size",
        "exprot": "Download",
        "dowload": "Download",
        "timelline": "Timeline",
        "cirkuit": "Make a circuit",
        "wrap": "Rule and board size",
        "teacher": "Start a class",
        "students": "Start a class",
        "projector": "Present to a room",
    }.items():
        person.page.get_by_label("Search commands").fill(words)
        expect(best).to_contain_text(name)


def test_the_search_takes_a_generation_a_rule_or_a_pattern_and_starts_a_class(visit, server):
    session = server.create(b"3o!")
    person = visit(session["url"])
    search(person, "go to 1e2")
    person.keys("Enter")
    person.expect_counter("generation", 100)
    search(person, "b36/s23")
    person.keys("Enter")
    person.expect_text("world-summary", "B36/S23")
    expect(person.page.locator("#world-panel")).to_be_hidden()
    person.keys("Escape")
    expect(person.page.locator("#timeline-panel")).to_be_hidden()
    search(person, "gosper gun")
    person.keys("Enter")
    expect(person.page.locator("#shelf .tile").first).to_contain_text("Gosper")
    search(person, "class")
    person.keys("Enter")
    person.page.wait_for_url("**/class/*")
