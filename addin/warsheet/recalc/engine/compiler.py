"""A formula's syntax tree as nested Python functions of the place where it stands."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NoReturn, cast

import formualizer
from formualizer import ASTNode

from warsheet.core.words import quote
from warsheet.recalc.engine import references
from warsheet.recalc.engine.addin import Addin
from warsheet.recalc.engine.operators import LAST_OPERATIONS, OPERATIONS, Read, binary, gather
from warsheet.recalc.model.grid import Areas, Place, Ref, Run, Sheet, Value, contents, intersect, to_ref
from warsheet.recalc.model.values import Fault, Scalar, Table, Unverified
from warsheet.recalc.standard.catalogue import find_standard
from warsheet.recalc.standard.registry import Standard, Takes, as_it_is
from warsheet.xlsx.spelling import respell

_STORAGE_PREFIX = re.compile(r"^(?:_xlfn\.|_xlws\.|_xlpm\.|_xlop\.|_xleta\.)+", re.IGNORECASE)


class Mode(Enum):
    """What becomes of a range where one value is expected."""

    CELL = auto()  # An ordinary formula takes the cell in its own row or column.
    ARRAY = auto()  # An array formula works on every cell.
    FORCED = auto()  # So does an ordinary one inside SUMPRODUCT and its like,
    DISPUTED = auto()  # but not in an IF in there, says Excel, while LibreOffice goes on.


class Unreadable(Unverified):
    """The formula's text cannot be parsed."""


def parse(text: str) -> ASTNode:
    try:
        return formualizer.parse("=" + respell(text))
    except (formualizer.ParserError, formualizer.TokenizerError) as error:
        if re.search("too deep|limit|exceed", str(error), re.IGNORECASE):
            raise Unreadable("The formula is too long or too deeply nested; split it over cells.") from None
        raise Unreadable(
            "The formula cannot be read; check its brackets and quotes, and put commas between arguments."
        ) from None


def bare_name(text: str | None) -> str:
    return _STORAGE_PREFIX.sub("", text or "").upper()


def constant(value: Any) -> Callable[[Place], Any]:
    return lambda _: value


def refusal(reason: str) -> Callable[[Place], NoReturn]:
    """Doubt counts only if it is reached: the branch of an IF that is not taken does no harm."""

    def refuse(_: Place) -> NoReturn:
        raise Unverified(reason)

    return refuse


def is_skipped(node: ASTNode) -> bool:
    return node.node_type() == "Omitted"


Form = Callable[["Compiler", Sequence[ASTNode], Mode], Run]


@dataclass(frozen=True)
class Compiler:
    """Compiles text as written at `row` and `column`. `forms` choose for themselves what to calculate."""

    sheet: Sheet
    addin: Addin
    forms: dict[str, Form]
    row: int = 1
    column: int = 1
    bound: frozenset[str] = frozenset()
    _names: dict[tuple[Sheet, str], Run] = field(default_factory=dict)

    def formula(self, text: str, mode: Mode) -> Read:
        node = parse(text)
        if node.get_operator() in ("+", "-") and len(sides := node.children()) == 2 and not _bracketed(text):
            return binary(
                LAST_OPERATIONS[node.get_operator() or ""], *(self.read(side, mode) for side in sides)
            )
        return self.read(node, mode)

    def read(self, node: ASTNode, mode: Mode) -> Read:
        """The node where a value is expected."""
        if (cell := self._one_cell(node)) is not None:
            return cell
        run = self.compile(node, mode)
        is_ours = (node.get_function_name() or "").startswith("WG_")
        if is_ours or node.node_type() in ("Literal", "Omitted") or node.get_operator() in OPERATIONS:
            return cast(Read, run)
        return _reader(run, mode)

    def compile(self, node: ASTNode, mode: Mode) -> Run:
        """The node where a reference may stay a reference."""
        try:
            return self._compile(node, mode)
        except Unverified as doubt:
            return refusal(str(doubt))
        except Fault as fault:
            return constant(fault.settled())

    def _compile(self, node: ASTNode, mode: Mode) -> Run:
        kind, parts = node.node_type(), node.children()
        if kind == "Reference":
            return self.reference(node.get_reference_string() or "")
        if kind == "Function":
            return self._function(node.get_function_name() or "", parts, mode)
        if kind == "Call":
            return self.forms["()"](self, parts, mode)
        if kind == "Array":
            rows = node.to_dict()["rows"]
            if len(set(map(len, rows))) != 1:
                raise Unverified("The rows of an array in braces are not all of one length.")
            return constant(Table(list(map(_literal, parts)), len(rows[0])))
        if kind in ("Literal", "Omitted"):
            return constant(_literal(node))
        sign = node.get_operator() or ""
        if kind == "UnaryOp":
            return self._unary(sign, parts[0], mode)
        if sign in OPERATIONS:
            return binary(OPERATIONS[sign], self.read(parts[0], mode), self.read(parts[1], mode))
        return _combine(sign, self.compile(parts[0], mode), self.compile(parts[1], mode))

    def _unary(self, sign: str, operand: ASTNode, mode: Mode) -> Run:
        if sign in ("@", "#"):
            return self.forms["SINGLE" if sign == "@" else "ANCHORARRAY"](self, [operand], mode)
        read = self.read(operand, mode)
        if sign == "+":
            return read
        return binary(OPERATIONS["/"], read, constant(-1.0 if sign == "-" else 100.0))

    def _one_cell(self, node: ASTNode) -> Read | None:
        text = node.get_reference_string()
        if not text or ":" in text or "[" in text or self.row == 0:
            return None
        name, _, rest = text.rpartition("!")
        sheet = self.sheet.book.sheets.get(name.strip("'").lower()) if name else self.sheet
        address = references.read_address(rest, self.row, self.column)
        return references.cell_reader(sheet, address) if sheet and address else None

    def reference(self, text: str) -> Run:
        if (key := bare_name(text)) in self.bound:
            return lambda at: at.names[key]
        sheet_name, rest = references.split_sheet(text)
        if address := references.read_address(rest, self.row or 1, self.column):
            return references.range_reader(self.sheet, sheet_name, address)
        if rest.upper() == "#REF!":
            raise Fault("#REF!")
        if ":" in rest and "[" not in rest:
            first, second = rest.split(":", 1)
            return _combine(":", self.reference(text.removesuffix(rest) + first), self.reference(second))
        sheet = references.find_sheet(self.sheet.book, sheet_name) if sheet_name else self.sheet
        if found := self._name(sheet, rest) or references.table_reader(sheet.book, rest):
            return found
        if find_standard(key) or not re.fullmatch(r"[^\W\d]\w*([.\\]\w+)*", rest):
            raise Unverified(
                f"It uses {quote(text)} in a way that warsheet does not follow;"
                " if it is text, put straight double quotes round it."
            )
        raise Fault(
            "#NAME?", f"{quote(text)} is not a name in this workbook; text needs double quotes round it."
        )

    def _name(self, sheet: Sheet, name: str) -> Run | None:
        book, key = sheet.book, (sheet, name.lower())
        text = book.names.get((sheet.index, key[1]), book.names.get((None, key[1])))
        if text is None:
            return None

        def run(at: Place) -> Value:
            # Compiled at its first use, as a name may call itself. Row 0: references wrap round from A1.
            if key not in self._names:
                inner = replace(self, sheet=sheet, row=0, column=1, bound=frozenset())
                self._names[key] = inner.compile(parse(text), Mode.ARRAY)
            book.count_call()
            return self._names[key](at)

        return run

    def _function(self, written: str, nodes: Sequence[ASTNode], mode: Mode) -> Run:
        name = bare_name(written)
        if name.startswith("WG_"):
            return self.addin.call(name, [self.read(node, Mode.ARRAY) for node in nodes])
        # A name may be spelt as a function is, such as Days or Round; the function comes first.
        if not written.lower().startswith("_xlpm."):
            if name in self.forms:
                return self.forms[name](self, nodes, mode)
            if function := find_standard(name):
                return self._standard(name, function, nodes, mode)
        if name in self.bound or self._name(self.sheet, written):
            return self.forms["()"](self, [parse(written), *nodes], mode)
        raise Unverified(f"warsheet does not know the function {quote(name)}.")

    def _standard(self, name: str, function: Standard, nodes: Sequence[ASTNode], mode: Mode) -> Run:
        kinds = function.kinds(len(nodes))
        if kinds is None:
            raise miscounted(name)
        forced = Mode.ARRAY if mode is Mode.ARRAY else Mode.FORCED
        runs: list[Callable[[Place], Any]] = [lambda at: at] if function.wants_place else []
        for index, (node, kind) in enumerate(zip(nodes, kinds, strict=True)):
            if kind.skippable and is_skipped(node):
                kinds[index] = kind._replace(convert=as_it_is)
            if kind.takes is Takes.ONE:
                runs.append(self.read(node, mode))
            else:
                runs.append(self.compile(node, forced if kind.takes is Takes.ARRAY else mode))
        return function.caller(kinds, gather(runs))


def miscounted(name: str) -> Unverified:
    return Unverified(f"{name} is given the wrong number of arguments.")


def _reader(run: Run, mode: Mode) -> Read:
    def disputed(at: Place) -> Scalar | Table:
        value = run(at)
        if isinstance(value, Ref) and value.height * value.width > 1:
            raise Unverified("Programs differ on an IF over a range here; enter it as an array formula.")
        return contents(value)

    def read(at: Place) -> Scalar | Table:
        value = run(at)
        if type(value) is float or type(value) is str:
            return value
        return intersect(value, at) if mode is Mode.CELL else contents(value)

    return disputed if mode is Mode.DISPUTED else read


def _literal(node: ASTNode) -> Scalar:
    if is_skipped(node):
        return None
    if node.get_operator() in ("-", "+") and type(number := _literal(node.children()[0])) is float:
        return -number if node.get_operator() == "-" else number
    value = node.get_literal_value()
    if value is None or (type(value) is float and not math.isfinite(value)):
        raise Unverified("It has something other than a number, text or error where a constant must be.")
    token = node.get_source_token()
    if isinstance(value, str) and token and not token.value.startswith('"'):
        return Fault(value.upper())
    return float(value) if type(value) is int else value


def _bracketed(text: str) -> bool:
    """Whether one pair of brackets holds the whole formula."""
    depth = 0
    for letter in re.sub(r'"[^"]*"', "", text).strip()[:-1]:
        depth += (letter == "(") - (letter == ")")
        if not depth:
            return False
    return True


def _combine(sign: str, run_left: Run, run_right: Run) -> Run:
    """`:` spans two references, a space crosses them, and a comma lists them."""

    def run(at: Place) -> Value:
        sides = run_left(at), run_right(at)
        if fault := next((side for side in sides if isinstance(side, Fault)), None):
            return fault
        if sign == ",":
            return Areas(
                [ref for side in sides for ref in (side.refs if isinstance(side, Areas) else [to_ref(side)])]
            )
        left, right = map(to_ref, sides)
        if left.sheet is not right.sheet:
            raise Unverified("It joins ranges on different sheets.")
        box = left.box.span(right.box) if sign == ":" else left.box.overlap(right.box)
        return Ref(left.sheet, box) if box else Fault("#NULL!")

    return run
