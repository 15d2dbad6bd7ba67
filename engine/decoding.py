"""From the bytes of any file that people bring to text."""


def decoded(content: bytes) -> str:
    """By its byte order mark, or else as UTF-8, or else as Windows writes western languages."""
    from bs4 import UnicodeDammit  # slow to import, and few files need it

    encodings = ["utf-8", "windows-1252", "latin-1"]
    return UnicodeDammit(content, user_encodings=encodings).unicode_markup or ""
