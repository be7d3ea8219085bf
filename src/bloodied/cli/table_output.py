"""The table, drawn from the neutral view."""

from bloodied import Card, TableView
from bloodied.campaign.reports.table_text import NOBODY, card_sentences, heading, prepared_sentences
from bloodied.cli.entry_output import how_to_answer
from bloodied.cli.output import TONES, styled
from bloodied.cli.wrapping import print_lines
from bloodied.engine.reports import sentences
from bloodied.kit import Counter, Meter, Region

BAR = 14


def health_colour(value: float, most: int) -> str:
    return "green" if 2 * value > most else "yellow" if 4 * value > most else "red"


def bar(value: float, most: int, width: int, least: int = 0) -> str:
    """A bar of hit points. Negative HP fill it with another character, so that it can be read without colour."""
    if value < 0:
        filled = min(width, round(width * value / min(-1, least)) or 1)
        return styled("▼" * filled, "red") + styled("·" * (width - filled), dim=True)
    filled = min(width, max(value > 0, int(width * value / max(1, most))))
    return styled("█" * filled, health_colour(value, most)) + styled("░" * (width - filled), dim=True)


def pips(counter: Counter) -> str:
    drawn = (
        "●" * counter.value + "○" * (counter.most - counter.value)
        if counter.most <= 10 and 0 <= counter.value <= 10
        else counter.value
    )
    return styled(f"{counter.label} {drawn}", TONES[counter.tone])


def figures(meter: Meter) -> str:
    beside = [f"+{meter.extra.at} {meter.extra.label}"] if meter.extra else []
    beside += [f"{meter.shaded.at} {meter.shaded.label}"] if meter.shaded else []
    return ", ".join(beside)


def body_lines(regions: tuple[Region, ...]) -> list[str]:
    """The head, the torso, and the limbs in pairs."""
    width = max(len(region.name) for region in regions)

    def drawn(region: Region) -> str:
        numbers = f"{region.value}/{region.most} {region.note}"
        return f"{styled(region.name.rjust(width))} {bar(region.value, region.most, 6)} {styled(numbers.ljust(20))}"

    paired = [drawn(region) for role in ("head", "torso", "limb") for region in regions if region.role == role]
    return ["".join(paired[at : at + 2]).rstrip() for at in range(0, len(paired), 2)]


def details(table: TableView, card: Card) -> list[str]:
    view = card.view
    lines = body_lines(view.regions) if view.regions else []
    if len(view.meters) > 1:
        lines.append(styled(", ".join(f"{meter.label} {meter.value}/{meter.most}" for meter in view.meters[1:])))
    return lines + [styled(text) for text in card_sentences(table, card)]


def standing(card: Card) -> tuple[str, list[str]]:
    """Its bar with its HP, and the first of the marks after that. A marker leaves the bar's columns empty."""
    if card.is_marker:
        return " " * (BAR + 10), [styled("marker", dim=True)]
    hp, status = card.view.meters[0], str(card["status"])
    numbers = " " * 9 if card.dead else f"{hp.value:>4}/{hp.most:<4}"
    return f"{bar(0 if card.dead else hp.value, hp.most, BAR, hp.least)} {numbers}", [
        styled(status, None if status == "ok" else "red", bold=status != "ok" or None),
        styled(figures(hp), "blue") if figures(hp) else "",
    ]


def card_lines(table: TableView, card: Card, width: int, brief: bool) -> list[str]:
    view, (gauge, marks) = card.view, standing(card)
    marks += [
        "" if card.stats.ac is None else f"AC {card.stats.ac}",
        *map(pips, view.counters),
        *(styled(tag.text, TONES[tag.tone]) for tag in view.tags),
        "hidden" if card.settings.hidden else "",
        styled(view.ahead, dim=True) if view.ahead and not brief and not card.question else "",
    ]
    lead = f"{'▶' if card.name == table.turn else ' '} {'' if card.initiative is None else card.initiative:>3}"
    name = styled(card.name.ljust(width), bold=card.player or None)
    lines = [f"{lead} {name} {gauge} {' · '.join(filter(None, marks))}"]
    more = [] if brief else details(table, card)
    if question := card.question:
        more += [styled(text, "yellow") for _, text in sentences(question.notes)]
        more += [styled(f"{question} ({how_to_answer(card.name, question)})", "yellow")]
    return lines + [f"        {line}" for line in more]


def print_table(table: TableView, in_full: set[str] | None = None) -> None:
    """If some are named `in_full`, the others get one line each, and dead foes share one.

    Otherwise the prepared encounters are listed too.
    """
    lines, fallen = [styled(heading(table), dim=True)], []
    width = max((len(card.name) for card in table.cards), default=0)
    for card in table.turn_order:
        brief = in_full is not None and card.name not in in_full
        if brief and card.dead and not card.player:
            fallen.append(card.name)
        else:
            lines += card_lines(table, card, width, brief)
    if fallen:
        lines.append(styled(f"      Dead: {', '.join(fallen)}", dim=True))
    if not table.cards:
        lines.append(f"{NOBODY} Use add.")
    if in_full is None:
        lines += map(styled, prepared_sentences(table))
    print_lines(lines, indent=8)
