"""The pages of the manual in one language: loading them, resolving links, and the table of contents."""

import posixpath
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from workbench.errors import WorkbenchError
from workbench.gui.manual.page import ManualPage
from workbench.i18n import tr
from workbench.resources import get_document_path

CONTENTS_TARGET = ""
_README_PATH = "../README.md"


@dataclass(frozen=True)
class ManualLocation:
    page: ManualPage
    section_index: int = 0

    @property
    def target(self) -> str:
        """The link to this location, relative to `docs/`."""
        return f"{self.page.path}#{self.page.sections[self.section_index].anchor}"


def get_manual_file(path: str) -> Path:
    """Return the file at `path`, which is relative to `docs/`."""
    return get_document_path("docs", path)


def is_external_link(target: str) -> bool:
    return bool(urlsplit(target).scheme)


def join_link(page_path: str, target: str) -> str:
    """Convert the link `target` on the page at `page_path` to one that is relative to `docs/`."""
    path, separator, anchor = unquote(target).partition("#")
    joined = posixpath.normpath(posixpath.join("docs", posixpath.dirname(page_path), path))
    return (posixpath.relpath(f"/{joined}", "/docs") if path else page_path) + separator + anchor


@cache
def load_page(path: str) -> ManualPage:
    """Parse the page at `path`. Raises `WorkbenchError` if it cannot be read."""
    from workbench.gui.manual.parsing import parse_page

    if path == CONTENTS_TARGET:  # the README's last chapter, with its headings raised by one level
        chapter = _read_source(_README_PATH).partition("\n## Manual\n")[2]
        return parse_page(_README_PATH, "# Manual\n" + chapter.replace("\n###", "\n##"))
    return parse_page(path, _read_source(path))


def _read_source(path: str) -> str:
    try:
        return get_manual_file(path).read_text(encoding="utf-8")
    except OSError as error:
        raise WorkbenchError(tr("The manual has no page “{name}”.", name=path)) from error


def resolve_target(target: str, language_code: str) -> ManualLocation:
    """Return the location of `target`, in the page's translation to `language_code` if there is one.

    A translation has the same headings in the same order, so an English anchor selects its section by index.
    An unknown anchor selects the top of the page.
    """
    path, _, anchor = target.partition("#")
    section_index = load_page(path).find_section(anchor) or 0
    translation_path = f"{language_code}/{path or 'README.md'}"
    is_translated = "/" not in path and get_manual_file(translation_path).is_file()
    page = load_page(translation_path if is_translated else path)
    return ManualLocation(page, min(section_index, len(page.sections) - 1))


def list_contents(language_code: str) -> dict[str, dict[str, str]]:
    """Return {group title: {page path: page title}}, from the links below each heading of the contents."""
    contents = resolve_target(CONTENTS_TARGET, language_code).page
    groups: dict[str, dict[str, str]] = {}
    for link in contents.links:
        if link.section_index and not is_external_link(link.target):
            group = groups.setdefault(contents.sections[link.section_index].title, {})
            group[join_link(contents.path, link.target)] = link.text
    return groups
