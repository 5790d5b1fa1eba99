"""How a workbook's WG_ formulas name their rulebook."""

from warsheet.rules.library import shipped, shipped_names
from warsheet.rules.model import Rulebook
from warsheet.sheets.pages import Book, Field, Page
from warsheet.sheets.templates import quoted

_PAGE = "Rules"


def is_shipped(rulebook: Rulebook) -> bool:
    return rulebook.name in shipped_names() and shipped(rulebook.name).text == rulebook.text


def rules_argument(book: Book, rulebook: Rulebook, name: str) -> str:
    """The `combat` or `rules` argument for `name`, such as bayonet.melee.

    A user's own rulebook goes into the workbook as a column of cells, since a formula never opens a path.
    Its page is hidden, or it would be printed with the rest.
    """
    if is_shipped(rulebook):
        return quoted(name)
    page = next((page for page in book.pages if page.name == _PAGE), None) or book.add(
        Page(_PAGE, [], printed=False, hidden=True)
    )
    page.widths = [*page.widths, 220]
    lines = [name, *rulebook.text.rstrip().split("\n")]
    for row, line in enumerate(lines, 1):
        page.put(row, len(page.widths), Field(line, "band" if row == 1 else "", format="@"))
    return str(page.area(1, len(page.widths), len(lines)))


def credit(rulebook: Rulebook) -> str:
    """The game, its edition and its author, as a sheet's subtitle."""
    file = rulebook.file
    return "  ·  ".join(filter(None, (rulebook.title, file.edition, file.author and f"by {file.author}")))
