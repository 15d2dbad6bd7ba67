"""Made-up languages, which write every message in another alphabet. So any English shows."""

import re
import sys
from string import ascii_letters

from babel.messages import Catalog
from babel.messages.pofile import write_po

from app.catalogues import source_messages
from tests.support.server import Server

GREEK, ARABIC = "αβψδεφγηιξκλμνοπϙρστθωςχυζ", "ابتثجحخدذرزسشصضطظعغفقكلمنه"
_SERVE = """
import pathlib, app.cli, app.languages
app.languages.FOLDER = pathlib.Path({!r})
app.cli.main()"""


def made_up(text, alphabet):
    letters = str.maketrans(ascii_letters, alphabet * 2)
    pieces = re.split(r"(<[^>]*>|\{\w+\})", text)
    return "".join(one if at % 2 else one.translate(letters) for at, one in enumerate(pieces))


def server_speaking(folder, **alphabets):
    """Each language borrows the grammar of the locale that names it."""
    messages = [message for message in source_messages() if message.id]
    for locale, alphabet in alphabets.items():
        catalogue = Catalog(locale)
        for one in messages:
            text = made_up(one.id[1] if one.pluralizable else one.id, alphabet)
            forms = [text] * catalogue.num_plurals if one.pluralizable else text
            catalogue.add(one.id, forms, one.locations, context=one.context)
        (path := folder / locale / "LC_MESSAGES").mkdir(parents=True)
        with (path / "messages.po").open("wb") as file:
            write_po(file, catalogue, width=0)
    return Server(folder, [sys.executable, "-c", _SERVE.format(str(folder))])
