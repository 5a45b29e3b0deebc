"""`workbench export --save`, and what `workbench refresh` then writes."""

from pathlib import Path

import pandas as pd
import pytest

from tests.support import cli_fixtures, settings_fixtures
from workbench import open_project

command, isolated_settings = cli_fixtures.command, settings_fixtures.isolated_settings


@pytest.fixture(autouse=True)
def trained_project(command):
    command("train som iris.csv --set rows=3 --set cols=4 --set epochs=5 -o p.wbproj")


def test_refresh_writes_saved_exports(command):
    figure = "export p.wbproj --view umatrix --view hits --title Distances --colour-map cividis -o f.svg"
    command(f"{figure} --save 'Figure 1'")
    command(f"{figure} --save")
    command("export p.wbproj --what table --spanish -o rows.csv --save")
    command("export p.wbproj --table iris --view correlation --dpi 72 -o c.tif --save")
    command("export p.wbproj --view hits -o unsaved.svg")
    assert [item.name for item in open_project("p.wbproj").outputs.values()] == ["Figure 1", "rows", "c"]
    before = {name: Path(name).read_bytes() for name in ("f.svg", "c.tif", "unsaved.svg")}
    pd.read_csv("iris.csv")[:120].to_csv("newer.csv", index=False)
    assert "Written again: “f.svg”, “rows.csv”, “c.tif”." in command("refresh p.wbproj newer.csv")
    assert [Path(name).read_bytes() == content for name, content in before.items()] == [False, False, True]
    assert len(pd.read_csv("rows.csv", sep=";")) == 120
    refreshed = Path("f.svg").read_bytes()
    command(figure)
    assert Path("f.svg").read_bytes() == refreshed
    Path("rows.csv").write_text("edited")
    assert "“rows” was not written" in command("export p.wbproj --saved", 2)
    assert "not refreshed: 1." in command("refresh p.wbproj iris.csv", 2)
    assert len(open_project("p.wbproj").get_network(None).task.X) == 150


@pytest.mark.parametrize("output", ["a.gif", "a.py", "a.csv"])
def test_unsaveable_export_writes_nothing(command, output):
    assert "--save applies" in command(f"export p.wbproj -o {output} --save", 2)
    assert not Path(output).exists()
