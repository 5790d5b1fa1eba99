"""Functions that choose which of their arguments to calculate, or that bind names."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from formualizer import ASTNode

from warsheet.recalc.engine.compiler import Compiler, Form, Mode, bare_name, constant, is_skipped, miscounted
from warsheet.recalc.engine.operators import Read
from warsheet.recalc.model.conversions import equal, to_logical, to_plain, to_text, to_whole
from warsheet.recalc.model.grid import Lambda, Place, Ref, Run, Value, contents, intersect, to_ref
from warsheet.recalc.model.values import Fault, Scalar, Table, Unverified, broadcast
from warsheet.recalc.standard.registry import one_value, require
from warsheet.xlsx.addresses import LAST_COLUMN, LAST_ROW, column_letters

Nodes = Sequence[ASTNode]
_R1C1 = re.compile(r"(?:R(\d{1,7}|\[-?\d{1,7}\]|))?(?:C(\d{1,7}|\[-?\d{1,7}\]|))?", re.IGNORECASE)
# What a LAMBDA's parameter is bound to when its argument is left out. It reads as a blank.
_OMITTED = Table([None])


def _inside_branch(mode: Mode) -> Mode:
    return Mode.DISPUTED if mode is Mode.FORCED else mode


def _branch(compiler: Compiler, node: ASTNode, mode: Mode) -> Run:
    return constant(0.0) if is_skipped(node) else compiler.compile(node, mode)


def _select(
    at: Place, tests: list[Scalar | Table], branches: Sequence[Run], pick: Callable[..., int]
) -> Value:
    """`pick` takes the tests' values and gives a branch's index; only for arrays is every branch run."""

    def element(*cells: Scalar) -> Scalar:
        try:
            return cells[len(tests) + pick(*cells[: len(tests)])]
        except Fault as fault:
            return fault.settled()

    if Table in map(type, tests):
        return broadcast(element, [*tests, *(contents(branch(at)) for branch in branches)])
    try:
        chosen = pick(*tests)
    except Fault as fault:
        return fault.settled()
    return branches[chosen](at)


def _selector(tests: Sequence[Read], branches: Sequence[Run], pick: Callable[..., int]) -> Run:
    return lambda at: _select(at, [test(at) for test in tests], branches, pick)


def _if(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
    if len(nodes) not in (2, 3):
        raise miscounted("IF")
    mode = _inside_branch(mode)
    branches = [_branch(compiler, node, mode) for node in nodes[1:]] + [constant(False)] * (3 - len(nodes))
    test, (then, otherwise) = compiler.read(nodes[0], mode), branches

    def run(at: Place) -> Value:
        if (holds := test(at)) is True:
            return then(at)
        return otherwise(at) if holds is False else _select(at, [holds], branches, _pick_by_truth)

    return run


def _pick_by_truth(test: Scalar) -> int:
    return 0 if to_logical(test) else 1


def _ifs(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
    def pick(*tests: Scalar) -> int:
        for index, test in enumerate(tests):
            if to_logical(test):
                return index
        raise Fault("#N/A", "None of the conditions of IFS holds.")

    if not nodes or len(nodes) % 2:
        raise miscounted("IFS")
    tests = [compiler.read(node, mode) for node in nodes[::2]]
    return _selector(tests, [_branch(compiler, node, mode) for node in nodes[1::2]], pick)


def _switch(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
    def pick(subject: Scalar, *cases: Scalar) -> int:
        for index, case in enumerate(cases):
            if equal(to_plain(subject), to_plain(case)):
                return index
        if len(nodes) % 2:
            raise Fault("#N/A", "None of the cases of SWITCH matches.")
        return len(cases)

    if len(nodes) < 3:
        raise miscounted("SWITCH")
    tests = [compiler.read(node, mode) for node in (nodes[0], *nodes[1:-1:2])]
    return _selector(tests, [_branch(compiler, node, mode) for node in (*nodes[2::2], nodes[-1])], pick)


def _choose(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
    def pick(index: Scalar) -> int:
        if not 0 < to_whole(index) < len(nodes):
            raise Fault("#VALUE!", "CHOOSE has no choice of that number.")
        return to_whole(index) - 1

    if len(nodes) < 2:
        raise miscounted("CHOOSE")
    mode = _inside_branch(mode)
    return _selector(
        [compiler.read(nodes[0], mode)], [_branch(compiler, node, mode) for node in nodes[1:]], pick
    )


def _fallback(name: str, code: str | None) -> Form:
    def caught(value: object) -> bool:
        return type(value) is Fault and code in (None, value.code)

    def form(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
        if len(nodes) != 2:
            raise miscounted(name)
        attempt, otherwise = (compiler.read(node, _inside_branch(mode)) for node in nodes)

        def run(at: Place) -> Value:
            value = attempt(at)
            if isinstance(value, Table):
                return broadcast(lambda cell, other: other if caught(cell) else cell, (value, otherwise(at)))
            return otherwise(at) if caught(value) else value

        return run

    return form


def _position(name: str, down: bool) -> Form:
    def form(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
        if len(nodes) > 1:
            raise miscounted(name)
        given = compiler.compile(nodes[0], mode) if nodes else None

        def run(at: Place) -> Value:
            if given:
                value = given(at)
                if isinstance(value, Fault):
                    return value
                top, left, bottom, right = to_ref(value).box
            else:
                top, left, bottom, right = at.row, at.column, at.row, at.column
                task = at.sheet.task_at(top, left) if mode is Mode.ARRAY else None
                if task and task.block and not task.block.spills:
                    top, left, bottom, right = task.block.box
            first, last = (top, bottom) if down else (left, right)
            if first == last or mode is Mode.CELL:
                return float(first)
            return Table(list(map(float, range(first, last + 1))), 1 if down else last - first + 1)

        return run

    return form


def _single(compiler: Compiler, nodes: Nodes, _: Mode) -> Run:
    if len(nodes) != 1:
        raise miscounted("SINGLE")
    given = compiler.compile(nodes[0], Mode.ARRAY)
    return lambda at: value.stored[0] if isinstance(value := intersect(given(at), at), Table) else value


def _spill_range(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
    if len(nodes) != 1:
        raise miscounted("ANCHORARRAY")
    given = compiler.compile(nodes[0], mode)

    def run(at: Place) -> Value:
        if isinstance(value := given(at), Fault):
            return value
        ref = to_ref(value)
        first = ref.sheet.value(ref.box.top, ref.box.left)
        task = ref.sheet.task_at(ref.box.top, ref.box.left)
        if task and not task.block:
            raise Unverified("It asks with # for the spill of a formula that is not saved as one.")
        if not (task and task.block) or (isinstance(first, Fault) and first.code == "#SPILL!"):
            return Fault("#REF!", "The cell before # does not spill.")
        return Ref(ref.sheet, task.block.box)

    return run


def _indirect(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
    if len(nodes) not in (1, 2):
        raise miscounted("INDIRECT")
    read_text = compiler.read(nodes[0], mode)
    read_style = compiler.read(nodes[1], mode) if nodes[1:] else constant(True)

    def follow(at: Place, text: Scalar, style: Scalar) -> Value:
        try:
            text = to_text(text).strip()
            if not to_logical(style):
                text = _from_r1c1(text, at)
            require(not text.isdigit(), "#REF!")
            found = replace(compiler, row=at.row, column=at.column, bound=frozenset()).reference(text)(at)
        except Fault as fault:
            found = fault.settled() if fault.code != "#NAME?" else None
        return found if isinstance(found, Ref | Fault) else Fault("#REF!", "INDIRECT's text is no reference.")

    def run(at: Place) -> Value:
        text, style = read_text(at), read_style(at)
        if isinstance(text, Table) or isinstance(style, Table):
            return broadcast(lambda *cells: one_value(follow(at, *cells)), (text, style))
        return Fault("#REF!", "INDIRECT's text is empty.") if text in (None, "") else follow(at, text, style)

    return run


def _from_r1c1(text: str, at: Place) -> str:
    def line(given: str, own: int, last: int) -> int:
        number = int(given) if given.isdigit() else (own + int(given[1:-1] or 0) - 1) % last + 1
        require(0 < number <= last, "#REF!")
        return number

    sheet, mark, rest = text.rpartition("!")
    corners = [found.groups() for corner in rest.split(":") if corner and (found := _R1C1.fullmatch(corner))]
    shapes = {(row is None, column is None) for row, column in corners}
    if len(corners) != rest.count(":") + 1 or len(shapes) > 1:
        raise Unverified("INDIRECT is given a kind of R1C1 reference that warsheet does not follow.")
    spelt = [
        ("" if column is None else column_letters(line(column, at.column, LAST_COLUMN)))
        + ("" if row is None else str(line(row, at.row, LAST_ROW)))
        for row, column in corners
    ]
    return f"{sheet}{mark}{spelt[0]}:{spelt[-1]}"


def _bound_name(node: ASTNode) -> str:
    if not node.get_reference_string():
        raise Unverified("LET or LAMBDA is given something other than a name to bind.")
    return bare_name(node.get_reference_string())


def _let(compiler: Compiler, nodes: Nodes, _: Mode) -> Run:
    if len(nodes) < 3 or len(nodes) % 2 == 0:
        raise miscounted("LET")
    steps = []
    for name, node in zip(map(_bound_name, nodes[:-1:2]), nodes[1::2], strict=True):
        steps.append((name, compiler.compile(node, Mode.ARRAY)))
        compiler = replace(compiler, bound=compiler.bound | {name})
    result = compiler.compile(nodes[-1], Mode.ARRAY)

    def run(at: Place) -> Value:
        for name, step in steps:
            at = at.binding({name: step(at)})
        return result(at)

    return run


def _lambda(compiler: Compiler, nodes: Nodes, _: Mode) -> Run:
    if not nodes:
        raise miscounted("LAMBDA")
    names = list(map(_bound_name, nodes[:-1]))
    optional = sum((node.get_reference_string() or "").lower().startswith("_xlop.") for node in nodes[:-1])
    body = replace(compiler, bound=compiler.bound | set(names)).compile(nodes[-1], Mode.ARRAY)

    def call(at: Place, values: Sequence[Value]) -> Value:
        if not len(names) - optional <= len(values) <= len(names):
            return Fault("#VALUE!", "A LAMBDA is given the wrong number of arguments.")
        at.sheet.book.count_call()
        return body(at.binding(dict.fromkeys(names, _OMITTED) | dict(zip(names, values, strict=False))))

    return lambda at: Lambda(lambda values: call(at, values))


def _call(compiler: Compiler, nodes: Nodes, _: Mode) -> Run:
    callee, *arguments = (
        constant(_OMITTED) if is_skipped(node) else compiler.compile(node, Mode.ARRAY) for node in nodes
    )

    def run(at: Place) -> Value:
        function = callee(at)
        if not isinstance(function, Lambda):
            raise Unverified("It calls something that is not a LAMBDA.")
        return function.call([argument(at) for argument in arguments])

    return run


def _is_omitted(compiler: Compiler, nodes: Nodes, mode: Mode) -> Run:
    if len(nodes) != 1:
        raise miscounted("ISOMITTED")
    given = compiler.compile(nodes[0], mode)
    return lambda at: given(at) is _OMITTED


FORMS: dict[str, Form] = {
    "IF": _if,
    "IFS": _ifs,
    "SWITCH": _switch,
    "CHOOSE": _choose,
    "IFERROR": _fallback("IFERROR", None),
    "IFNA": _fallback("IFNA", "#N/A"),
    "ROW": _position("ROW", down=True),
    "COLUMN": _position("COLUMN", down=False),
    "SINGLE": _single,
    "ANCHORARRAY": _spill_range,
    "INDIRECT": _indirect,
    "LET": _let,
    "LAMBDA": _lambda,
    "ISOMITTED": _is_omitted,
    "()": _call,
}
