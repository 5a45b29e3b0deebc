"""The list of libraries and licences."""

from workbench.diagnostics import libraries
from workbench.diagnostics.libraries import Library, list_libraries


def write_metadata(directory, name, *fields):
    (metadata_directory := directory / f"{name}-1.0.dist-info").mkdir()
    lines = ["Metadata-Version: 2.4", f"Name: {name}", "Version: 1.0", *fields]
    (metadata_directory / "METADATA").write_text("\n".join(lines), encoding="utf-8")


def test_checkout_lists_indirect_requirements_but_no_test_tools():
    licences = {library.name: library.licence for library in list_libraries()}
    assert {"numpy", "shiboken6", "mdurl"} <= licences.keys()
    assert "pytest" not in licences
    assert [name for name, licence in licences.items() if "\n" in licence] == []


def test_installed_package_lists_requirements_of_its_metadata(tmp_path, monkeypatch):
    requirements = ["first[plot]", "absent", 'second; extra == "onnx"', 'numpy; extra == "test"']
    write_metadata(tmp_path, "neural_workbench", *(f"Requires-Dist: {line}" for line in requirements))
    write_metadata(tmp_path, "first", "License-Expression: MIT", 'Requires-Dist: third; extra == "plot"')
    write_metadata(tmp_path, "second", "License: BSD", 'Requires-Dist: numpy; python_version < "3"')
    write_metadata(
        tmp_path, "third", "Classifier: License :: OSI Approved :: ISC", "Requires-Dist: first[plot]"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(libraries, "get_document_path", tmp_path.joinpath)
    expected = [
        Library("first", "1.0", "MIT"),
        Library("second", "1.0", "BSD"),
        Library("third", "1.0", "ISC"),
    ]
    assert list_libraries() == expected
