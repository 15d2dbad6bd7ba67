"""The page's scripts as they are served: without comments, and in the visitor's language.

Each translation takes the place of its English in the script that uses it. So a language costs no
request, and a feature's words come only with the feature. Line numbers stay as they are.
"""

import json
import re

from app.languages import Language

_COMMENT = re.compile(r"(?ms)^ */\*\*(?:(?!\*/).)*\*/$|^ *//[^\n]*")
_STRING = r'("(?:[^"\\\n]|\\.)*")'
# The calls of js/core/words.js, as far as their English.
_T = re.compile(rf"(\bt\(\s*){_STRING}")
_TC = re.compile(rf"(\btc\(\s*){_STRING}(,\s*){_STRING}")
_TN = re.compile(rf"(\btn\(\s*){_STRING}")


def without_comments(script: str) -> str:
    """They are over a quarter of it."""
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), script)


def translated(script: str, language: Language) -> str:
    def said(english: str, context: str = '""') -> str:
        entry = language.entry(json.loads(english), json.loads(context))
        return json.dumps(entry, ensure_ascii=False)

    script = _TC.sub(lambda call: f'{call[1]}""{call[3]}{said(call[4], call[2])}', script)
    for calls in (_T, _TN):
        script = calls.sub(lambda call: call[1] + said(call[2]), script)
    return script
