"""The manual's links, images and generated pages match the product."""

import re
from pathlib import Path

import pytest

import workbench
from tests.tools import reference
from tests.tools.screenshots import MAX_IMAGE_BYTES, SCREENSHOTS, get_image_path
from workbench.algorithms import registry

ROOT = Path(__file__).parents[2]
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def read_page(page):
    return page.read_text(encoding="utf-8")


def strip_code_blocks(page):
    return CODE_BLOCK.sub("", read_page(page))


def extract_code(page, language):
    return "".join(block for named, block in CODE_BLOCK.findall(read_page(page)) if named == language)


def iter_links(page):
    """Yield the file and the anchor of each local link."""
    for target in re.findall(
        r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", strip_code_blocks(page))
    ):
        file, _, anchor = target.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def list_anchors(page):
    headings = re.findall(r"^#+ (.+)$", strip_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_image_resolves(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in iter_links(page)
        if not file.exists() or (anchor and anchor not in list_anchors(file))
    ]
    assert broken == []


def test_readme_lists_every_page():
    assert set(DOCS.glob("*.md")) <= {file for file, _ in iter_links(README)}


def test_every_screenshot_is_generated_linked_and_small():
    images = set(DOCS.glob("**/images/*"))
    assert images == set(map(get_image_path, SCREENSHOTS))
    assert images <= {file for page in PAGES for file, _ in iter_links(page)}
    assert max(image.stat().st_size for image in images) <= MAX_IMAGE_BYTES


def test_parameter_reference_is_up_to_date():
    assert read_page(reference.PAGE) == reference.render_page(), "run python -m tests.tools.reference"


def test_readme_test_command_matches_ci():
    assert read_page(ROOT / ".ci" / "run").splitlines()[-1] in extract_code(README, "sh").splitlines()


def test_python_page_lists_every_public_name():
    assert [
        name for name in workbench.__all__ if f"`{name}`" not in strip_code_blocks(DOCS / "python.md")
    ] == []


def test_inapplicable_estimator_checks_are_documented():
    rows = read_page(DOCS / "algorithms.md").lower().splitlines()
    for name in registry.list_class_names():
        for check, reason in registry.load_learner_class(name).inapplicable_checks.items():
            cells = [f"`{name.lower()}`", f"`{check.lower()}`", reason.lower()]
            assert any(all(cell in row for cell in cells) for row in rows), (name, check)
