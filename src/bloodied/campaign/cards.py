"""The table as people see it. Cards are stored, so showing a campaign runs no rule."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from operator import attrgetter, itemgetter

from msgspec import Struct, field
from msgspec.structs import replace

from bloodied.engine.creature import Anchor, Creature, Effect, Settings, appearance
from bloodied.engine.initiative import TieBreak
from bloodied.engine.reports import Appearance, Question
from bloodied.engine.so_far import hp_so_far
from bloodied.engine.stat_blocks import AIMS, StatBlock, ability_name
from bloodied.engine.timers import Running, idle_steps
from bloodied.engine.unhealed import why_not_healing
from bloodied.engine.uses import Used
from bloodied.engine.verbs import command_in_words, typed_verbs, verbs_of
from bloodied.errors import Broken, NotThere, listed, unknown
from bloodied.kit import (
    DAY,
    HOUR,
    MINUTE,
    Counter,
    Meter,
    Tag,
    Value,
    View,
    changed_fields,
    counted,
    find_effect,
    signed,
    time_in_words,
)
from bloodied.table.table import PreparedEncounter, Scene, Table
from bloodied.table.turn_order import TurnOrder


class Card(Struct, frozen=True, dict=True):
    """One creature. `card["hp"]` is a fact."""

    id: str
    name: str
    place: int
    system: str
    player: bool
    settings: Settings = field(name="presence")
    initiative: int | None
    facts: dict[str, Value]
    view: View
    sheet: dict[str, str]
    upcoming: Running = ()
    """What is due to happen to it, and in how many seconds."""
    question: Question | None = None
    waiting: int = 0
    """How many steps wait behind the question."""
    anchors: tuple[tuple[str, Anchor], ...] = ()
    """What ends on another creature's turn. It is for the GM alone, as that creature may be hidden."""
    routine: str = ""
    first_name: str = ""
    verbs: tuple[str, ...] | None = None
    """Its system's verbs that could do anything for it now, or None if that is not known."""
    why_not_healing: tuple[str, ...] = ()
    """It is not in the view, because it can tell of a revealed foe's sheet and routine."""
    casters: tuple[tuple[str, str], ...] = ()
    """The label of each thing that ends with a creature's concentration, and that creature's id. For the GM alone."""

    stats: StatBlock = StatBlock()
    used: tuple[Used, ...] = ()
    tie: TieBreak | None = None
    shown: tuple[str, ...] = ()
    """The labels of the conditions that players see."""
    saves: tuple[tuple[str, int], ...] = ()
    """Its bonuses on saves, whether its system or its stat block has them."""
    queued: tuple[str, ...] = ()
    """In words, each command that waits behind the question."""
    hp_so_far: Meter | None = None
    """The hit points that the step with the open question has come to. The `view` is from before that step."""

    @property
    def is_marker(self) -> bool:
        return not self.system

    @property
    def hp(self) -> Meter:
        """The meter to show. A marker has none."""
        return self.hp_so_far or self.view.meters[0]

    @property
    def dead(self) -> bool:
        return bool(self.facts.get("dead"))

    @cached_property
    def tie_break(self) -> TieBreak:
        return self.tie or TieBreak(-self.stats.initiative_bonus, self.place)

    @property
    def name_for_players(self) -> str:
        return self.settings.alias or self.name

    def uses_left(self, label: str) -> int | None:
        """Of the action with that label. It is None if that is not limited."""
        if not (action := find_effect(self.stats.actions, label)):
            raise NotThere(str(unknown("action", label, [each.label for each in self.stats.actions])))
        return Used.of(action).left(self.used) if action.limit else None

    @property
    def stats_in_words(self) -> list[str]:
        """For the GM: what it fights with, apart from its AC, and its alias. Each is a sentence."""
        stats = self.stats
        figures = [f"Initiative {signed(stats.initiative_bonus)}"] * bool(stats.initiative_bonus)
        figures += [f"{ability_name(it)} save {signed(bonus)}" for it, bonus in self.saves or stats.save_bonus]
        said = [f"Known to players as {self.settings.alias}."] * bool(self.settings.alias)
        said += [f"{', '.join(figures)}."] * bool(figures)
        said += [f"Aims at {AIMS[stats.aim]}."] if stats.aim else []
        for each in stats.actions:
            left = f" ({self.uses_left(each.label)} left)" * bool(each.limit)
            said.append(f"{each.label}: {each.in_words()}{left}.")
        return said + stats.not_run_in_words

    def offers(self, verb: str) -> bool:
        return self.verbs is None or verb in self.verbs

    @property
    def appearance(self) -> Appearance:
        return appearance(self.view, self.player, self.settings)

    def __getitem__(self, fact: str) -> Value:
        if fact not in self.facts:
            raise NotThere(str(unknown("fact", fact, self.facts)))
        return self.facts[fact]


class TableView(Struct, frozen=True, dict=True):
    """`table["Kara"]` is a card. `creatures` are in the order added, and `turn` is a name."""

    system: str
    clock: int
    round: int
    turn: str | None
    encounter: bool
    time_kept: int
    """Seconds that a stopped `pass` has still to run."""
    creatures: tuple[Card, ...]
    scene: Scene
    """What the fields above are read from. Its shape may change between releases."""
    markers: tuple[Card, ...] = ()
    """They take turns, but have no facts and no meters."""
    prepared: tuple[PreparedEncounter, ...] = ()

    @property
    def about_to_die(self) -> list[Card]:
        """Those whom the stopped time would kill if it went on."""
        ids = self.scene.pending.about_to_die if self.scene.pending else ()
        return [card for card in self.creatures if card.id in ids]

    @property
    def cards(self) -> tuple[Card, ...]:
        """The creatures and the markers."""
        return (*self.creatures, *self.markers)

    @cached_property
    def by_id(self) -> Mapping[str, Card]:
        return {card.id: card for card in self.cards}

    def __getitem__(self, name: str) -> Card:
        for card in self.cards:
            if card.name.casefold() == name.casefold():
                return card
        raise NotThere(str(unknown("creature", name, [card.name for card in self.creatures])))

    def endings(self, card: Card) -> list[str]:
        """What ends with another creature's turn or concentration, and what ends with this one's concentration."""
        names = {each.id: each.name for each in self.cards} if card.anchors or card.casters else {}
        by_turn = [
            f"{label} ends as {names.get(anchor.who)}'s turn {'ends' if anchor.end else 'starts'}"
            + (f", {anchor.turns} such turns from now." if anchor.turns > 1 else ".")
            for label, anchor in card.anchors
        ]
        by_others = [
            f"{label} ends with {names.get(id)}'s concentration." for label, id in card.casters if id != card.id
        ]
        held = self._held.get(card.id)
        return by_turn + by_others + ([f"Concentration holds {listed(held)}."] if held else [])

    @cached_property
    def _held(self) -> dict[str, list[str]]:
        held = defaultdict(list)
        for card in self.creatures:
            for label, id in card.casters:
                held[id].append(f"{label} on {card.name}")
        return held

    @cached_property
    def order(self) -> TurnOrder:
        return TurnOrder(self.cards)

    @property
    def turn_order(self) -> list[Card]:
        return list(map(self.by_id.__getitem__, self.order.ids))

    @property
    def questions(self) -> dict[str, Question]:
        """The open questions, by the creature's name."""
        return {card.name: card.question for card in self.creatures if card.question}


def _counts_rounds(creature: Creature, effect: Effect) -> bool:
    anchor = effect.anchor
    return anchor is not None and anchor.who == creature.id and anchor.end


def _with_time_left(tag: Tag, upcoming: Running) -> Tag:
    """A system that times an effect by the clock cannot see how long its timer has to run."""
    seconds = next((seconds for what, seconds in upcoming if what == f"{tag.text} ends"), 0)
    return replace(tag, left=time_in_words(seconds, 1)) if seconds and not tag.left else tag


def _tags(creature: Creature, view: View, timers: Running) -> tuple[Tag, ...]:
    """The system's tags, and one for each condition. Whatever is timed in its bearer's turns says how many are left."""
    tags = [_with_time_left(tag, timers) for tag in view.tags]
    for each in creature.effects:
        turns = each.anchor.turns if each.anchor and _counts_rounds(creature, each) else None
        rounds = "" if turns is None else counted(turns, "round") if turns else "this turn"
        text = each.label + f" ({rounds})" * bool(rounds)
        left = rounds or time_in_words(each.seconds, 1) * bool(each.seconds)
        ends = f'dispel "{each.label}"' if each.has_mechanics else f'condition "{each.label}" off'
        shown = next((at for at, tag in enumerate(view.tags) if each.has_mechanics and tag.text == each.label), None)
        if shown is not None:
            tags[shown] = replace(tags[shown], text=text, ends=ends, left=left)
        elif rounds or not each.has_mechanics:
            tags.append(Tag(text, "warning", ends, left))
    return tuple(tags)


def _counters(creature: Creature) -> list[Counter]:
    return [Counter(it.label, Used.of(it).left(creature.used), it.most) for it in creature.stats.counters]


def _timers_by_name(creature: Creature, table: Table) -> Running:
    """The countdowns under the names that people read, without those whose rule would change nothing."""
    if not creature.timers:
        return ()
    system, state = creature.system, creature.state
    idle = idle_steps(system, table.options[system.id], table.scene.rulings.round_seconds, state).idle_periods
    names = {timer.key: timer.name for timer in system.timers(state)}
    # A countdown can outlive its timer if the rules have changed since it was stored.
    return tuple((names.get(key, key), seconds) for key, seconds in creature.timers if key not in idle)


def _verbs_that_apply(creature: Creature) -> tuple[str, ...] | None:
    if creature.queue:  # A new command would wait behind the open question, and meet a state that is not yet known.
        return None
    verbs = verbs_of(creature.system)
    return tuple(name for name in typed_verbs(creature.system) if verbs[name].is_worth_offering(creature.state))


def _why_not_healing(creature: Creature, table: Table) -> tuple[str, ...]:
    """A card cannot know whether time will pass by `pass` or by `days`, so it gives the reasons for both."""
    if creature.queue:  # Its state is from before the cause of the open question.
        return ()
    rulings = table.options[creature.system_id], table.scene.rulings.round_seconds
    both = (why_not_healing(creature.system, creature.state, routine, *rulings) for routine in (None, creature.day))
    return tuple(dict.fromkeys(note.text for notes in both for note in notes))


def _saves(creature: Creature) -> tuple[tuple[str, int], ...]:
    own: tuple[tuple[str, int], ...] = ()
    with suppress(Broken):  # A plug-in's fault here is for an attack to report. It must not stop other commands.
        own = creature.system.exposure(creature.state).save_bonus
    return tuple((ability, bonus) for ability, bonus in dict((*own, *creature.stats.save_bonus)).items() if bonus)


def _queued(creature: Creature) -> tuple[str, ...]:
    if len(creature.queue) < 2:
        return ()
    from bloodied.engine.job_wording import queue_in_words

    return tuple(queue_in_words(creature))


def card_of(creature: Creature, table: Table) -> Card:
    system, state = creature.system, creature.state
    view, timers = system.view(state), _timers_by_name(creature, table)
    endings = tuple((f"{each.label} ends", each.seconds) for each in creature.effects if each.seconds)
    endings += tuple((f"{each.label} refills", each.seconds) for each in creature.used if each.seconds)
    anchored = (each for each in creature.effects if not _counts_rounds(creature, each))
    return Card(
        creature.id,
        creature.name,
        creature.place,
        system.id,
        creature.player,
        creature.settings,
        creature.initiative,
        {fact.name: fact.read(state) for fact in system.facts(state)},
        replace(view, tags=_tags(creature, view, timers), counters=(*view.counters, *_counters(creature))),
        changed_fields(state.sheet),
        tuple(sorted(timers + endings, key=itemgetter(1))),
        creature.open_question,
        max(0, len(creature.queue) - 1),
        tuple((each.label, each.anchor) for each in anchored if each.anchor),
        "; ".join(command_in_words(system, command) for command in creature.day.day()),
        creature.first_name,
        _verbs_that_apply(creature),
        _why_not_healing(creature, table),
        tuple((each.label, each.by) for each in creature.effects if each.by),
        creature.stats,
        creature.used,
        creature.tie,
        tuple(each.label for each in creature.effects if each.shown),
        _saves(creature),
        _queued(creature),
        hp_so_far(creature),
    )


def table_view(scene: Scene, cards: list[Card], prepared: Iterable[PreparedEncounter]) -> TableView:
    turn = next((card.name for card in cards if card.id == scene.turn and scene.turn_begun), None)
    kept = scene.pending.until - scene.clock if scene.pending else 0
    in_order = sorted(cards, key=attrgetter("place"))
    creatures, markers = tuple([it for it in in_order if it.system]), tuple([it for it in in_order if not it.system])
    return TableView(
        scene.system_id,
        scene.clock,
        scene.round,
        turn,
        scene.encounter,
        kept,
        creatures,
        scene,
        markers,
        tuple(prepared),
    )


def view_of(table: Table) -> TableView:
    return table_view(
        table.scene, [card_of(creature, table) for creature in table.creatures.values()], table.prepared.values()
    )


def day_and_time(seconds: int) -> tuple[str, str]:
    return f"Day {seconds // DAY + 1}", f"{seconds % DAY // HOUR:02}:{seconds % HOUR // MINUTE:02}"


def clock_face(seconds: int) -> str:
    """The table's clock, which starts at day 1, 0:00:00."""
    return f"day {seconds // DAY + 1}, {seconds % DAY // HOUR}:{seconds % HOUR // MINUTE:02}:{seconds % MINUTE:02}"
