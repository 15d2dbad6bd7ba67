"""Finding rule files in a text, and cutting them into their `@` sections."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from engine.errors import LifeError, LimitError, on_line
from engine.words import t, tn

MAX_RULE_FILE = 5_000_000  # characters, in all the files of one text
MAX_RULE_FILES = 100
_NAME = re.compile(r"[\w+-][\w.+'()-]{0,199}")

_START = re.compile(r"@RULE\b[ \t]*+([^\s\[`]*+)")
_BEFORE_START = re.compile(r"(?i)(?:\A|\[code\]|```|select all|!)\Z")
_NEXT_FILE = re.compile(r"\n[ \t]*+@RULE\b")
_TABLE = re.compile(r"\n[ \t]*+@(?:TABLE|TREE)\b")
_ENDS = (
    re.compile(r"\[/(?i:code)\]"),
    re.compile("```"),
    re.compile(r"\n[ \t]*+Code: *+Select all"),
    re.compile(r"\n[ \t]*+(?:x *+= *+[0-9]++ *+, *+y *+=|#CXRLE|\[M2\])"),
)
_SENTENCE = re.compile(
    r"\n[ \t]*+\n[ \t]*+(?!n_states|neighbo|symmetries)[A-Za-z][^\n=#]{0,300}?[.!?:]\s"
)
_MORE_OF_FILE = re.compile(r"\n[ \t]*+(?:@|[0-9][0-9 ]{3}|(?:[^\n,]{1,20}+,){3})")
_HEADING = re.compile(r"(?m)^[ \t]*+@([A-Z]++)")
_LINE = re.compile(r"(?m)^[ \t]*+([^#\s][^\n]*+)")
_KNOWN = ("TABLE", "TREE", "NAMES", "COLORS", "ICONS")
_MOST_HEADINGS = 1000


class Section(NamedTuple):
    """Part of a rule file, or the whole of one that has been found but not yet read."""

    text: str  # with its heading
    first_line: int
    rule: str

    def lines(self, most: int) -> Iterator[tuple[int, str]]:
        """Those after the heading that are neither blank nor comments, with where each begins."""
        for count, line in enumerate(islice(_LINE.finditer(self.text), 1, None)):
            if count == most:
                raise self.error(
                    line.start(),
                    tn("a section may have {count} line", "a section may have {count} lines", most),
                    LimitError,
                )
            yield line.start(), line[1].rstrip()

    def error(self, position: int, problem: str, kind: type[LifeError] = LifeError) -> LifeError:
        line = self.first_line + self.text.count("\n", 0, position)
        return kind(
            t(
                "rule {rule}, line {line}: {problem}",
                rule=self.rule[:60],
                line=str(line),
                problem=problem,
            )
        )

    def sections(self) -> "dict[str, Section]":
        """The first of each kind. A table and a tree are of one kind, `TABLE`."""
        if not _NAME.fullmatch(self.rule):
            problem = t("@RULE needs a name of up to 200 letters, digits, - and _")
            raise on_line(self.first_line, problem)
        headings = list(islice(_HEADING.finditer(self.text), _MOST_HEADINGS))
        found: dict[str, Section] = {}
        for heading, end in zip(headings, [*(h.start() for h in headings[1:]), None], strict=True):
            kind, start = heading[1].replace("TREE", "TABLE"), heading.start()
            if kind not in found and heading[1] in ("RULE", *_KNOWN):
                line = self.first_line + self.text.count("\n", 0, start)
                found[kind] = Section(self.text[start:end].strip() + "\n", line, self.rule)
        return found


def cut_out(text: str) -> tuple[str, list[Section]]:
    """The text with blank lines where its rule files were, and those files."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    starts = list(islice(_START.finditer(text), MAX_RULE_FILES + 1))
    if len(starts) > MAX_RULE_FILES:
        raise LimitError(
            tn(
                "a text may hold {count} rule file",
                "a text may hold {count} rule files",
                MAX_RULE_FILES,
            )
        )
    kept, files, at, line = [], [], 0, 1
    for start in starts:
        before = text[text.rfind("\n", 0, start.start()) + 1 : start.start()].strip()
        is_in_comment = before.startswith(("#", "!"))
        if start.start() < at or is_in_comment or not _BEFORE_START.search(before[-20:]):
            continue
        line += text.count("\n", at, start.start())
        file = Section(text[start.start() : _end_of(text, start.end())], line, start[1])
        files.append(file)
        if sum(len(one.text) for one in files) > MAX_RULE_FILE:
            raise file.error(
                0,
                t("rule files may have {megabytes} MB", megabytes=MAX_RULE_FILE // 10**6),
                LimitError,
            )
        kept += [text[at : start.start()], "\n" * file.text.count("\n")]
        at, line = start.start() + len(file.text), line + len(kept[-1])
    return "".join([*kept, text[at:]]), files


def _end_of(text: str, start: int) -> int:
    """Until its table begins, a file may say anything, and may show patterns."""
    end = min(len(text), start + MAX_RULE_FILE)
    if following := _NEXT_FILE.search(text, start, end):
        end = following.start()
    if table := _TABLE.search(text, start, end):
        start = table.end()
    for ending in _ENDS:
        end = found.start() if (found := ending.search(text, start, end)) else end
    # A post with no markup goes straight on from a table into prose.
    prose = table and _SENTENCE.search(text, start, end + 1)
    return prose.start() if prose and not _MORE_OF_FILE.search(text, prose.start(), end) else end
