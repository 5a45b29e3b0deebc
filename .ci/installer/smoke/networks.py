"""Small networks of every registered class, trained in the window."""

from installer.smoke.session import SmokeSession, require
from workbench.algorithms.contract import Capability
from workbench.algorithms.registry import load_learner_class
from workbench.data.examples import EXAMPLES
from workbench.project.network import Network
from workbench.project.project import Section

EPOCH_COUNT = 3
# The first capability that a learner has selects its example, and the example's row count.
_EXAMPLES = {
    Capability.IMAGES: ("shapes", 30),
    Capability.TIME_SERIES: ("tank", None),
    Capability.MEMORY: ("vowels", None),
    Capability.REGRESSION: ("wave", None),
    Capability.NONE: ("iris", None),
}


def create_network(class_name: str) -> Network:
    """Return an untrained network of the estimator `class_name`, on an example that suits it."""
    learner = load_learner_class(class_name)()
    if "epochs" in learner.get_params():
        learner.set_params(epochs=EPOCH_COUNT)
    key, row_count = next(example for flag, example in _EXAMPLES.items() if flag in learner.capabilities)
    return Network.create(class_name, learner, EXAMPLES[key].create_dataset(row_count))


def get_trained_network(session: SmokeSession, class_name: str) -> Network:
    """Return the session's network of `class_name`. The first call trains it, with its views on display."""
    workspace = session.context.workspace
    if class_name not in session.network_keys:
        network = session.run_job(lambda _: create_network(class_name).initialize())
        session.network_keys[class_name] = key = workspace.add_items(Section.NETWORKS, network)
        session.window.bars.speed_slider.setValue(session.window.bars.speed_slider.maximum())
        session.context.training.train_new_network(key)
        session.wait_until_idle()
    network = workspace.project.networks[session.network_keys[class_name]]
    require(network.history.finished, f"{class_name} stopped at epoch {network.history.epoch}")
    return network
