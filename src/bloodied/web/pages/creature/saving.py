"""The commands that a filled-in creature page stands for. They are entered together, so that one Undo takes it back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile

from bloodied import Campaign
from bloodied.engine.stat_blocks import CombatAction, NamedCounter, StatBlock
from bloodied.errors import Invalid, Refused, quoted
from bloodied.kit import find_effect
from bloodied.language.line import Arg, Line
from bloodied.language.targets import naming
from bloodied.table.commands import SETTINGS
from bloodied.table.saved_state import LISTS, packed
from bloodied.table.table import Table
from bloodied.web.pages.creature.drafts import Draft, readers, typed_text, with_rows
from bloodied.web.pages.creature.rows import words_for
from bloodied.web.pages.creature.subjects import COUNT, NAME, ROLL_HP, Subject

Texts = Mapping[str, str]
Listed = CombatAction | NamedCounter


def line(verb: str, target: Arg | str, texts: Mapping[str, str] = {}, *more: Arg) -> Line:
    """Every value has its key, and a name its quotes, so that no word is taken for part of another."""
    first = Arg(target, literal=True) if isinstance(target, str) else target
    return Line((Arg(verb), first, *more, *(Arg(text, key) for key, text in texts.items())))


def _where(subject: Subject) -> dict[str, str]:
    return {"in": subject.encounter} if subject.encounter else {}


def _system(table: Table, subject: Subject) -> dict[str, str]:
    id = subject.first.system.id
    return {} if id == table.scene.system_id else {"system": id}


def _is_among(items: Sequence[Listed], item: Listed) -> bool:
    return find_effect(items, item.label) is not None


def _list_lines(old: StatBlock, new: StatBlock, target: Arg, subject: Subject) -> Iterator[Line]:
    """A new name goes to the end of its list, so those after it are given again, unless that would restore uses."""
    where, has_uses = _where(subject), bool(subject.creature and subject.creature.used)
    for verb in "action", "counter":
        before, after = getattr(old, f"{verb}s"), getattr(new, f"{verb}s")
        staying = after if has_uses else list(takewhile(partial(_is_among, before), after))
        gone = [each for each in before if not _is_among(staying, each)]
        yield from (line(verb, target, where, Arg(each.label, literal=True), Arg("off")) for each in gone)
        yield from (line(verb, target, where, *words_for(each)) for each in after if each not in before or each in gone)


def _prepared(names: Iterable[str]) -> Arg:
    return Arg(",".join(names), literal=True)


def sheet_texts(subject: Subject, typed: Texts) -> dict[str, str]:
    """All that a template could hold of it, as it now stands in the form."""
    texts, fields = subject.texts | dict(typed), subject.first.fields
    texts |= {"hp": subject.hp_dice} if texts.get(ROLL_HP.name) == "yes" else {}
    return {key: text for key, text in texts.items() if text and key in fields and fields[key] is not SETTINGS.get(key)}


def _template_lines(table: Table, subject: Subject, name: str, typed: Texts, stats: StatBlock) -> Iterator[Line]:
    """The lists go in the one line, as in an import: `action` would reach a creature that has the template's name."""
    old, lists = table.templates.get(name.casefold()), StatBlock(actions=stats.actions, counters=stats.counters)
    is_itself = subject.kind == "template" and name.casefold() == subject.first.name.casefold()
    if old and subject.is_template and not is_itself:
        raise Refused(f"There is already a template called {quoted(old.name)}.")
    if subject.kind == "template" and not is_itself:
        yield line("forget", subject.first.name)
    elif old and old.stats.actions_and_counters and not lists.actions_and_counters:  # Or it would keep its old ones.
        yield line("forget", name)
    texts = _system(table, subject) | sheet_texts(subject, typed)
    yield line("template", name, texts | ({LISTS: packed(lists)} if lists.actions_and_counters else {}))


def _adding(campaign: Campaign, subject: Subject, name: str, typed: Texts, stats: StatBlock) -> Iterator[Line]:
    table, key = campaign.table(), subject.encounter.casefold()
    others = (table.prepared[key].creatures if key in table.prepared else ()) if key else table.creatures.values()
    texts = {it: text for it, text in typed.items() if it != NAME.name and (text or subject.texts.get(it))}
    player, count = (subject.texts | texts).get("player", "no"), texts.pop(COUNT.name, "1")
    is_one_more = subject.like and any(name.casefold() == each.name.casefold() for each in others)
    if player == "no" and (count != "1" or is_one_more):
        texts[COUNT.name] = count
    if "player" in subject.texts:
        texts["player"] = player
    if texts.pop(ROLL_HP.name, "") == "yes":
        texts["hp"] = subject.hp_dice
    yield (
        add := line("add", name, _system(table, subject) | texts | _where(subject), Arg(subject.like or "none", "like"))
    )
    if stats != subject.first.stats:
        _, after = campaign.try_together(table, [add])
        if key:
            target = _prepared(each.name for each in after.prepared[key].creatures[len(others) :])
        else:
            target = naming(each for id, each in after.creatures.items() if id not in table.creatures)
        yield from _list_lines(subject.first.stats, stats, target, subject)


def _target(subject: Subject) -> Arg:
    return naming([subject.creature]) if subject.creature else _prepared(each.name for each in subject.members)


def _editing(subject: Subject, typed: Texts, lists: Sequence[StatBlock]) -> Iterator[Line]:
    """The lists come first, while everyone still has the old name, and before any more are copied from them."""
    alike: dict[tuple[StatBlock, StatBlock], list[str]] = {}
    for each, stats in zip(subject.members, lists, strict=True):
        alike.setdefault((each.stats, stats), []).append(each.name)
    for (old, new), names in alike.items():
        yield from _list_lines(old, new, _target(subject) if subject.creature else _prepared(names), subject)
    if typed:
        yield line("set", _target(subject), {**typed, **_where(subject)})


def lines_for(campaign: Campaign, subject: Subject, draft: Draft) -> list[Line]:
    table, fields = campaign.table(), subject.fields
    typed = {key: typed_text(fields, key, data) for key, data in draft.values.items()}
    if not (name := typed.get(NAME.name, subject.own[NAME])):
        raise Invalid(f"{NAME.label}: give one.")
    NAME.parse(name)
    for key in typed.keys() & {COUNT.name}:
        COUNT.parse(typed[key])
    lists = [with_rows(each.stats, draft, readers(table, subject)) for each in subject.members]
    if subject.is_template:
        is_changed = subject.is_new or typed or lists[0] != subject.first.stats
        return list(_template_lines(table, subject, name, typed, lists[0])) if is_changed else []
    lines = list(
        _adding(campaign, subject, name, typed, lists[0]) if subject.is_new else _editing(subject, typed, lists)
    )
    if draft.keep and subject.creature:
        lines.append(line("save", _target(subject)))
    elif draft.keep:
        lines += _template_lines(table, subject, name, typed, lists[0])
    return lines


def removal(subject: Subject) -> Line:
    if subject.is_new:
        raise Refused("That has not been saved, so there is nothing to remove.")
    if subject.is_template:
        return line("forget", subject.first.name)
    return line("remove", _target(subject), _where(subject))
