"""Commands for supervised networks: evaluation, and initialising RBF centres from a map."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.algorithms.contract import Capability
from workbench.gui.commands.command import Command, Menu, MenuEntries
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.i18n import tr, tr_noop

if TYPE_CHECKING:
    from workbench.arrays import Array
    from workbench.gui.tabs.evaluate import EvaluateTab
    from workbench.project.network import Network


def _has_capabilities(capabilities: Capability, context: AppContext) -> bool:
    network = context.workspace.network
    return network is not None and network.has_capability(capabilities) and len(network.task.X) > 0


def _has_hidden_test_rows(context: AppContext) -> bool:
    if (network := context.workspace.network) is None or not network.has_capability(Capability.TARGETS):
        return False
    from workbench.project.holdout import has_hidden_test_rows

    return has_hidden_test_rows(network)


def _open_evaluate_tab(context: AppContext) -> EvaluateTab:
    from workbench.gui.panels.network import NetworkPanel
    from workbench.gui.tabs.evaluate import EvaluateTab

    assert isinstance(context.shell.panel, NetworkPanel)
    context.shell.panel.open_tab(EvaluateTab.key)
    tab = context.shell.panel.current_tab
    assert isinstance(tab, EvaluateTab)
    return tab


def _list_maps(context: AppContext) -> MenuEntries:
    networks = context.runs.get_project().networks.values()
    entries = [
        (network.name, partial(_load_map_centres, context, network))
        for network in networks
        if network.has_capability(Capability.LATTICE)
    ]
    return entries or [(tr("Create a map first…"), context.shell.get_action("new_network").trigger)]


def _load_map_centres(context: AppContext, som: Network) -> None:
    key, network, title = context.workspace.key, context.workspace.network, tr("Centres from a map")
    if network is None:
        return

    def compute_centres(_: Job) -> tuple[Array, str]:
        from workbench.project.edits.rbf_centres import compute_centres_from_map

        return compute_centres_from_map(som, network)

    def apply_centres(result: tuple[Array, str]) -> None:
        context.edits.submit_edit(
            title,
            lambda _: network.reinitialize(centres=result[0]),
            key=key,
            on_applied=partial(context.workspace.show_message, result[1]),
        )

    get_job_manager().start_job(context, compute_centres, apply_centres, title=title)


_create_evaluation_command = partial(Command, menu=Menu.NETWORK, submenu=tr_noop("Evaluate"))
_is_supervised = partial(_has_capabilities, Capability.TARGETS)

COMMANDS = (
    Command(
        "map_centres",
        tr_noop("Centres from a map"),
        Menu.NETWORK,
        330,
        enabled=partial(_has_capabilities, Capability.PROTOTYPES | Capability.WIDTHS),
        entries=_list_maps,
    ),
    _create_evaluation_command(
        "cross_validate",
        tr_noop("Cross-validate"),
        rank=560,
        run=lambda context: _open_evaluate_tab(context).run_cross_validation(),
        enabled=_is_supervised,
    ),
    _create_evaluation_command(
        "learning_curve",
        tr_noop("Learning curve"),
        rank=561,
        run=lambda context: _open_evaluate_tab(context).compute_learning_curve(),
        enabled=_is_supervised,
    ),
    _create_evaluation_command(
        "open_test",
        tr_noop("Show the test result"),
        rank=562,
        run=lambda context: _open_evaluate_tab(context).reveal_test_scores(),
        enabled=_has_hidden_test_rows,
    ),
)
