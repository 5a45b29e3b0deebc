"""Running statements, and tracking what a failed one leaves undefined."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.data.expressions import limits
from workbench.data.expressions.compiler import Closure, NodeCompiler
from workbench.data.expressions.display import format_display
from workbench.data.expressions.endless_loops import is_endless_loop
from workbench.data.expressions.errors import (
    RaisedError,
    ScriptError,
    StepLimitError,
    UndefinedError,
    UnsupportedVariablesError,
)
from workbench.data.expressions.evaluation import ExpressionEvaluator
from workbench.data.expressions.library import FUNCTIONS
from workbench.data.expressions.operators import is_true
from workbench.data.expressions.side_effects import is_script_call, list_implicit_targets
from workbench.data.expressions.syntax.nodes import (
    AssignmentStatement,
    Body,
    BranchStatement,
    ConstantNode,
    ExpressionStatement,
    InvalidStatement,
    JumpStatement,
    LoopStatement,
    MatrixNode,
    Node,
    Prose,
    Statement,
)
from workbench.data.expressions.syntax.script import parse_script
from workbench.data.expressions.values import (
    EMPTY,
    Function,
    Runtime,
    Value,
    create_generator,
    is_cell,
    is_text,
    list_items,
    to_array,
    to_scalar,
    to_text,
)
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, tr

_UNKNOWN_JUMP = "unknown"  # a block that did not run has a `break` or a `continue`


def _discard_output(text: str) -> None:
    """The default of `write`, with which displayed values are not even formatted."""


@dataclass(frozen=True)
class StatementResult:
    statement: Statement
    errors: tuple[ScriptError, ...] = ()  # a block has one for each statement in it that failed
    is_skipped: bool = False  # prose or echoed output
    stops_script: bool = False


class Interpreter:
    """Runs statements on `variables`. `functions` are added to the built-in ones, and override them.

    `write` receives the output, and `on_error` each error as it occurs. `check_cancelled` is called before
    each step, and stops it by raising `OperationCancelledError`. `load` reads files in `directory` only.
    """

    def __init__(
        self,
        *,
        functions: Mapping[str, Function] | None = None,
        variables: MutableMapping[str, Value] | None = None,
        write: Callable[[str], object] = _discard_output,
        on_error: Callable[[ScriptError], object] = lambda error: None,
        check_cancelled: Callable[[], object] = lambda: None,
        directory: Path | None = None,
        seed: int = 0,
        max_steps: int = limits.MAX_STEPS,
    ) -> None:
        store = {} if variables is None else variables
        self.runtime = Runtime(store, write, check_cancelled, create_generator(seed), directory)
        self.max_steps = max_steps
        self.step_count = 0  # of the latest top-level statement
        self._evaluator = ExpressionEvaluator(self.runtime, {**FUNCTIONS, **(functions or {})})
        built_ins = {name: item for name, item in FUNCTIONS.items() if name not in (functions or {})}
        self._compiler = NodeCompiler(self._evaluator, self.runtime, built_ins)
        # For the current top-level loop, by the identity of the statement or the node.
        self._assignments: dict[int, Callable[[], None]] = {}
        self._conditions: dict[int, Closure] = {}
        self._checked_loops: set[int] = set()
        self._on_error = on_error
        self._errors: dict[int, ScriptError] = {}  # by the identity of the statement
        self._output_length = 0
        self._is_skipped = False

    def run_script(self, text: str, is_interactive: bool = False) -> list[StatementResult]:
        results = []
        for statement in parse_script(text, is_interactive, self.runtime.check_cancelled):
            results.append(self.run_statement(statement, is_interactive))
            if results[-1].stops_script:
                break
        return results

    def run_statement(self, statement: Statement, is_interactive: bool = False) -> StatementResult:
        """Run `statement`. If `is_interactive`, a failed simple statement leaves its targets as they were."""
        runtime, write = self.runtime, self.runtime.write
        self._errors, self.step_count, self._output_length, self._is_skipped = {}, 0, 0, False

        def write_counted(text: str) -> None:
            self._output_length += len(text)
            write(text)

        runtime.write = write if write is _discard_output else write_counted
        keeps_targets = is_interactive and not isinstance(statement, LoopStatement | BranchStatement)
        try:
            self._compile_loops(statement)
            with np.errstate(all="ignore"):
                stops_script = self._run_guarded(statement, keeps_targets) == "return"
        except (StepLimitError, RaisedError) as error:
            self._report_error(error, statement)
            if isinstance(error, StepLimitError):
                self._undefine_targets(statement)
            stops_script = True
        finally:
            runtime.write = write
        is_skipped = self._is_skipped and not statement.list_children()
        return StatementResult(statement, tuple(self._errors.values()), is_skipped, stops_script)

    def evaluate_node(self, node: Node) -> Value:
        """Return the value of an expression, or raise a `ScriptError`."""
        self._evaluator.operand_element_count = 0
        with np.errstate(all="ignore"):
            return self._evaluator.evaluate(node)

    def _compile_loops(self, statement: Statement) -> None:
        """Compile the assignments and the conditions of `statement`, if it contains a loop."""
        self._assignments, self._conditions, self._checked_loops = {}, {}, set()
        statements = list(statement.iter_statements())
        if not any(isinstance(nested, LoopStatement) for nested in statements):
            return
        for nested in statements:
            if isinstance(nested, AssignmentStatement):
                if closure := self._compiler.compile_assignment(nested):
                    self._assignments[id(nested)] = closure
            elif isinstance(nested, BranchStatement):
                for condition, _ in nested.branches:
                    if condition is not None:
                        self._conditions[id(condition)] = self._compiler.compile_node(condition)

    def _start_step(self, statement: Statement) -> None:
        self.runtime.check_cancelled()
        self.runtime.line = statement.line
        self._evaluator.operand_element_count = 0
        self.step_count += 1
        if self.step_count > self.max_steps:
            raise StepLimitError(
                tr("The loop is over the limit of {n} steps.", n=format_count(self.max_steps))
            )
        if self._output_length > limits.MAX_OUTPUT_CHARACTERS:
            message = tr(
                "The loop prints more than the limit of {n} characters. End its statements with “;”.",
                n=format_count(limits.MAX_OUTPUT_CHARACTERS),
            )
            raise StepLimitError(message)

    def _run_guarded(self, statement: Statement, keeps_targets: bool = False) -> str | None:
        """Run `statement` and report its failure. Return the keyword of a jump out of it, if any."""
        try:
            self._start_step(statement)
            if assign := self._assignments.get(id(statement)):
                assign()
                return None
            return self._run_unguarded(statement)
        except StepLimitError:
            raise
        except RaisedError as error:
            error.line, error.statement = error.line or statement.line, error.statement or statement.text
            raise
        except WorkbenchError as error:
            if _is_unknown_word(statement, error) and not is_script_call(statement, self.runtime):
                self._is_skipped = True
                return None
            self._report_error(error, statement)
            if not (keeps_targets or isinstance(error, UnsupportedVariablesError)):
                self._undefine_targets(statement)
            return _UNKNOWN_JUMP if _may_leave_loop(statement) else None

    def _report_error(self, error: WorkbenchError, statement: Statement) -> None:
        if id(statement) not in self._errors:
            located = error if isinstance(error, ScriptError) else ScriptError(str(error))
            located.line, located.statement = (
                located.line or statement.line,
                located.statement or statement.text,
            )
            self._errors[id(statement)] = located.with_traceback(None)
            self._on_error(located)

    def _undefine_targets(self, statement: Statement) -> None:
        for nested in statement.iter_statements():
            self.runtime.undefined |= dict.fromkeys(nested.list_targets(), statement.line)
            for name in list_implicit_targets(nested, self.runtime):
                self.runtime.undefined.setdefault(name, statement.line)

    def _run_unguarded(self, statement: Statement) -> str | None:
        match statement:
            case AssignmentStatement():
                self._run_assignment(statement)
            case ExpressionStatement():
                self._run_expression(statement)
            case BranchStatement():
                jump = self._run_body(self._select_branch(statement))
                if jump == _UNKNOWN_JUMP:
                    self._undefine_targets(statement)
                return jump
            case LoopStatement():
                return self._run_loop(statement)
            case JumpStatement():
                return statement.keyword
            case InvalidStatement():
                raise statement.error
            case Prose():
                self._is_skipped = True
        return None

    def _run_body(self, body: Body) -> str | None:
        for statement in body:
            if jump := self._run_guarded(statement):
                return jump
        return None

    def _display_value(self, name: str, value: Value) -> None:
        if self.runtime.write is not _discard_output:
            self.runtime.write(format_display(name, value, self.runtime))

    def _run_expression(self, statement: ExpressionStatement) -> None:
        node = statement.expression
        variable_name = self._evaluator.get_variable_name(node)
        for value in self._evaluator.evaluate_outputs(node, 0):
            if variable_name is None:
                self.runtime.set_variable("ans", value)
            if statement.is_displayed:
                self._display_value(variable_name or "ans", value)

    def _run_assignment(self, statement: AssignmentStatement) -> None:
        targets, node = statement.targets, statement.expression
        names = tuple(target.name if target else None for target in targets)
        values = self._evaluator.evaluate_outputs(node, len(targets), names)
        if len(values) < len(targets):
            raise ScriptError(tr("The right side gives fewer values than the left side takes."))
        is_deletion = _is_empty_literal(node)
        for target, value in zip(targets, values, strict=False):
            if target:
                deletes = is_deletion and target.subscripts and target.subscripts[-1].kind == "("
                self._evaluator.assign_target(target, None if deletes else value)
        if statement.is_displayed:
            for name in filter(None, names):
                self._display_assigned(name, statement)

    def _display_assigned(self, name: str, statement: Statement) -> None:
        """Display the variable `name`. It stays defined if it is too large to print."""
        try:
            self._display_value(name, self.runtime.variables[name])
        except ScriptError as error:
            self._report_error(error, statement)

    def _select_branch(self, statement: BranchStatement) -> Body:
        evaluate = self._evaluator.evaluate
        subject = evaluate(statement.subject) if statement.subject else None
        for condition, body in statement.branches:
            if condition is None:
                return body
            value = closure() if (closure := self._conditions.get(id(condition))) else evaluate(condition)
            if is_true(value) if subject is None else _matches_case(subject, value):
                return body
        return ()

    def _run_loop(self, loop: LoopStatement) -> str | None:
        for _ in self._iter_iterations(loop):
            jump = self._run_body(loop.body)
            if jump == _UNKNOWN_JUMP:
                self._undefine_targets(loop)
            if jump and jump != "continue":
                return jump if jump == "return" else None
            self._start_step(loop)
        return None

    def _iter_iterations(self, loop: LoopStatement) -> Iterator[None]:
        if loop.variable is None:
            evaluate = self._compiler.compile_node(loop.expression)
            while is_true(evaluate()):
                if id(loop) not in self._checked_loops and is_endless_loop(loop, self.runtime.variables):
                    raise StepLimitError(
                        tr("The loop never ends, because nothing in it changes its condition.")
                    )
                self._checked_loops.add(id(loop))
                yield
            return
        values = to_array(self._evaluator.evaluate(loop.expression))
        if not values.shape[1]:
            self.runtime.set_variable(loop.variable, EMPTY)
        for index in range(values.shape[1]):
            self.runtime.set_variable(loop.variable, values[:, index : index + 1].copy())
            yield


def _is_unknown_word(statement: Statement, error: WorkbenchError) -> bool:
    """Whether `statement` is a line of prose, such as a one-word heading, that parses as an expression."""
    return (
        isinstance(statement, ExpressionStatement)
        and statement.may_be_prose
        and isinstance(error, UndefinedError)
        and not error.is_consequence
        and statement.text.lstrip("-+([0123456789. ").startswith(error.name)
    )


def _may_leave_loop(statement: Statement) -> bool:
    """Whether `statement` contains a jump that affects the loop around it."""
    if isinstance(statement, LoopStatement):
        return any(
            isinstance(nested, JumpStatement) and nested.keyword == "return"
            for nested in statement.iter_statements()
        )
    return isinstance(statement, JumpStatement) or any(map(_may_leave_loop, statement.list_children()))


def _is_empty_literal(node: Node) -> bool:
    if isinstance(node, ConstantNode):
        return isinstance(node.value, np.ndarray) and not node.value.size
    return isinstance(node, MatrixNode) and not node.rows and not node.is_cell


def _matches_case(subject: Value, label: Value) -> bool:
    if is_cell(label):
        return any(_matches_case(subject, item) for item in list_items(label))
    if is_text(subject) or is_text(label):
        return is_text(subject) and is_text(label) and to_text(subject) == to_text(label)
    return to_scalar(subject) == to_scalar(label)
