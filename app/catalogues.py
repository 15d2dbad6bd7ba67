"""Keeps the catalogues in `locales` up to date with the source, and checks their translations.

python -m app.catalogues update [LANGUAGE...]    also begins any that has no catalogue
python -m app.catalogues check [LANGUAGE...]
"""

import ast
import gettext
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, Any

import click
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_keywords
from babel.messages.pofile import read_po, write_po

from app import languages
from engine.words import PLACEHOLDER

_ROOT = Path(__file__).parents[1]
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|`[^`]*`")
_BYTE_LIMIT = re.compile(r"In (\d+) bytes")  # the context of a reason for closing a socket
_NOTE_TAG = "Translators:"  # begins a comment about the next message
_NOTE = re.compile(rf"# ({_NOTE_TAG}.*(?:\n *#.*)*)")
_HEADING = "# Lifecast's words. `make check-catalogues` checks them, and corrections are welcome."


def messages_in_python(
    file: IO[bytes], keywords: Collection[str], *_: object, **__: object
) -> Iterator[tuple[int, str, tuple[Any, ...], list[str]]]:
    """A Babel extractor. Babel's own misses a message among the values of another."""
    code, passed = file.read().decode(), 0
    lines = code.split("\n")
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if name in keywords and call.args and isinstance(call.args[0], ast.Constant):
            texts = [one.value if isinstance(one, ast.Constant) else None for one in call.args]
            notes = _NOTE.findall("\n".join(lines[passed : call.lineno]))
            passed = call.lineno
            yield call.lineno, name, tuple(texts), [re.sub(r"\n *#", "", note) for note in notes]


def source_messages() -> Catalog:
    """Each names its files but not its lines, so that a catalogue changes only with the words."""
    settings = tomllib.loads((_ROOT / "pyproject.toml").read_text("utf-8"))
    mappings = settings["tool"]["babel"]["mappings"]
    methods = [(one["pattern"], one["method"]) for one in mappings]
    options = {
        one["pattern"]: one | {"keywords": parse_keywords(one["keywords"])} for one in mappings
    }
    source = Catalog()
    for package in ("app", "engine"):
        found = extract_from_dir(_ROOT / package, methods, options, {}, [_NOTE_TAG])
        for name, _, words, notes, context in found:
            if (known := source.get(words, context)) and known.id != words:
                raise click.ClickException(f"{words!r} in {name} clashes with {known.id!r}")
            place = f"{package}/{name}", 0
            source.add(words, locations=[place], auto_comments=notes, context=context)
    return source


def problems_in(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    form_of = gettext.c2py(catalogue.plural_expr)
    numbers_of_form = Counter(map(form_of, languages.SAMPLE_COUNTS))
    for wanted in filter(lambda message: message.id, source):
        found = catalogue.get(wanted.id, wanted.context)
        for problem in _problems_with(found, wanted, numbers_of_form):
            yield f"{_name_of(wanted)}: {problem}"
    for message in [*catalogue, *catalogue.obsolete.values()]:
        if message.id and not source.get(message.id, message.context):
            yield f"{_name_of(message)}: obsolete"


def _problems_with(
    found: Message | None, wanted: Message, numbers_of_form: Counter[int]
) -> Iterator[str]:
    if not found or _forms(found.id) != _forms(wanted.id):
        yield "missing"
    elif not all(forms := _forms(found.string)):
        yield "not translated"
    elif found.fuzzy:
        yield "fuzzy"
    else:
        for at, text in enumerate(forms):
            is_one_number = wanted.pluralizable and numbers_of_form[at] == 1
            form = f"form {at} " if wanted.pluralizable else ""
            yield from (form + problem for problem in _mismatches(text, wanted, is_one_number))


def _mismatches(text: str, wanted: Message, is_one_number: bool) -> Iterator[str]:
    """A form that stands for just one number may leave it out, as English's singular may."""
    english = _forms(wanted.id)
    names = [set(PLACEHOLDER.findall(form)) for form in english]
    needed = (names[0] & names[-1]) - {"count"} if is_one_number else names[-1]
    allowed = names[0] | names[-1] | ({"count"} if wanted.pluralizable else set())
    used = set(PLACEHOLDER.findall(text))
    yield from (f"lacks {{{name}}}" for name in sorted(needed - used))
    yield from (f"has an unknown {{{name}}}" for name in sorted(used - allowed))
    if _stray_braces(text) != _stray_braces(english[-1]):
        yield "has a broken placeholder"
    if _markup_in(text) not in map(_markup_in, english):
        yield f"must have just this markup: {' '.join(_markup_in(english[-1])) or 'none'}"
    limit = _BYTE_LIMIT.fullmatch(wanted.context or "")
    if limit and len(text.encode()) > int(limit[1]):
        yield f"takes {len(text.encode())} bytes"


def _forms(text: Any) -> list[str]:
    return list(text) if isinstance(text, tuple | list) else [text]


def _markup_in(text: str) -> list[str]:
    return sorted(_MARKUP.findall(text))


def _stray_braces(text: str) -> list[str]:
    return re.findall("[{}]", PLACEHOLDER.sub("", text))


def _name_of(message: Message) -> str:
    return " | ".join(filter(None, [message.context, repr(_forms(message.id)[0])]))


def read(tag: str) -> Catalog:
    with languages.path_of(tag).open("rb") as file:
        return read_po(file, abort_invalid=True)


def bring_up_to_date(tag: str, source: Catalog) -> None:
    path = languages.path_of(tag)
    if path.exists():
        catalogue = read(tag)
    else:
        catalogue = Catalog(tag.replace("-", "_"), None, _HEADING, "Lifecast", fuzzy=False)
        path.parent.mkdir(parents=True, exist_ok=True)
    catalogue.update(source, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


@click.command(help=__doc__)
@click.argument("action", type=click.Choice(["update", "check"]))
@click.argument("tags", metavar="[LANGUAGE]...", nargs=-1)
def main(action: str, tags: tuple[str, ...]) -> None:
    source, problems = source_messages(), []
    for tag in tags or languages.catalogues():
        if action == "update":
            bring_up_to_date(tag, source)
        elif languages.path_of(tag).exists():
            problems += [f"{tag}: {problem}" for problem in problems_in(read(tag), source)]
        else:
            problems.append(f"{tag}: there is no such catalogue")
    click.echo("\n".join(problems) or f"Done: the source has {len(source):,} messages.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
