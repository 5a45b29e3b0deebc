"""Preparing a page for display. Nothing here uses a widget, so it can run in a job."""

from dataclasses import dataclass
from html import escape
from itertools import accumulate

from PySide6.QtGui import QImage

from workbench.gui.manual.library import ManualLocation, get_manual_file, join_link

_MAX_TEXT_LENGTH = 20_000  # in characters; Qt lays out a longer page of tables in more than 100 ms


@dataclass(frozen=True)
class RenderedPage:
    location: ManualLocation
    section_indices: list[int]  # of the sections in `html`
    html: str
    images: dict[str, QImage]  # by source


def render_page(location: ManualLocation) -> RenderedPage:
    """Render a page. A long one gives its introduction, the current chapter and links to the others."""
    page = location.page
    section_indices, footer = list(range(len(page.sections))), ""
    if sum(len(section.text) for section in page.sections) > _MAX_TEXT_LENGTH:
        chapters = list(accumulate(int(section.level <= 2) for section in page.sections))
        displayed_chapters = chapters[0], chapters[location.section_index]
        section_indices = [index for index in section_indices if chapters[index] in displayed_chapters]
        links = [
            f'<li><a href="#{section.anchor}">{escape(section.title)}</a></li>'
            for section in page.sections
            if section.level == 2
        ]
        footer = f"<hr><ul>{''.join(links)}</ul>"
    html = "".join(page.sections[index].render_html() for index in section_indices) + footer
    images = {
        source: QImage(str(get_manual_file(join_link(page.path, source)))) for source in page.image_sources
    }
    return RenderedPage(location, section_indices, html, images)
