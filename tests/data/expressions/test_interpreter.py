import numpy as np
import pytest
from scipy.io import savemat

from workbench.data.expressions.errors import LimitError
from workbench.data.expressions.interpreter import Interpreter
from workbench.data.expressions.syntax.script import is_incomplete, parse_script
from workbench.data.expressions.values import HostObject, to_matrix
from workbench.errors import OperationCancelledError


def run_script(text, is_interactive=False, **options):
    """Return the defined variables, the errors and the output."""
    errors, output = [], []
    interpreter = Interpreter(write=output.append, on_error=errors.append, **options)
    interpreter.run_script(text, is_interactive)
    runtime = interpreter.runtime
    variables = {name: value for name, value in runtime.variables.items() if name not in runtime.undefined}
    return variables, errors, "".join(output)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[0 12; 1 6]", "     0    12\n     1     6"),
        ("[13.5914; 0]", "   13.5914\n         0"),
        ("[1000 NaN]", "        1000         NaN"),
        ("1234.5", "   1.2345e+03"),
        ("[1000.5 1]", "   1.0e+03 *\n\n    1.0005    0.0010"),
        ("[1e-5 2e-5]", "   1.0e-04 *\n\n    0.1000    0.2000"),
        ("[1 2] > 1", "  1×2 logical array\n\n   0   1"),
        ("'ab'", "    'ab'"),
        ("1:0", "  1×0 empty double row vector"),
        ("{1, 'a', eye(2)}", "  1×3 cell array\n\n    {[1]}    {'a'}    {2×2 double}"),
        ("struct('lr', 0.5, 'show', 25)", "  struct with fields:\n\n      lr: 0.5000\n    show: 25"),
        ("ones(1, 14)", f"  Columns 1 through 13\n\n{'     1' * 13}\n\n  Column 14\n\n     1"),
    ],
)
def test_values_print_as_in_matlab(expression, expected):
    assert run_script(f"x = {expression}")[2] == f"\nx =\n\n{expected}\n\n"


def test_format_commands_change_the_display():
    assert run_script("format long, format compact, pi")[2] == "ans =\n   3.141592653589793\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rng default; x = rand(2)", [[0.8147, 0.1270], [0.9058, 0.9134]]),
        ("x = randperm(10)", [[6, 3, 7, 8, 5, 1, 2, 4, 9, 10]]),
        (
            "x = [hardlim([-1 0]) hardlims(-1) logsig(0) tansig(1) radbas(0.8326)]",
            [[0, 1, -1, 0.5, 0.7616, 0.5]],
        ),
        ("x = [compet([0; 1]) softmax([0; 1])]", [[0, 0.2689], [1, 0.7311]]),
        ("x = [dist([0 0], [3; 4]) mandist([0 0], [3; 4]) mse([1 NaN 3]) sse([1 2], [0 0])]", [[5, 7, 5, 5]]),
        ("v = full(ind2vec([1 2 2])); x = [v; vec2ind(v)]", [[1, 0, 0], [0, 1, 1], [1, 2, 2]]),
        ("c = seq2con(con2seq([1 2; 3 4])); x = minmax(c{1}')", [[1, 3], [2, 4]]),
        ("x = combvec([1 2], [3 4])", [[1, 2, 1, 2], [3, 3, 4, 4]]),
        ("x = mapminmax([1 2 5; 7 7 7])", [[-1, -0.5, 1], [7, 7, 7]]),
        (
            "[~, s] = mapminmax([1 5], 0, 1); x = [mapminmax('apply', 2, s) mapminmax('reverse', 2, s)]",
            [[0.25, 9]],
        ),
        ("[p, a, b] = premnmx([1 2 5]); x = [p postmnmx(0, a, b) mapstd(1:3)]", [[-1, -0.5, 1, 3, -1, 0, 1]]),
        ("[c, m] = confusion([1 1 0; 0 0 1], [1 0 0; 0 1 1]); x = [c m(:)']", [[1 / 3, 1, 0, 1, 1]]),
        ("[r, m, b] = regression(1:3, [3 5 7]); x = [r m b normr([3 4])]", [[1, 2, 1, 0.6, 0.8]]),
        (
            "x = [maxlinlr([1 2 -4 7; 0.1 3 10 6], 'bias') max(linkdist(hextop(2, 2)))]",
            [[0.0067, 2, 1, 1, 2]],
        ),
        ("x = [1 2; 3 4]; x([1 2]) = []", [[2, 4]]),
        ("x = 5; abs($); x = 1 -2\nx = abs(x) + struct('a', 1, b=2).b", [[3]]),
    ],
)
def test_results_that_octave_does_not_give(text, expected):
    np.testing.assert_allclose(run_script(text)[0]["x"], expected, atol=1e-4)


@pytest.mark.parametrize(
    "statement",
    [
        "x = sqrt(-1);",
        "x = int8(200);",
        "x = zeros(2, 2, 2);",
        "x = [1 2; 2 4] \\ [1; 2];",
        "x = @(t) t + 1;",
        "x += 1;",
        "x(x == 1) = $;",
        "[a, x] = unknown(1);",
        "if unknown, x = 2; end",
        "if a $ b, x = 2; end",
        "try, x = 2; catch, end",
        "for k = 1:3, x = k; if unknown, break; end, end",
        "for k = 1:3, x = x + unknown; end",
        "eval('x = 2');",
        "global x",
    ],
)
def test_unsupported_statement_leaves_dependants_undefined(statement):
    variables, errors, _ = run_script(f"x = 1;\n{statement}\ny = x + 1;\nz = 5;")
    assert [error.line for error in errors] == [2, 3]
    assert errors[1].is_consequence
    assert set(variables) - {"k"} == {"z"}


def test_user_function_hides_builtin_function():
    variables, errors, _ = run_script("y = logsig(1);\nfunction a = logsig(n)\na = n;\nend")
    assert (variables, [error.line for error in errors]) == ({}, [1, 2])


def test_loop_continues_after_unsupported_statement():
    variables, [error], _ = run_script("n = 0;\nfor k = 1:3\n  contour3(k);\n  n = n + k;\nend")
    assert (variables["n"].item(), error.describe()[:20]) == (6, "Line 3: contour3(k):")


def test_failed_command_at_prompt_keeps_variable():
    assert run_script("x = 1; x = unknown", is_interactive=True)[0]["x"].item() == 1


def test_prose_and_echoed_output_are_skipped():
    text = """Introducción
sin embargo, la red no aprende
if you want more, read on
1. Defina los datos: p = [1 2; 3 -4];
>> a = 1/3
a = 0.3333
>> p
p =
     1     2
     3    -4
  numInputs: 1
>> disp('a >> b'); % fin >> b = 3 * a;
"""
    variables, errors, output = run_script(text)
    assert (errors, list(variables), variables["b"].item()) == ([], ["p", "a", "b"], 1)
    assert output.endswith("a >> b\n")


@pytest.mark.parametrize(
    "text",
    [
        "x = zeros(1e5);",
        "x = 1:1e300;",
        "x = 1; x(1e9) = 1;",
        "x = (1:1e5)' + (1:1e5);",
        "x = inv(ones(3000));",
        "x = sprintf('%999999999d', 1);",
        "x = {}; for k = 1:40, x = {x}; end",
        "x = {zeros(1000)}; for k = 1:10, x = [x x]; end",
        "x = " + "(" * 100,
        "x = " + "-" * 1000 + "1;",
        "x = 0; while x >= 0, x = x + 1; end",
    ],
    ids=lambda text: text[:30],
)
def test_limit_is_enforced(text):
    assert isinstance(run_script(text, max_steps=1000)[1][0], LimitError)


@pytest.mark.parametrize(
    ("loop", "is_endless"),
    [
        ("while true, x = x + 1; end", True),
        ("while k <= length(p) && p(k) > 0, if x < 3, x = x + 1; end, end", True),
        ("while k > 1, x = x + 1; end", False),
        ("while k < 3, for k = 1:3, end, end", False),
        ("while p(1) > 0, p(1) = p(1) - 1; end", False),
        ("while rand > 0.1, x = x + 1; end", False),
        ("while true, x = x + 1; if x > 3, break; end, end", False),
    ],
)
def test_only_endless_loop_is_refused(loop, is_endless):
    errors = run_script(f"x = 0; k = 1; p = [2 3]; {loop}", max_steps=1000)[1]
    assert ["never ends" in str(error) for error in errors] == [True] * is_endless


def test_deeply_nested_blocks_are_refused():
    with pytest.raises(LimitError):
        parse_script("if 1\n" * 100)


def test_cancellation_stops_a_loop():
    steps = iter(range(100))

    def check_cancelled():
        if next(steps, None) is None:
            raise OperationCancelledError

    with pytest.raises(OperationCancelledError):
        run_script("x = 0; while x >= 0, x = x + 1; end", check_cancelled=check_cancelled)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for k = 1:3", True),
        ("x = [1 2", True),
        ("x = 1 + ...", True),
        ("x = 1 +", False),
        ("if 1, end", False),
    ],
)
def test_incomplete_input_is_detected(text, expected):
    assert is_incomplete(text) == expected


def test_load_reads_only_files_beside_the_script(tmp_path):
    (directory := tmp_path / "lab").mkdir()
    for path in (tmp_path / "outside.txt", directory / "points.txt"):
        path.write_text("% comment\n1, 2\n3, 4\n")
    savemat(directory / "data.mat", {"P": np.eye(2), "name": "ab", "s": {"a": 2.0}, "n": np.int8(1)})
    text = "load points.txt\nload data\nx = [points * P * s.a; +name];\nload ../outside.txt"
    variables, errors, _ = run_script(text, directory=directory)
    assert variables["x"].tolist() == [[2, 4], [6, 8], [97, 98]]
    assert [error.line for error in errors] == [2, 4]
    assert not {"n", "outside"} & set(variables)


class Layer(HostObject):
    def __init__(self, weights):
        self.weights = weights

    def get_field(self, name):
        return [self.weights]

    def set_field(self, name, value):
        return Layer(value.item())

    def call(self, call):
        return self.weights @ to_matrix(call.arguments[0])


def test_host_object_has_value_semantics():
    text = "a = create(); b = a; b.IW{1}(end, :) = [5 5]; x = [a([1; 2]) b([1; 2])];"
    variables, _, _ = run_script(text, functions={"create": lambda call: Layer(np.eye(2))})
    assert variables["x"].tolist() == [[1, 1], [2, 15]]
