import pytest

from workbench.data.dataset import Role
from workbench.data.examples import EXAMPLES
from workbench.data.readers import ReadOptions, read_text
from workbench.errors import WorkbenchError

LAB = EXAMPLES["course27"].create_dataset().frame
X, Y = (" ".join(f"{value:g}" for value in LAB[name]) for name in "xy")
HANDOUT = f"""Práctica 3. Redes competitivas [1]
Let's define the points (in two vectors):
>> x=[{X}];   % abscisas
>> y=[{Y}];
Júntelos así: z=[x; y];
>> minmax(z)
ans =
     0    12
     1     6
>> net = newc(minmax(z), 5, 0.4);
>> net.b{{1}}=[0;0;0;0;0];
>> p=[3.5; 1.5]
p =
    3.5000
    1.5000
"""


def test_handout_yields_data_and_skipped_statements():
    read_result = read_text(HANDOUT)
    assert read_result.dataset.frame.to_dict("list") == LAB.to_dict("list")
    assert (read_result.options.input_variables, read_result.options.orientation) == (("z",), "columns")
    assert read_result.variables == {"x": (1, 27), "y": (1, 27), "z": (2, 27), "p": (2, 1)}
    assert {"minmax(z)", "net.b{1}=[0;0;0;0;0]", "ans ="} <= set(read_result.skipped)
    assert read_result.ambiguities == ()
    assert read_text(HANDOUT, ReadOptions(orientation="rows")).dataset.frame.shape == (2, 27)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (">> x=[0 0 1]; y=[1 2 3]; z=[x; y];", {"x": [0, 0, 1], "y": [1, 2, 3]}),
        ("x=[0 0 1], y=[1,2,3]", {"x": [0, 0, 1], "y": [1, 2, 3]}),
        ("x=1:3; y=(6:-2:2)'; z=[x' y]", {"x": [1, 2, 3], "y": [6, 4, 2]}),
        ("x=[0:.5:1 5]", {"x": [0, 0.5, 1, 5]}),
        ("x=[1 -2 +3 1e2 1/4 -2*2]", {"x": [1, -2, 3, 100, 0.25, -4]}),
        ("x=[1 2 ... more\n 3]’;", {"x": [1, 2, 3]}),
        ("x=[−1 2]\n%{\nx=[7 8]\n%}", {"x": [-1, 2]}),
        ("P=[1 2 % first\n3 4\n5 6]", {"P1": [1, 3, 5], "P2": [2, 4, 6]}),
        ("[1 2 3; 4 5 6]", {"x1": [1, 2, 3], "x2": [4, 5, 6]}),
        ("z=[1 2 3;4 5 6]; z=[7;8]", {"z_earlier1": [1, 2, 3], "z_earlier2": [4, 5, 6]}),
        ("P=[0 0 1 1;0 1 0 1]; T=[0 1 1 0]", {"P1": [0, 0, 1, 1], "P2": [0, 1, 0, 1], "T": list("0110")}),
        ("x=[1 2 3]; x(2)=9; x=x+1", {"x": [2, 10, 4]}),
        ("x=[1 2 3]; x(1)=[]; clear all", {"x": [2, 3]}),
        ("P=linspace(0,1,3); T=P.^2;", {"P": [0, 0.5, 1], "T": [0, 0.25, 1]}),
        ("P=0:2; for k=1:3, T(k)=P(k)/4; end", {"P": [0, 1, 2], "T": [0, 0.25, 0.5]}),
        ("P=[5 6 7]; T=zeros(1,3); for k=1:3, T(k)=sim(net,P(k)); end", {"P": [5, 6, 7]}),
        ("P=[5 6 7]; T=P/2; while true, end; names=['a';'bc']", {"P": [5, 6, 7], "T": [2.5, 3, 3.5]}),
        ("P=[5 6 7]; T=[1 0 0;0 1 1]", {"P": [5, 6, 7], "T": list("122")}),
        ("P=[1 2;3 4;5 6]; T=[.5 .7]", {"P1": [1, 2], "P2": [3, 4], "P3": [5, 6], "T": [0.5, 0.7]}),
    ],
)
def test_matrix_expressions_parse_to_columns(text, expected):
    assert read_text(text).dataset.frame.to_dict("list") == expected


@pytest.mark.parametrize(
    ("text", "expected_columns"),
    [
        ("x=[1 2 4]; z=x", ["x"]),
        ("x=[1 2 4]; z=x'; w=z", ["x"]),
        ("x=[1 2 4]; y=[5 7 6]; z=x", ["x", "y"]),
        ("a=[1 2 4]; b=[1 2 4]", ["a", "b"]),
    ],
)
def test_copy_of_vector_is_not_another_input(text, expected_columns):
    dataset = read_text(text).dataset
    assert list(dataset.frame.columns) == expected_columns
    assert dataset.frame.iloc[:, 0].tolist() == [1, 2, 4]


def test_copy_of_vector_that_changed_later_is_an_input():
    assert read_text("x=[1 2 4]; z=x; x=2*x").dataset.frame.to_numpy().tolist() == [[1, 2], [2, 4], [4, 8]]


def test_empty_operand_adds_no_column():
    frame = read_text("x=[0 0 1]; y=(4:3)'; z=[x; y']; T=[1 0 0; 0 1 1]").dataset.frame
    assert frame.to_dict("list") == {"x": [0, 0, 1], "z": [0, 0, 1], "T": ["1", "2", "2"]}


def test_target_variables_get_target_or_label_role():
    assert read_text("P=[1 2 3]; T=[.5 .7 .1]").dataset.roles == {"P": Role.INPUT, "T": Role.TARGET}
    options = ReadOptions(input_variables="b", target_variables="a")
    assert read_text("a=[0 1 1]; b=[4 5 6]", options).dataset.roles == {"b": Role.INPUT, "a": Role.LABEL}


def test_decimal_commas_are_reported():
    assert "“1,5 2,5”" in read_text("x=[1,5 2,5]").dataset.notes[0]


def test_equal_input_candidates_are_ambiguous():
    [ambiguity] = read_text("a=[1 2 3;4 5 6]; b=[1 2 3;4 5 7]").ambiguities
    assert set(ambiguity.choices) == {"a", "b"}


@pytest.mark.parametrize("change", ["x(2)=f(9)", "x+=1", "x=system('ls')", "y=[1 2i 3]", "x=sqrt(-x)"])
def test_unsupported_assignment_is_reported(change):
    name = change[0]
    dataset = read_text(f"P=[4 5 6]; {name}=[1 2 3]; {change}").dataset
    assert dataset.frame["P"].tolist() == [4, 5, 6]
    assert name not in dataset.columns
    assert change in dataset.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x=[1 2 3];\ny=[1 2];\nz=[x;y]", "line 3 joins parts of 2 and 3"),
        ("x=[1 2 3", "not read"),
        ("x=1:1e300", "limit"),
        ("z=[1 2];" + "z=[z z];" * 60, "limit"),
        ("x=" + "[" * 5000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_matlab_text_is_rejected(text, message):
    with pytest.raises(WorkbenchError, match=message):
        read_text(text)


@pytest.mark.parametrize("text", ["T = sin(0.3 * (1:20));", ">> y = 2 * cos(1:20)\r\n"])
def test_function_of_range_is_read_as_matlab(text):
    assert read_text(text).dataset.frame.shape == (20, 1)


def test_formula_in_header_is_read_as_table():
    assert read_text("y=log(1:2);x\n1;2\n3;4\n").dataset.frame.shape == (2, 2)
