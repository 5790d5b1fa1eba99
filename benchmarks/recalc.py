"""`warsheet recalc` beside LibreOffice, whole process against whole process.

    python -m benchmarks.recalc [--quick]

Each row has three WG_ calls and five ordinary formulas. LibreOffice gets the same rows with built-in
formulas in place of the WG_ calls, and `soffice --headless --convert-to xlsx` calculates and saves them.
No workbook has saved values. Each side's time is the best of a few runs, taken in turn, and every answer
of one side is then compared with the other's. Needs soffice on the PATH, and Linux or macOS.
"""

import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import openpyxl

# Workbooks, rows in each, runs.
WORK = [(1, 10_000, 3), (100, 25, 3), (1, 100_000, 1)]
RESULTS = ["AE", "AE", "AR", "AR", "EX", "DR", "DR", "DR", "DE", "DE", "DE"]
ODDS = {"1:2": 0.5, "1:1": 1, "2:1": 2, "3:1": 3, "4:1": 4, "5:1": 5}
OURS = [
    "=WG_OPPOSED(D{n},E{n})",
    '=WG_CHANCE("2d6",">="&(7-D{n}))',
    "=WG_CRT(Tables!$A$1:$G$7,B{n},C{n},F{n})",
]
# As a player would do it by hand: look-ups in tables worked out beforehand, the quickest way for LibreOffice.
BUILT_IN = [
    "=INDEX(Tables!$A$11:$K$11,D{n}-E{n}+6)",
    "=INDEX(Tables!$A$13:$K$13,6-D{n})",
    "=INDEX(Tables!$B$2:$G$7,F{n},MATCH(MAX(B{n}/C{n},0.5),Tables!$B$9:$G$9,1))",
]
ORDINARY = [
    "=B{n}+C{n}*2",
    '=IF(G{n}>0.5,"favourite","outsider")',
    "=ROUND(G{n}*H{n}*100,1)",
    "=SUM(B{n}:F{n})",
    '=A{n}&": "&I{n}',
]


def write_workbook(path, rows, calls, seed):
    book, dice = openpyxl.Workbook(write_only=True), random.Random(seed)
    sheet = book.create_sheet("Combats")
    for n in range(1, rows + 1):
        figures = [dice.randint(*span) for span in ((1, 40), (1, 20), (0, 4), (0, 4), (1, 6))]
        sheet.append([f"Unit {n}", *figures, *(formula.format(n=n) for formula in calls + ORDINARY)])
    pairs = [(a, b) for a in range(1, 7) for b in range(1, 7)]
    tables = book.create_sheet("Tables")
    for row in (
        ["Roll", *ODDS],
        *([roll, *RESULTS[roll - 1 : roll + 5]] for roll in range(1, 7)),
        [],
        [None, *ODDS.values()],
        [],
        [sum(a + lead > b for a, b in pairs) / 36 for lead in range(-5, 6)],
        [],
        [sum(a + b >= needed for a, b in pairs) / 36 for needed in range(2, 13)],
    ):
        tables.append(row)
    book.save(path)
    return path


def measure(command):
    """Seconds on the clock, and the most megabytes that any one of its processes held."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def answers(path):
    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    for row in book.worksheets[0].iter_rows(min_col=7, max_col=14, values_only=True):
        yield from row
    book.close()


def count_equal(ours, theirs):
    count = 0
    for one, other in zip(answers(ours), answers(theirs), strict=True):
        if one is None or not (one == other if isinstance(one, str) else math.isclose(one, other)):
            sys.exit(f"{ours.name}: warsheet gave {one!r} and LibreOffice {other!r}")
        count += 1
    return count


def compare(folder, office, workbooks, rows, runs):
    sides = {"ours": OURS, "theirs": BUILT_IN}
    files = {}
    for side, calls in sides.items():
        (folder / side).mkdir(parents=True)
        files[side] = [write_workbook(folder / side / f"{n}.xlsx", rows, calls, n) for n in range(workbooks)]
    commands = (
        [sys.executable, "-m", "warsheet", "recalc", folder / "ours", "-o", folder / "ours-done"],
        [*office, "--convert-to", "xlsx", "--outdir", folder / "theirs-done", *files["theirs"]],
    )
    ours, theirs = map(
        min, zip(*([measure(command) for command in commands] for _ in range(runs)), strict=True)
    )
    equal = sum(
        count_equal(*(folder / f"{side}-done" / path.name for side in sides)) for path in files["ours"]
    )
    assert equal == workbooks * rows * 8
    work = f"{rows:,} rows" if workbooks == 1 else f"{workbooks} workbooks of {rows} rows"
    print(
        f"| {work} | {ours[0]:.2f} s, {ours[1]:.0f} MB | {theirs[0]:.2f} s, {theirs[1]:.0f} MB "
        f"| {theirs[0] / ours[0]:.1f}× | {equal:,} |",
        flush=True,
    )


def main():
    if not shutil.which("soffice"):
        sys.exit("LibreOffice's soffice is not on the PATH.")
    with tempfile.TemporaryDirectory() as scratch:
        office = ["soffice", "--headless", f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"]
        # Its first start makes a profile, which is no part of the work.
        measure([*office, "--terminate_after_init"])
        print("| Work | warsheet | LibreOffice | Faster by | Equal answers |\n|---|---|---|---|---|")
        for number, work in enumerate(WORK[:2] if "--quick" in sys.argv else WORK):
            compare(Path(scratch, str(number)), office, *work)


if __name__ == "__main__":
    main()
