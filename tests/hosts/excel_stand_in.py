"""The generated VBA in pyOpenVBA's interpreter, wired to xlwings' real server as COM would wire it."""

import pickle
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter import EMPTY, VBAArray, VBAErrorValue, VBAObject, method

from warsheet.core.cells import CellError

# Excel's documented numbers, and what COM adds to them.
ERRORS = {
    2000: "#NULL!",
    2007: "#DIV/0!",
    2015: "#VALUE!",
    2023: "#REF!",
    2029: "#NAME?",
    2036: "#NUM!",
    2042: "#N/A",
}
COM_ERRORS = -2146828288

# The interpreter cannot call a DLL, open a file or read a procedure's attributes.
WINDOWS = '''
Public Server As Object, Started As String, Loaded As String, Opened As String, Starts As Long
Public Function Environ(ByVal key As String) As String
    If key = "USERPROFILE" Then Environ = "C:\\Users\\Ann Lee"
End Function
Public Function WarsheetFirstLine(ByVal path As String) As String
    Opened = path
    WarsheetFirstLine = """INTERPRETER_WIN"",""C:\\My Python\\pythonw.exe"""
End Function
Public Function LoadLibraryA(ByVal path As String) As Long
    Loaded = path
    LoadLibraryA = 1
End Function
Public Function XLPyDLLActivateAuto(ByRef result As Variant, ByVal commandLine As String, ByVal mode) As Long
    Started = commandLine
    Starts = Starts + 1
    If Server Is Nothing Then
        result = "Python process exited."
        XLPyDLLActivateAuto = -2147467259
    Else
        Set result = Server
    End If
End Function
Public Sub Attach(ByVal given As Object)
    Set Server = given
End Sub
'''
NATIVE = re.compile(
    r"^(?: *Private Declare|Attribute) .*?$|^Private Function WarsheetFirstLine.*?^End Function", re.M | re.S
)


def rows_of(array, convert):
    """Nested as pywin32 nests them: flat for one dimension, rows for two."""
    if len(array.bounds) == 1:
        return tuple(map(convert, array.items))
    height = array.bounds[0][1] - array.bounds[0][0] + 1
    return tuple(tuple(map(convert, array.items[down::height])) for down in range(height))


def to_com(value):
    if isinstance(value, VBAArray):
        return rows_of(value, to_com)
    if isinstance(value, VBAErrorValue):
        return COM_ERRORS + value.number
    assert not isinstance(value, VBAObject), "an Excel object was sent to Python"
    return None if value is EMPTY else value


def to_vba(value, first=0):
    if not isinstance(value, list):
        return value
    if not isinstance(value[0], list):
        return VBAArray([(first, first + len(value) - 1)], items=list(value))
    bounds = [(first, first + len(value) - 1), (first, first + len(value[0]) - 1)]
    return VBAArray(bounds, items=[cell for column in zip(*value, strict=True) for cell in column])


def shown(value):
    """A function's result as the rows of cells that it fills."""

    def cell(item):
        return CellError(ERRORS[item.number]) if isinstance(item, VBAErrorValue) else item

    if not isinstance(value, VBAArray):
        return [[cell(value)]]
    rows = rows_of(value, cell)
    return [list(row) for row in rows] if len(value.bounds) == 2 else [list(rows)]


class Server(VBAObject):
    def __init__(self, process):
        self._process = process

    def order(self, *words):
        pickle.dump(words, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    @method
    def CallUDF(self, Script, Name, Arguments):
        return to_vba(self.order("CallUDF", Script, Name, to_com(Arguments)))


@contextmanager
def xlwings_server():
    command = [sys.executable, Path(__file__).with_name("windows_stand_in.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Server(process)


def excel_with(wrappers, workbook=None, server=None):
    excel = ExcelApplication.open(workbook, with_vba=False) if workbook else ExcelApplication()
    if not workbook:
        excel.add_workbook()
    excel.add_module(WINDOWS, name="Windows")
    excel.add_module(NATIVE.sub("", wrappers.replace("\r\n", "\n")), name="WarsheetFunctions")
    if server:
        excel.run("Attach", server)
    return excel
