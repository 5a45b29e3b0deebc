"""A parsed page of the manual."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class PageSection:
    """A heading and the content up to the next heading."""

    level: int
    title: str
    anchor: str
    text: str  # without markup
    render_html: Callable[[], str]  # slow, because it highlights code


@dataclass(frozen=True)
class PageLink:
    text: str
    target: str
    section_index: int


@dataclass(frozen=True, eq=False)
class ManualPage:
    path: str  # POSIX path, relative to `docs/`
    sections: tuple[PageSection, ...]  # the first is the page's title and introduction
    links: tuple[PageLink, ...]
    image_sources: tuple[str, ...]  # relative to the page

    @property
    def title(self) -> str:
        return self.sections[0].title

    def find_section(self, anchor: str) -> int | None:
        """Return the index of the section called `anchor`. An empty `anchor` is the first section."""
        indices = (index for index, section in enumerate(self.sections) if anchor in ("", section.anchor))
        return next(indices, None)
