"""Refreshing a project with a corrected file."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.support import groundwater
from workbench import (
    SOM,
    LinearRegressor,
    MLPRegressor,
    Network,
    Part,
    Project,
    Role,
    Section,
    Split,
    open_project,
    read_table,
    save_project,
)
from workbench.cli import main
from workbench.data.preparation.operations import (
    delete_rows,
    derive_column,
    edit_cell,
    filter_rows,
    sort_rows,
    transform_columns,
)
from workbench.data.preparation.row_matching import match_table_rows
from workbench.data.readers import read_frame
from workbench.errors import WorkbenchError
from workbench.project.analysis import cluster_column, cluster_map, renamed_cluster, row_clusters
from workbench.project.edits.revisions import find_outdated_networks
from workbench.project.refresh import refresh_project
from workbench.project.resampling_records import compute_cross_validation_record, get_recorded_scores
from workbench.training.training_data import create_default_recipe


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    """The dataset, the path of the corrected workbook, and each sample's water type."""
    directory = tmp_path_factory.mktemp("survey")
    water_types = groundwater.write_groundwater_workbook(directory / "wells.xlsx")
    new_types = groundwater.write_groundwater_workbook(directory / "corrected.xlsx", corrected=True)
    dataset = read_table(directory / "wells.xlsx", censored="half")
    return dataset, directory / "corrected.xlsx", new_types.combine_first(water_types)


def create_project(dataset, *networks):
    project, key = Project().added(Section.DATA, dataset)
    for network in networks:
        project, _ = project.added(Section.NETWORKS, network)
    return project, key


def create_regressor(dataset, split=None, learner=None):
    recipe = create_default_recipe(LinearRegressor, dataset, targets=("EC",))
    return Network.create("model", learner or LinearRegressor(), dataset, recipe, split).trained()


def get_parts_by_id(network):
    return pd.Series(network.task.table_parts, network.task.dataset.frame["Sample ID"].astype(str))


def test_steps_and_cluster_names_follow_their_rows(survey):
    dataset, corrected_path, water_types = survey
    dataset = derive_column(filter_rows(dataset, "Site != 'W25'"), "Na/Cl", "Na / Cl").with_roles(
        {"Na/Cl": Role.IGNORED}
    )
    dataset = edit_cell(delete_rows(sort_rows(dataset, "EC"), ["S0007"]), "S0020", "Na", "55")
    dataset = transform_columns(dataset, "clr", groundwater.MAJOR_IONS).with_display_labels({"Ca": "Ca²⁺"})
    network = cluster_map(Network.create("map", SOM(5, 4, epochs=15), dataset).trained().at(), n_clusters=3)
    true_types = water_types[dataset.frame["Sample ID"]].to_numpy()
    numbers = pd.crosstab(true_types, row_clusters(network.at())).idxmax(axis=1)
    for name, cluster in numbers.items():
        network = renamed_cluster(network, cluster, name)
    project, key = create_project(dataset, network)
    project, result_key = project.added(Section.RESULTS, network.at().simulate())

    result = refresh_project(project, corrected_path)
    table, refreshed = result.project[key], result.project.get_network("map")
    samples = table.frame.set_index("Sample ID")
    assert (result.problems, len(table), table.roles) == ((), 24 * 9 - 2, dataset.roles)
    assert "S0007" not in samples.index
    assert samples.loc["S0020", "Na/Cl"] == 55 / samples.loc["S0020", "Cl"]
    assert samples["EC"].is_monotonic_increasing
    assert refreshed.task.dataset.frame is table.frame
    assert refreshed.task.dataset.get_display_label("Ca") == "Ca²⁺"
    assert np.mean(np.asarray(cluster_column(refreshed.at())) == water_types[samples.index]) > 0.97
    assert list(cluster_column(refreshed.at()).categories) == list(numbers.sort_values().index)
    assert result.project[result_key].is_stale
    assert not project[result_key].is_stale


def test_whatever_cannot_be_applied_is_listed(survey):
    dataset = derive_column(survey[0].with_roles({"F": Role.IGNORED}), "double F", "2 * F")
    dataset = edit_cell(dataset, groundwater.WITHDRAWN_ID, "pH", "7")
    dataset = edit_cell(dataset, groundwater.OUTLIER_ID, "NO3", "")
    dataset = delete_rows(dataset, ["S0001", groundwater.WITHDRAWN_ID])
    project, key = create_project(dataset, network := create_regressor(dataset))
    result = refresh_project(project, read_table(survey[1], censored="half").frame.drop(columns="F"))
    expected_fragments = (
        "overwrites: Clear NO3",
        "not found in the newer file: S0100",
        "Derive double F",
        "Set pH",
    )
    for problem, fragment in zip(result.problems, (*expected_fragments, "model: It stays"), strict=True):
        assert fragment in problem
    assert result.project.get_network("model").history is network.history
    assert len(find_outdated_networks(result.project, result.project[key])) == 1
    repeated = refresh_project(result.project, read_table(survey[1], censored="half"))
    assert "double F" in repeated.project.get_network("model").task.recipe.inputs


@pytest.mark.parametrize("split", [Split(method="random"), Split(group_by="Site"), Split(method="time")])
def test_rows_keep_their_sets(survey, split):
    dataset = edit_cell(survey[0], "S0003", "Ca", "70")
    network = create_regressor(dataset, split)
    refreshed = refresh_project(create_project(dataset, network)[0], survey[1]).project.get_network("model")
    before, after = get_parts_by_id(network).drop(groundwater.WITHDRAWN_ID), get_parts_by_id(refreshed)
    assert (before == Part.TEST).any()
    pd.testing.assert_series_equal(after[before.index], before)
    frame = refreshed.task.dataset.frame.assign(part=after.to_numpy())
    if split.method == "group":
        assert frame.groupby("Site")["part"].nunique().max() == 1
    if split.method == "time":
        assert frame.sort_values("Date")["part"].is_monotonic_increasing


def test_same_data_gives_the_same_weights_after_changes_during_training(survey):
    dataset = survey[0]
    network = create_regressor(dataset, Split(method="random"), MLPRegressor(hidden=(2,), epochs=3))
    network = network.with_parameters(epochs=2).extend_schedule(2).trained()
    record = compute_cross_validation_record(network, 2)
    project, _ = create_project(dataset, network.with_annotations(cross_validation=record, test_opened=True))
    refreshed = refresh_project(project, dataset).project.get_network("model")
    assert (refreshed.history.epoch, refreshed.annotations["test_opened"]) == (5, True)
    np.testing.assert_array_equal(refreshed.predict(dataset), network.predict(dataset))
    assert get_recorded_scores(refreshed, "cross_validation") == record["scores"]


def test_rows_without_ids_match_by_their_cells_and_position():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3)), columns=list("abc"))
    newer = pd.concat([frame.iloc[[5]] + 1, frame.drop(index=4)], ignore_index=True)
    newer.loc[3, "b"] = 9
    assert match_table_rows(read_frame(frame), read_frame(newer)).tolist() == [1, 2, 3, 4, -1, 5]


def test_repeated_ids_match_together_with_their_dates(survey):
    old = read_frame(survey[0].frame[["Site", "Date", "Ca"]]).with_roles({"Site": Role.ID})
    new = replace(old, frame=old.frame.assign(Ca=1.0)[:0:-1].reset_index(drop=True))
    assert match_table_rows(old, new).tolist() == [-1, *range(len(new) - 1, -1, -1)]


def test_table_must_be_named_if_the_project_has_several_files(survey):
    project, _ = create_project(survey[0])[0].added(Section.DATA, read_frame(pd.DataFrame({"a": [1.5, 2]})))
    with pytest.raises(WorkbenchError, match="Name one of these datasets"):
        refresh_project(project, survey[1])
    assert len(refresh_project(project, survey[1], table="wells").table_keys) == 1


@pytest.mark.parametrize("id_column", ["Sample ID", "Site"])
def test_steps_apply_again_when_their_absent_rows_return(survey, tmp_path, id_column):
    frame = survey[0].frame[[id_column, "Date", "Ca", "Na"]]
    dataset = read_frame(frame).with_roles({id_column: Role.ID})
    dataset = delete_rows(edit_cell(dataset, 5, "Ca", "33"), [7, 8])
    project, _ = create_project(dataset)
    save_project(refresh_project(project, frame.drop(index=[5, 7])).project, tmp_path / "p.wbproj")
    result = refresh_project(open_project(tmp_path / "p.wbproj"), frame[::-1])
    table = result.project[result.table_keys[0]]
    assert result.problems == ()
    np.testing.assert_array_equal(table.frame["Ca"][::-1], dataset.frame["Ca"])
    assert [step.absent_keys for step in table.steps] == [(), ()]


def test_roles_survive_a_transform_that_fails_once(survey):
    dataset = transform_columns(survey[0], "log10", ["Na", "Cl"])
    project, key = create_project(dataset)
    failed = refresh_project(project, survey[0].frame.assign(Na=0.0)).project
    assert failed[key].roles["Cl"] is Role.INPUT
    assert refresh_project(failed, survey[0]).project[key].roles == dataset.roles


def test_command_takes_the_new_heading_of_a_renamed_column(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (30, 3)), columns=["Na", "Cl", "y"])
    frame.to_csv("old.csv", index=False)
    frame.assign(Cl=frame["Cl"] * 2).rename(columns={"Cl": "Cloruro"}).to_csv("new.csv", index=False)
    assert main(["train", "linear", "old.csv", "--target", "y", "--derive", "r=Na/Cl", "-o", "p.wbproj"]) == 0
    assert main(["refresh", "p.wbproj", "new.csv"]) == 2
    assert "--renamed COL HEADING" in capsys.readouterr().err
    assert main(["refresh", "p.wbproj", "new.csv", "--renamed", "Cl", "Cloruro"]) == 0
    assert main(["refresh", "p.wbproj", "new.csv"]) == 0
    table = open_project("p.wbproj").get_network("old_linear").task.dataset
    np.testing.assert_allclose(table.frame["r"], frame["Na"] / frame["Cl"] / 2)
