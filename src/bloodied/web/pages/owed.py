"""What waits for an answer: rolls and choices, players' proposals, and time that has stopped."""

from collections.abc import Iterator

from bloodied.campaign.audience import is_for_player
from bloodied.campaign.confirmation import fingerprint
from bloodied.web.live import Moment, Parts
from bloodied.web.pages.proposal_boxes import proposal_boxes
from bloodied.web.rendering import macro


def count(moment: Moment) -> int:
    view = moment.view
    return len(view.questions) + len(moment.proposals) + bool(view.time_kept and not view.questions)


def _items(moment: Moment) -> Iterator[tuple[str, str]]:
    """Each id changes with what is asked, so that a new question starts empty and an old one keeps what is typed."""
    view = moment.view
    for card in (each for each in view.creatures if each.question):
        id = f"ask-{fingerprint((card.id, card.question))}"
        on_a_phone = card.id in moment.joined and is_for_player(card.question)
        yield id, macro("owed", "question", id, card, on_a_phone, view.time_kept)
    yield from proposal_boxes(moment)
    if view.time_kept and not view.questions:
        dying = [card.name for card in view.about_to_die]
        yield (id := f"stopped-{fingerprint((dying, view.clock))}"), macro("owed", "stopped", id, view.time_kept, dying)


def parts(moment: Moment) -> Parts:
    """For the `place` macro in owed.html."""
    made = Parts()
    made.add_list("owed", _items(moment))
    return made
