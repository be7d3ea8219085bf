"""What the solver must know of each kind of order."""

from bloodied.table import orders
from bloodied.table.orders import BoundCommand

ROSTER = (
    orders.System,
    orders.Option,
    orders.Add,
    orders.Remove,
    orders.Initiative,
    orders.Routine,
    orders.Template,
    orders.Forget,
)
FIRST_ENTRY = 10**9
"""Added to a line's number to make its creatures' ids, clear of any that a campaign has given out."""


def takes_time(order: BoundCommand) -> bool:
    if isinstance(order.command, orders.Apply):
        return any(aim.command and aim.command.takes() for aim in order.command.aims)
    return isinstance(order.command, orders.Pass | orders.Next | orders.Days)


def is_hit(order: BoundCommand) -> bool:
    """Hits and turns are hardly ever refused."""
    aims = order.command.aims if isinstance(order.command, orders.Apply) else ()
    return any(aim.command and aim.command.verb() in ("damage", "turn") for aim in aims)


def is_scripted(order: BoundCommand) -> bool:
    """Its given faces go to whichever creature needs them first, which ties those creatures together."""
    return (
        bool(order.dice_options.rolls or order.dice_options.choose or order.until)
        or isinstance(order.command, orders.Days)
        or order.command == orders.Next(living=True)
    )
