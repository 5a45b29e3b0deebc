"""`train`, and the fitting of networks that their constructor designs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from workbench.algorithms.base.learner import DivergenceError
from workbench.algorithms.contract import Capability
from workbench.arrays import Array
from workbench.data.expressions.errors import ScriptError
from workbench.data.expressions.operators import is_true
from workbench.data.expressions.values import EMPTY, Call, Value, is_cell
from workbench.i18n import tr, tr_noop
from workbench.labs.networks.configuration import attach_samples
from workbench.labs.networks.delays import InitialStates, create_series_samples, parse_initial_states
from workbench.labs.networks.fields.training import get_training_function
from workbench.labs.networks.record import build_record, create_masks
from workbench.labs.networks.samples import Samples
from workbench.labs.networks.signals import (
    check_input_count,
    check_same_length,
    check_target_count,
    flatten_signal,
    format_signal,
    parse_signal,
)
from workbench.labs.networks.simulation import list_positional_arguments, simulate_signal
from workbench.labs.networks.state import NetworkState, create_setting_error
from workbench.project.network import Network
from workbench.training.long_jobs import find_long_training
from workbench.training.splits import Part
from workbench.training.stop_reasons import describe_stop

# Trains a state to the end of its schedule, as the result of a call; returns it with any error.
type TrainingRunner = Callable[[NetworkState, Call], tuple[Network, Exception | None]]


@dataclass(frozen=True, eq=False)
class TrainingArguments:
    """The signals of a call `f(net, X, T, Xi, Ai)`."""

    inputs: Array
    targets: Array | None
    initial: InitialStates
    names: tuple[str | None, str | None]
    is_sequence: bool

    def create_samples(self, state: NetworkState) -> Samples:
        if self.targets is None:
            return Samples(flatten_signal(self.inputs), names=(self.names[0], None))
        if state.is_dynamic:
            return replace(
                create_series_samples(state, self.inputs, self.targets, self.initial), names=self.names
            )
        check_same_length(self.inputs, self.targets)
        return Samples(flatten_signal(self.inputs), flatten_signal(self.targets), self.names)


def parse_training_arguments(
    state: NetworkState, call: Call, first_index: int = 1, takes_states: bool = True
) -> TrainingArguments:
    """Parse X and T, from the argument `first_index` on, and then Xi and Ai if `takes_states`."""
    call.check_count(first_index + 1, 99)
    if first_index and state.options.constructor and not state.learner.has_capability(Capability.EPOCHS):
        raise ScriptError(tr("“{name}” does not train in epochs.", name=state.options.name))
    inputs = call.arguments[first_index]
    targets = call.get_argument(first_index + 1) if state.learner.has_capability(Capability.TARGETS) else None
    if targets is None and state.learner.has_capability(Capability.TARGETS):
        raise ScriptError(tr("This network needs targets."))
    states = list_positional_arguments(call, first_index + 2, 4)[:2] if takes_states else [None, None]
    names = (*call.argument_names[first_index:], None, None)
    return TrainingArguments(
        parse_signal(inputs),
        None if targets is None else parse_signal(targets),
        parse_initial_states(*states),
        (names[0], None if targets is None else names[1]),
        is_cell(inputs),
    )


def train_call(state: NetworkState, call: Call, runner: TrainingRunner) -> tuple[NetworkState, list[object]]:
    """Evaluate `train(net, X, T, Xi, Ai)`. Return the network, and as many of tr, Y and E as are assigned."""
    arguments = parse_training_arguments(state, call)
    samples = own_samples = arguments.create_samples(state)
    held_out = list_positional_arguments(call, 5, 2)
    if any(isinstance(value, dict) for value in held_out) and not state.is_dynamic:
        samples = _append_held_out(samples, held_out)
    elif held_out[0] is not None and not (parse_signal(held_out[0]) == 1).all():
        raise create_setting_error("train(net, X, T, Xi, Ai, EW)")
    state = attach_samples(state, samples, call.runtime.random)
    first_epoch = state.checkpoint.epoch
    state = run_training(_check_performance(state), call, runner)
    if call.nargout < 2:
        return state, []

    def simulate_samples(stored: NetworkState) -> Array:
        call.runtime.check_cancelled()
        inputs = arguments.inputs if state.is_dynamic else samples.inputs[None]
        return flatten_signal(simulate_signal(stored, inputs, arguments.initial).outputs.transpose(1, 0, 2))

    record = {
        "trainFcn": get_training_function(state),
        **build_record(state, samples, first_epoch, simulate_samples),
    }
    if arguments.targets is not None and samples is own_samples:
        record |= create_masks(record, arguments.targets.shape)
    results: list[object] = [record]
    if call.nargout > 2:
        outputs = simulate_signal(state, arguments.inputs, arguments.initial).outputs
        errors = (0.0 if arguments.targets is None else arguments.targets) - outputs
        results += [format_signal(signal, arguments.is_sequence) for signal in (outputs, errors)]
    return state, results


def print_notes(state: NetworkState, call: Call) -> NetworkState:
    """Print the notes of `state` as warnings, and return it without them."""
    for note in state.options.notes:
        call.runtime.write(tr("Warning: {message}", message=note) + "\n")
    return state.with_options(notes=())


def run_training(state: NetworkState, call: Call, runner: TrainingRunner) -> NetworkState:
    """Train `state` on its data for all its epochs. If it diverges, it keeps its last finite weights."""
    state = print_notes(state, call)
    if not state.learner.has_capability(Capability.EPOCHS):
        return state
    state = state.start_segment(
        tr_noop("Trained further"), arrays=state.checkpoint.snapshot.arrays, is_scheduled=True
    )
    if job := find_long_training(state.checkpoint.network.history):
        call.runtime.write(tr("Warning: {message}", message=" ".join(job.describe_job())) + "\n")
    network, error = runner(state, call)
    if isinstance(error, DivergenceError):
        call.runtime.write(tr("Warning: {message}", message=error) + "\n")
    elif error is not None:
        raise error
    elif is_true(state.options.inert_fields.get(("trainParam.showCommandLine", 0, 0), EMPTY)):
        call.runtime.write(describe_stop(network.history) + "\n")
    return replace(state, network=network)


def _check_performance(state: NetworkState) -> NetworkState:
    """Add a note if training minimises another function than `performFcn`."""
    function = state.options.perform_function
    is_softmax_classifier = state.training_data.recipe.classify and state.has_parameter("trainer")
    if function in ("mse", "sse") or not state.has_parameter("trainer") or is_softmax_classifier:
        return state
    return state.with_note(tr("Training minimises the squared error, not “{name}”.", name=function))


def _append_held_out(samples: Samples, structs: list[Value | None]) -> Samples:
    """Append the validation and test samples of the old form `train(net, P, T, [], [], VV, TV)`."""
    assert samples.targets is not None
    inputs, targets, parts = [samples.inputs], [samples.targets], [Part.TRAIN] * len(samples.inputs)
    for part, struct in zip((Part.VALIDATION, Part.TEST), structs, strict=True):
        if struct is None:
            continue
        if not (isinstance(struct, dict) and {"P", "T"} <= struct.keys()):
            raise ScriptError(tr("Validation and test samples must be a struct with the fields P and T."))
        input_signal, target_signal = parse_signal(struct["P"]), parse_signal(struct["T"])
        check_same_length(input_signal, target_signal)
        check_input_count(input_signal, samples.inputs.shape[1])
        check_target_count(target_signal, samples.targets.shape[1])
        inputs.append(flatten_signal(input_signal))
        targets.append(flatten_signal(target_signal))
        parts += [part] * len(inputs[-1])
    return Samples(np.vstack(inputs), np.vstack(targets), samples.names, np.array(parts, np.int8))
