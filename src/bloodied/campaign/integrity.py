"""Whether a campaign file is whole."""

from contextlib import suppress

from bloodied.campaign.cards import Card, card_of
from bloodied.campaign.format import damaged, stored_view
from bloodied.campaign.journal import Journal
from bloodied.engine.creature import Creature
from bloodied.errors import Damaged, FileProblem, Refused, quoted
from bloodied.table.table import Table

SYMPTOMS = (ArithmeticError, AssertionError, AttributeError, LookupError, StopIteration, TypeError, ValueError)
"""What code raises when it is given a state that no play could have reached."""


def _contradicts_itself(creature: Creature, table: Table, stored: Card | None, strict: bool) -> bool:
    if stored is None or bool(creature.queue) != bool(creature.question):
        return True
    try:
        card = card_of(creature, table)
    except SYMPTOMS:
        return True
    # A later release may have more facts, and may word the view differently.
    return strict and (card.facts | stored.facts, stored.sheet) != (card.facts, card.sheet)


def _check_table(journal: Journal, strict: bool) -> None:
    with journal.store.reading():
        cards = {card.id: card for card in stored_view(journal.store.slots()).cards}
        try:
            table = journal.table()
            for id, creature in table.creatures.items():
                if _contradicts_itself(creature, table, cards.get(id), strict):
                    raise damaged(f"what it holds of {quoted(creature.name)} contradicts itself")
        except FileProblem:
            raise
        except Refused:  # A missing or broken plug-in is no fault of the file's.
            return
    if cards.keys() - table.creatures.keys():
        raise damaged("it has the card of a creature that is not there")


def check(journal: Journal) -> int:
    """Reads all of it, and returns how many entries it has."""
    journal.store.verify()
    _check_table(journal, strict=False)
    return sum(1 for _ in journal.backwards())


def damage_behind(journal: Journal, error: BaseException) -> Damaged | None:
    """The damage to the file that explains an error which nothing foresaw, if there is any.

    Only now does a card that disagrees with its creature count, since a rule that was fixed since can also cause that.
    """
    if isinstance(error, SYMPTOMS) and not isinstance(error, Refused) and journal.store.path:
        with suppress(FileProblem):
            try:
                _check_table(journal, strict=True)
            except Damaged as damage:
                return damage
    return None
