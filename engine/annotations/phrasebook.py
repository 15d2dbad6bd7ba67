"""Our own words on a board, such as a machine's title, captions and labels.

They travel as plain English, in storage, files and links, so that anyone can open them. Each is
*noted* when its module loads, and *recalled* as a phrase just before it is shown.
"""

_PHRASES: dict[tuple[str, str], str] = {}


def noted(phrase: str, *on: str) -> str:
    """Gives its English. A label is ours only `on` machines with those kinds of console."""
    for kind in on or ("",):
        _PHRASES[kind, str(phrase)] = phrase
    return str(phrase)


def recalled(text: str, on: str = "") -> str:
    """Anyone else's text stays as it is."""
    return _PHRASES.get((on, text), text)
