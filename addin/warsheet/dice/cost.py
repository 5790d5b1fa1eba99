"""What arithmetic on large weights costs, in the work budget's steps."""

from warsheet.core.limits import spend


def charge(steps: float) -> None:
    spend(steps, "The roll", "use fewer or smaller dice")


def product_steps(bits: float, other_bits: float = 0) -> float:
    """One turn of a loop that multiplies two weights of these sizes and adds up the product."""
    return 0.15 + (bits + other_bits) / 8_000 + bits * other_bits / 600_000
