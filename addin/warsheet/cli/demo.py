"""warsheet demo: a tour of every function, which confirms a set-up at a glance."""

import typer

from warsheet.cli.sheet_options import Host, Out, Paper, TemplateFile, conclude

_EXAMPLES = """Examples:

warsheet demo

warsheet demo --host lite -o tour.xlsx"""


def demo(out: Out = None, host: Host = None, template: TemplateFile = None, paper: Paper = "a4") -> None:
    """Make a workbook that shows every function at work, and tells whether your set-up is right."""
    from warsheet.sheets.demo.book import demo_book, demo_template
    from warsheet.sheets.finish import choose_target, finish

    target = choose_target(out, "demo", host, paper, [template])
    live = target.host != "none" and not target.is_pdf
    problems = finish(demo_book(demo_template(template), live), target)
    conclude(target.path, problems, "open it, and look for the verdict at the top" if live else "")


def register(app: typer.Typer) -> None:
    app.command(epilog=_EXAMPLES)(demo)
