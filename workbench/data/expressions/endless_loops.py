"""Detection of `while` loops that cannot end, which would take many seconds to reach the limit of steps."""

from collections.abc import Container

from workbench.data.expressions.syntax.nodes import (
    AssignmentStatement,
    BranchStatement,
    ChainNode,
    ConstantNode,
    EndNode,
    LoopStatement,
    Node,
    ReferenceNode,
    Statement,
    UnaryNode,
)

# The functions that are usual in a condition, and whose results depend on their arguments alone.
_PURE_FUNCTIONS = frozenset(
    {
        "true",
        "false",
        "eps",
        "abs",
        "all",
        "any",
        "isempty",
        "length",
        "max",
        "min",
        "norm",
        "numel",
        "size",
        "sum",
    }
)


def is_endless_loop(loop: LoopStatement, variables: Container[str]) -> bool:
    """Whether the `while` loop, once entered, only assigns variables that its condition does not read.

    A loop that prints, plots, jumps or calls a command may be meant to run until it is stopped.
    """
    statements = list(loop.iter_statements())
    assigned = {name for statement in statements for name in statement.list_targets()}

    def is_invariant(node: Node | None) -> bool:
        match node:
            case None | ConstantNode() | EndNode():
                return True
            case UnaryNode():
                return is_invariant(node.operand)
            case ChainNode():
                return is_invariant(node.first) and all(is_invariant(step.operand) for step in node.steps)
            case ReferenceNode(name) if name not in assigned and (
                name in variables or name in _PURE_FUNCTIONS
            ):
                return all(
                    is_invariant(each) for subscript in node.subscripts for each in subscript.arguments
                )
        return False

    return all(map(_only_assigns, statements)) and is_invariant(loop.expression)


def _only_assigns(statement: Statement) -> bool:
    if isinstance(statement, AssignmentStatement):
        return not statement.is_displayed
    return isinstance(statement, LoopStatement | BranchStatement)
