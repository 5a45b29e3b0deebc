"""Syntax highlighting of the manual's code blocks."""

from html import escape

from pygments.lexers.configs import TOMLLexer
from pygments.lexers.matlab import OctaveLexer
from pygments.lexers.python import PythonLexer
from pygments.lexers.shell import BashLexer
from pygments.token import Comment, Keyword, Number, String

_LEXERS = {"python": PythonLexer, "sh": BashLexer, "matlab": OctaveLexer, "toml": TOMLLexer}
_STYLE_CLASSES = {Comment: "comment", Keyword: "keyword", String: "string", Number: "number"}


def highlight_code(code: str, language: str) -> str:
    """Return `code` as HTML, with a style class on each token if `language` has a lexer."""
    if language not in _LEXERS:
        return escape(code)
    parts = []
    for token_type, text in _LEXERS[language](ensurenl=False).get_tokens(code):
        name = next((name for parent, name in _STYLE_CLASSES.items() if token_type in parent), None)
        parts.append(f'<span class="{name}">{escape(text)}</span>' if name else escape(text))
    return "".join(parts)
