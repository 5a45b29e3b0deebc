"""Full-text search of the manual's sections, insensitive to case and accents."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from workbench.gui.manual.library import ManualLocation, list_contents, load_page

MAX_RESULT_COUNT = 60
_SNIPPET_LEAD, _SNIPPET_LENGTH = 30, 150  # in characters
_TITLE_WEIGHT, _MAX_COUNTED_MATCHES = 12, 5
_PUNCTUATION = "\"'“”«»¿?¡!,;:."


@dataclass(frozen=True)
class SearchResult:
    location: ManualLocation
    snippet: str


@dataclass(frozen=True)
class _IndexEntry:
    """A section with its folded texts."""

    location: ManualLocation
    page_title: str
    title: str
    text: str


@cache
def _fold_character(character: str) -> str:
    return {"−": "-", "–": "-", "’": "'"}.get(character) or unicodedata.normalize("NFKD", character)[
        0
    ].lower()


def fold_characters(text: str) -> str:
    """Return `text` in lower case and without accents. Each character keeps its index."""
    return re.sub(r"[^\x00-\x7f]", lambda match: _fold_character(match[0]), text).lower()


def split_query(query: str) -> list[str]:
    """Return the folded words of `query`, without surrounding punctuation."""
    words = fold_characters(unicodedata.normalize("NFC", query)).split()
    return [word.strip(_PUNCTUATION) or word for word in words]


def find_matches(text: str, query: str) -> list[tuple[int, int]]:
    """Return the (start, end) indices in `text` of the whole `query` and of each of its words."""
    words, folded_text = split_query(query), fold_characters(text)
    if not words:
        return []
    long_words = [word for word in words if len(word) > 2] or words  # "a" or "de" would match everywhere
    alternatives = " ".join(words), *sorted(long_words, key=len, reverse=True)
    return [match.span() for match in re.finditer("|".join(map(re.escape, alternatives)), folded_text)]


def search_manual(query: str, language_code: str) -> list[SearchResult]:
    """Return the sections that contain every word of `query`, best first."""
    words = split_query(query)
    entries = [
        entry
        for entry in _build_index(language_code)
        if all(word in entry.text or word in entry.title or word in entry.page_title for word in words)
        and any(word in entry.text or word in entry.title for word in words)
    ]
    entries.sort(key=lambda entry: _score_entry(entry, words), reverse=True)
    return [
        SearchResult(entry.location, _create_snippet(entry.location, query))
        for entry in entries[:MAX_RESULT_COUNT]
    ]


@cache
def _build_index(language_code: str) -> list[_IndexEntry]:
    pages = [load_page(path) for group in list_contents(language_code).values() for path in group]
    return [
        _IndexEntry(
            ManualLocation(page, index), *map(fold_characters, (page.title, section.title, section.text))
        )
        for page in pages
        for index, section in enumerate(page.sections)
    ]


def _score_entry(entry: _IndexEntry, words: list[str]) -> int:
    """Count the matches of each word and of the phrase. Whole words and a matching title weigh more."""
    score, phrase = 0, " ".join(words)
    title_weight = _TITLE_WEIGHT if all(word in entry.title for word in words) else 1
    for term in {*words, phrase}:
        for pattern in (rf"(?<!\w){re.escape(term)}", rf"(?<!\w){re.escape(term)}(?!\w)"):
            text_score = min(len(re.findall(pattern, entry.text)), _MAX_COUNTED_MATCHES)
            title_score = title_weight * bool(re.search(pattern, entry.title))
            score += len(term) * (text_score + title_score + bool(re.search(pattern, entry.page_title)))
    return score


def _create_snippet(location: ManualLocation, query: str) -> str:
    """Return the whole words of the section around its longest match."""
    text = location.page.sections[location.section_index].text
    match_start, _ = max(find_matches(text, query), key=lambda span: span[1] - span[0], default=(0, 0))
    start = text.rfind(" ", 0, max(match_start - _SNIPPET_LEAD, 0)) + 1
    end = text.find(" ", start + _SNIPPET_LENGTH)
    return ("… " if start else "") + (text[start:] if end < 0 else f"{text[start:end]} …")
