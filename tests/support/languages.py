"""Made-up languages, which write every message in another alphabet. So any English shows."""

import re
from functools import cache
from string import ascii_letters

from babel.messages import Catalog
from babel.messages.pofile import write_po

from app import catalogues
from tests.support.forking import WITHOUT_GOLLY, ForkedServer

GREEK, ARABIC = "αβψδεφγηιξκλμνοπϙρστθωςχυζ", "ابتثجحخدذرزسشصضطظعغفقكلمنه"
_SETUP = "import pathlib, app.languages; app.languages.FOLDER = pathlib.Path({!r})\n"


@cache
def messages():
    """Reading them is quicker than finding them, and test_catalogues.py checks that it has all."""
    return [message for message in catalogues.read("de") if message.id]


def made_up(text, alphabet):
    letters = str.maketrans(ascii_letters, alphabet * 2)
    pieces = re.split(r"(<[^>]*>|\{\w+\})", text)
    return "".join(one if at % 2 else one.translate(letters) for at, one in enumerate(pieces))


def made_up_catalogue(locale, alphabet, plural="{text}"):
    """It borrows the locale's grammar. `plural` may show which `{form}` was chosen."""
    catalogue = Catalog(locale)
    for one in messages():
        text = made_up(one.id[1] if one.pluralizable else one.id, alphabet)
        forms = [plural.format(text=text, form=form) for form in range(catalogue.num_plurals)]
        catalogue.add(one.id, forms if one.pluralizable else text, context=one.context)
    return catalogue


def server_speaking(folder, *spoken, setup=WITHOUT_GOLLY):
    """It has these catalogues in place of the real ones."""
    for catalogue in spoken:
        (path := folder / str(catalogue.locale) / "LC_MESSAGES").mkdir(parents=True)
        with (path / "messages.po").open("wb") as file:
            write_po(file, catalogue, width=0)
    return ForkedServer(folder, _SETUP.format(str(folder)) + setup)
