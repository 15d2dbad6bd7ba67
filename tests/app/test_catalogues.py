import io

import pytest
from babel.messages import Catalog

from app import catalogues, languages
from tests.support.server import ROOT

CELLS = "{count} cell in {rule}", "{count} cells in {rule}"
WHOLE = ["{count} x {rule}"] * 6


@pytest.fixture(scope="module")
def source():
    return catalogues.source_messages()


def test_every_catalogue_translates_just_what_the_source_says(source):
    for tag in languages.catalogues():
        assert list(catalogues.problems_in(catalogues.read(tag), source)) == [], tag


def test_a_new_catalogue_has_every_message_and_nothing_that_changes(source, tmp_path, monkeypatch):
    monkeypatch.setattr(languages, "FOLDER", tmp_path)
    catalogues.bring_up_to_date("zh-Hans", source)
    text = (path := tmp_path / "zh_Hans/LC_MESSAGES/messages.po").read_text("utf-8")
    for place in (
        "engine/formats/rle.py",
        "app/templates/problem.html",
        "app/static/js/net/http.js",
    ):
        assert f"#: {place}\n" in text
    assert 'msgid "{count} colour"' in text  # which is among the values of another
    assert str(ROOT) not in text
    problems = list(catalogues.problems_in(catalogues.read("zh-Hans"), source))
    assert len(problems) == len(source)
    catalogues.bring_up_to_date("zh-Hans", source)
    assert path.read_text("utf-8") == text


@pytest.mark.parametrize(
    ("locale", "english", "translation", "problem"),
    [
        ("de", "Open {name}", "{name} x", None),
        ("de", "Open {name}", "", "not translated"),
        ("de", "Open {name}", "x", "lacks {name}"),
        ("de", "Open {name}", "{name} {x}", "has an unknown {x}"),
        ("de", "Open {name}", "{name} { name }", "has a broken placeholder"),
        ("de", "A <b>gun</b>", "<b>x", "must have just this markup: </b> <b>"),
        ("de", "A gun", "<i>x</i>", "must have just this markup: none"),
        ("de", "Set `crop`", "`x`", "must have just this markup: `crop`"),
        ("ar", CELLS, WHOLE, None),
        ("ar", CELLS, ["x {rule}"] * 3 + WHOLE[3:], None),
        ("ar", CELLS, ["x {rule}"] * 4 + WHOLE[4:], "form 3 lacks {count}"),
        ("ar", CELLS, ["x", *WHOLE[1:]], "form 0 lacks {rule}"),
        ("ar", CELLS, [*WHOLE[1:], ""], "not translated"),
        ("de", CELLS, ["x {rule}", WHOLE[0]], None),
        ("fr", CELLS, ["x {rule}", WHOLE[0]], "form 0 lacks {count}"),  # it is for 0 too
        ("zh_Hans", CELLS, ["x {rule}"], "form 0 lacks {count}"),
    ],
)
def test_a_translation_must_match_its_english(locale, english, translation, problem):
    source, catalogue = Catalog(), Catalog(locale)
    source.add(english)
    catalogue.add(english, translation)
    found = [one.partition("': ")[2] for one in catalogues.problems_in(catalogue, source)]
    assert found == ([problem] if problem else [])


def test_a_note_for_translators_goes_with_the_next_message():
    code = b'# Translators: a\n# verb.\nx = t("Step {n}", n=str(t("one")))\n# A remark.\nt("Run")'
    found = catalogues.messages_in_python(io.BytesIO(code), ["t"])
    assert [(texts, notes) for _, _, texts, notes in found] == [
        (("Step {n}",), ["Translators: a verb."]),
        (("one",), []),
        (("Run",), []),
    ]


def test_a_catalogue_must_keep_up_with_the_source():
    source, catalogue = Catalog(), Catalog("de")
    source.add("new")
    source.add("changed")
    source.add("full", context="In 120 bytes")
    catalogue.add("changed", "x", flags=["fuzzy"])
    catalogue.add("full", "ü" * 61, context="In 120 bytes")
    catalogue.add("old", "x")
    assert list(catalogues.problems_in(catalogue, source)) == [
        "'new': missing",
        "'changed': fuzzy",
        "In 120 bytes | 'full': takes 122 bytes",
        "'old': obsolete",
    ]
