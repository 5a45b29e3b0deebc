"""Parsing Markdown, and rendering it in the subset of HTML that Qt's rich text supports."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from html import escape

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from workbench.gui.manual.page import ManualPage, PageLink, PageSection

_CELL_PADDING = 4  # in characters


class _RichTextRenderer(RendererHTML):
    """Each public method renders the token type that it is named after."""

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        from workbench.gui.manual.highlighting import highlight_code

        code = highlight_code(tokens[idx].content.rstrip("\n"), tokens[idx].info.strip())
        # Qt gives padding only to table cells.
        return f'<table width="100%"><tr><td class="listing"><pre>{code}</pre></td></tr></table>'

    code_block = fence

    def table_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        end = next(index for index in range(idx, len(tokens)) if tokens[index].type == "table_close")
        headings = [token for token in tokens[idx:end] if token.type == "th_open"]
        cells = [_extract_text([token]) for token in tokens[idx:end] if token.type == "inline"]
        widths = [_estimate_column_width(cells[index :: len(headings)]) for index in range(len(headings))]
        for heading, width in zip(headings, widths, strict=True):
            if width < max(widths):  # the widest column takes the remainder
                heading.attrSet("width", f"{width / sum(widths):.0%}")
        return '<table width="99.7%">'  # at 100%, rounding can add a scroll bar

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        source, description = escape(str(tokens[idx].attrs["src"])), escape(tokens[idx].content)
        return f'<img src="{source}" alt="{description}" title="{description}" style="max-width: 100%">'


def parse_page(path: str, source: str) -> ManualPage:
    """Parse the Markdown `source`. If it does not start with a heading, its file name is the title."""
    parser = MarkdownIt("commonmark", renderer_cls=_RichTextRenderer).enable("table")
    tokens = parser.parse(source if source.startswith("#") else f"# {path.rpartition('/')[2]}\n\n{source}")
    starts = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    sections: list[PageSection] = []
    links: list[PageLink] = []
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        title, body = _extract_text(tokens[start + 1 : start + 2]), tokens[start + 3 : end]
        anchor = _create_anchor(title, {section.anchor for section in sections})
        links += _iter_links(body, len(sections))
        render_html = cache(partial(parser.renderer.render, tokens[start:end], parser.options, {}))
        sections.append(
            PageSection(int(tokens[start].tag[1]), title, anchor, _extract_text(body), render_html)
        )
    image_sources = []
    for index, token in enumerate(tokens):
        for child in token.children or ():
            if child.type == "image":
                image_sources.append(str(child.attrs["src"]))
                tokens[index - 1].attrSet("class", "figure")
    return ManualPage(path, tuple(sections), tuple(links), tuple(image_sources))


def _estimate_column_width(cells: list[str]) -> float:
    """Return a column's width in characters. Qt would give a column of names as much as one of prose."""
    longest_word = max(map(len, " ".join(cells).split()), default=0)
    wrapped_width = 4 * math.sqrt(sum(map(len, cells)) / len(cells))
    return _CELL_PADDING + max(longest_word, min(max(map(len, cells)), wrapped_width))


def _create_anchor(title: str, used_anchors: set[str]) -> str:
    """Return the anchor that GitHub gives to a heading, so that one link works there and in the window."""
    slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    candidates = (f"{slug}-{count}" if count else slug for count in range(len(used_anchors) + 1))
    return next(anchor for anchor in candidates if anchor not in used_anchors)


def _extract_text(tokens: Sequence[Token]) -> str:
    """Return the visible text of `tokens` on one line."""
    parts = []
    for token in (child for parent in tokens for child in parent.children or (parent,)):
        if token.type in ("text", "code_inline", "fence", "code_block"):
            parts.append(token.content)
        elif token.type == "tr_close":
            parts.append(" · ")
        elif token.block or token.type in ("softbreak", "hardbreak", "html_inline"):
            parts.append(" ")
    return " ".join("".join(parts).split())


def _iter_links(tokens: Sequence[Token], section_index: int) -> Iterator[PageLink]:
    children = [child for token in tokens for child in token.children or ()]
    start = 0
    for index, child in enumerate(children):
        if child.type == "link_open":
            start = index
        elif child.type == "link_close":
            target = str(children[start].attrs["href"])
            yield PageLink(_extract_text(children[start:index]), target, section_index)
