import pytest


@pytest.mark.parametrize(
    ("formula", "printed"),
    [('=WG_CHANCE("d4","4+")*100', "25"), ("-2^2", "4"), ('"Lég"&"ion"', "Légion")],
)
def test_a_value_is_printed_alone(warsheet_command, formula, printed):
    done = warsheet_command("eval", formula)
    assert (done.returncode, done.stdout.strip()) == (0, printed)


def test_a_table_is_printed_in_rows_from_a_formula_piped_in(warsheet_command):
    done = warsheet_command("eval", "-", input='=WG_DIST("d4")\n')
    assert ["4", "0.25", "0.25", "1"] in [line.split() for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("formula", "status", "reason"),
    [
        ('=WG_MEAN("2q6")', 1, "2q6"),
        ('=WG_MAEN("d6")', 1, "WG_MEAN"),
        ("=A1+1", 1, "no cells"),
        ("=SUM(1;2", 2, "commas"),
    ],
)
def test_an_error_comes_with_its_reason(warsheet_command, formula, status, reason):
    done = warsheet_command("eval", formula)
    assert done.returncode == status
    assert reason in done.stderr
