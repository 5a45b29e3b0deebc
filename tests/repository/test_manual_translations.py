"""Each translated page of the manual mirrors its English page, and names the window's real captions."""

import re
from pathlib import Path, PurePosixPath

import pytest

from workbench.gui.core.translation import LANGUAGES
from workbench.gui.manual.library import (
    CONTENTS_TARGET,
    get_manual_file,
    is_external_link,
    join_link,
    load_page,
    resolve_target,
)
from workbench.resources import get_resource_path

DOCS = Path(__file__).parents[2] / "docs"
TRANSLATIONS = [f"{code}/{file.name}" for code in LANGUAGES for file in sorted((DOCS / code).glob("*.md"))]


def get_english_path(path):
    name = PurePosixPath(path).name
    return CONTENTS_TARGET if name == "README.md" else name


def describe_sections(page, language_code):
    """Return each section's blocks, inline code, images and link destinations."""
    descriptions = []
    for index, section in enumerate(page.sections):
        html = section.render_html()
        targets = [
            join_link(page.path, link.target)
            for link in page.links
            if link.section_index == index and not is_external_link(link.target)
        ]
        descriptions.append(
            {
                "blocks": re.findall(r"<(h\d|p|ul|ol|li|table|tr|td|pre)\b", html),
                "code": sorted(re.findall(r"<code>(.*?)</code>", html)),
                "listings": [
                    re.sub(r'<span class="comment">.*?</span>', "", listing)
                    for listing in re.findall(r"<pre>(.*?)</pre>", html, re.DOTALL)
                ],
                "images": re.findall(r'<img src="[^"]*/([^"/]+)"', html),
                "links": [
                    resolve_target(target, language_code).target
                    for target in targets
                    if not target.endswith(f"{language_code}/README.md")  # the link to the translation
                ],
            }
        )
    return descriptions


def test_student_pages_are_in_spanish():
    names = ("README", "first-network", "matlab", "data", "explain")
    assert {f"es/{name}.md" for name in names} <= set(TRANSLATIONS)


@pytest.mark.parametrize("path", TRANSLATIONS)
def test_translation_has_structure_of_english_page(path):
    language_code, translation, english = path[:2], load_page(path), load_page(get_english_path(path))
    assert [section.level for section in translation.sections] == [
        section.level for section in english.sections
    ]
    for section, actual, expected in zip(
        english.sections,
        describe_sections(translation, language_code),
        describe_sections(english, language_code),
        strict=True,
    ):
        assert actual == expected, f"update docs/{path} from the section “{section.title}”"
    assert all(
        join_link(path, source).startswith(f"{language_code}/") for source in translation.image_sources
    )


@pytest.mark.parametrize("path", TRANSLATIONS)
def test_bold_texts_are_captions_of_catalogue(path):
    catalogue = get_resource_path("translations", f"workbench_{path[:2]}.ts").read_text(encoding="utf-8")
    captions = {
        text.replace("&amp;", "").removesuffix("…")
        for text in re.findall(r"<translation>(.*?)</translation>", catalogue)
    }
    source = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", get_manual_file(path).read_text(encoding="utf-8"))
    names = {name.strip(" .…") for bold in re.findall(r"\*\*(.+?)\*\*", source) for name in bold.split("▸")}
    assert names - captions - {"⋯"} == set()
