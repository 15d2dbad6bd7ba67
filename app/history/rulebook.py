"""Rule files in storage. A session keeps each once, and refers to it by the hash of its text."""

import hashlib

import msgspec

from app.history.records import COPIES_IN_TRANSIT, Records, parsed
from engine.rules import Rule, read_rule_file
from engine.supervisor import Lease


def text_of(rule: Rule) -> str:
    """Empty, as its hash then is, for a rule whose name says everything."""
    return rule.file.text if rule.file else ""


def rule_from(full_name: str, text: str) -> Rule:
    name, _, grid = full_name.partition(":")
    return Rule.of(read_rule_file(name, text), grid) if text else Rule.parse(full_name)


def hash_of(text: str) -> str:
    return text and hashlib.sha256(text.encode()).hexdigest()[:32]


def unstored(records: Records, text: str) -> dict[str, bytes]:
    """The record for this file, unless the session has it already."""
    name = f"rule/{hash_of(text)}"
    return {name: msgspec.msgpack.encode(text)} if text and not records.sizes([name]) else {}


def fetch(records: Records, digest: str) -> str:
    if not digest:
        return ""
    name = f"rule/{digest}"
    with Lease(COPIES_IN_TRANSIT * sum(records.sizes([name]).values())):
        return parsed(records.get(name), str, msgspec.msgpack)
