"""The manual's pages, links, topics and search."""

from pathlib import Path

import pytest

import workbench.gui.tabs
import workbench.gui.views
from workbench.algorithms.registry import KINDS
from workbench.errors import WorkbenchError
from workbench.gui.core.discovery import find_declarations, import_submodules
from workbench.gui.core.translation import LANGUAGES
from workbench.gui.manual.library import (
    CONTENTS_TARGET,
    get_manual_file,
    is_external_link,
    join_link,
    list_contents,
    load_page,
    resolve_target,
)
from workbench.gui.manual.parsing import parse_page
from workbench.gui.manual.search import find_matches, search_manual
from workbench.gui.manual.topics import KIND_TOPICS, PANEL_TOPICS, TAB_TOPICS, VIEW_TOPICS
from workbench.gui.views.base import View

DOCS = Path(__file__).parents[3] / "docs"
PACKAGED_ROOT_FILES = {"../README.md", "../CHANGELOG.md", "../LICENSE"}


def is_valid_target(target):
    """Return whether `target` is an existing section of a page that the wheel includes."""
    path, _, anchor = target.partition("#")
    is_packaged = path in PACKAGED_ROOT_FILES or (path.endswith(".md") and not path.startswith(".."))
    return (
        is_packaged and get_manual_file(path).is_file() and load_page(path).find_section(anchor) is not None
    )


def iter_subclasses(base):
    for subclass in base.__subclasses__():
        yield subclass
        yield from iter_subclasses(subclass)


def test_every_tab_view_and_kind_has_a_topic():
    import_submodules(workbench.gui.views)
    tabs = find_declarations(workbench.gui.tabs, "TABS")
    views = [view for view in iter_subclasses(View) if view.__module__.startswith("workbench.")]
    assert TAB_TOPICS.keys() == {tab.key for tab in tabs}
    assert VIEW_TOPICS.keys() == {view.key for view in views if hasattr(view, "key")}
    assert KIND_TOPICS.keys() == KINDS.keys()


def test_every_topic_resolves():
    tables = PANEL_TOPICS, TAB_TOPICS, VIEW_TOPICS, KIND_TOPICS
    assert [target for table in tables for target in table.values() if not is_valid_target(target)] == []


def test_every_link_and_image_resolves_in_packaged_files():
    paths = [*PACKAGED_ROOT_FILES, *(file.relative_to(DOCS).as_posix() for file in DOCS.rglob("*.md"))]
    broken = []
    for page in map(load_page, paths):
        targets = [
            join_link(page.path, link.target) for link in page.links if not is_external_link(link.target)
        ]
        images = [join_link(page.path, source) for source in page.image_sources]
        broken += [(page.path, target) for target in targets if not is_valid_target(target)]
        broken += [
            (page.path, image) for image in images if image.startswith("..") or not (DOCS / image).is_file()
        ]
    assert broken == []


@pytest.mark.parametrize("language_code", LANGUAGES)
def test_contents_list_every_page(language_code):
    listed = {path for group in list_contents(language_code).values() for path in group}
    expected = {resolve_target(file.name, language_code).page.path for file in DOCS.glob("*.md")}
    assert listed - PACKAGED_ROOT_FILES == expected


@pytest.mark.parametrize(
    ("target", "language_code", "expected"),
    [
        ("data.md#matlab-text", "en", "data.md#matlab-text"),
        ("data.md#matlab-text", "es", "es/data.md#texto-de-matlab"),
        ("es/data.md#límites", "en", "es/data.md#límites"),
        ("sweeps.md#scores", "es", "sweeps.md#scores"),
        ("data.md#absent", "en", "data.md#data"),
        (CONTENTS_TARGET, "en", "../README.md#manual"),
        (CONTENTS_TARGET, "es", "es/README.md#manual"),
    ],
)
def test_target_resolves_in_language(target, language_code, expected):
    assert resolve_target(target, language_code).target == expected


def test_missing_page_is_reported():
    with pytest.raises(WorkbenchError, match=r"absent\.md"):
        resolve_target("absent.md", "en")


def test_repeated_headings_get_numbered_anchors():
    page = parse_page(
        "a.md", "# A\n## `workbench run`, twice\n```\n# comment\n```\n## `workbench run`, twice\n"
    )
    assert [section.anchor for section in page.sections] == [
        "a",
        "workbench-run-twice",
        "workbench-run-twice-1",
    ]


def test_search_ignores_case_and_accents():
    results = search_manual("LIMITES de deteccion", "es")
    assert results[0].location.target == "es/data.md#límites-de-detección"
    assert "detección" in results[0].snippet
    assert search_manual("li\u0301mites de detección", "es") == results


def test_search_requires_every_word_and_takes_symbols_literally():
    assert "matlab.md#functions-and-plots" in [r.location.target for r in search_manual("net.IW{1}", "en")]
    assert search_manual("plotsompos hopfield", "en") == []
    assert search_manual("(*[", "en") == search_manual(" ", "en") == []


def test_matches_are_indices_of_original_text():
    text = "İ ﬁ Σ Época y ÉPOCAS"
    assert [text[start:end] for start, end in find_matches(text, "epoca")] == ["Época", "ÉPOCA"]
