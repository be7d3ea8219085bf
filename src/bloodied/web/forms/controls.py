"""The control that a form shows for each kind of field, and the text that a filled-in one stands for."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.registry import AnySystem
from bloodied.errors import Invalid, Refused
from bloodied.kit import Dice, DiceToRoll, FromOptions, Kind, Percent, Rolled, Text, Whole, Word, YesNo
from bloodied.kit.fields import Field
from bloodied.kit.kinds import as_word, for_forms
from bloodied.language.line import plain
from bloodied.table.table import Table

Data: TypeAlias = "str | Sequence[Data]"
"""A control's value as a page holds and sends it: text, or one such value for each of its items or pieces."""
Widget = Literal["flag", "number", "text", "area", "menu", "pills", "picks", "rows", "pieces"]
Offered = Callable[[Kind[Any]], Sequence[str]]
UNREADABLE = "The form cannot be read. Load the page again."


class Control(NamedTuple):
    """`pills` are a short menu laid open, and `picks` are boxes to tick.

    `rows` and `pieces` have `children`, and any more rows are made from `new_row`."""

    widget: Widget
    label: str
    value: Data = ""
    name: str = ""
    help: str = ""
    hint: str = ""
    """What stands in it while it is empty. For a menu, it is the name of the empty choice, if there is one."""
    choices: Sequence[tuple[str, str]] = ()
    """Each value, and what it is called."""
    is_open: bool = False
    """Words other than its choices may be typed."""
    children: Sequence["Control"] = ()
    new_row: "Control | None" = None
    required: bool = False
    mixed: bool = False
    """The selected creatures have different values, so it shows none."""
    least: int = -limits.NUMBER
    most: int = limits.NUMBER
    unit: str = ""
    group: str = ""
    likely: int | None = None
    when: tuple[str, Sequence[str]] | None = None
    """It is shown and sent only while the menu of that name is at one of those values."""


def _usual(kind: Kind[Any]) -> Sequence[str]:
    return for_forms(kind).usual


def _offered(options: object, creature: Creature | None, kind: Kind[Any]) -> Sequence[str]:
    if isinstance(kind.offers, FromOptions):  # A house rule may have taken some of the usual words away.
        return list(dict.fromkeys(kind.offers.words(options)))
    offers = kind.offers(creature.state, options) if kind.offers and creature else ()
    return list(dict.fromkeys((*offers, *for_forms(kind).usual)))


def offered_for(table: Table, creature: Creature | None) -> Offered:
    """Gives a kind's likely words, with any that are particular to this creature first."""
    return (
        partial(_offered, table.options[creature.system_id], creature)
        if creature and not creature.is_marker
        else _usual
    )


def offered_in(table: Table, system: AnySystem) -> Offered:
    """The same where there is no creature yet, as on a new one's sheet."""
    return partial(_offered, table.options.get(system.id) or system.options(), None)


def _named(kind: Kind[Any], words: Sequence[str]) -> list[tuple[str, str]]:
    names = {word: kind.name_of(word) for word in words if word}
    return [(word, name if Dice.fits(name) else name[:1].upper() + name[1:]) for word, name in names.items()]


def _split(kind: Kind[Any], text: str) -> Sequence[str] | None:
    """None if its pieces would not give the same value back."""
    with suppress(Refused, NotImplementedError, ValueError):
        texts = kind.split(text) if text else ()
        if not text or kind.parse(kind.join(texts)) == kind.parse(text):
            return texts
    return None


def _is_unit(kind: Kind[Any], at: int) -> bool:
    """A menu after the first piece always has something chosen, so it does not show that a row was filled in."""
    piece = for_forms(kind).pieces[at]
    is_plain = not (for_forms(piece).pieces or isinstance(piece, YesNo))
    return bool(at and piece.choices and is_plain and "" not in piece.choices)


def _pieces(kind: Kind[Any], label: str, texts: Sequence[str], offered: Offered) -> Control:
    children = []
    for at, piece in enumerate(for_forms(kind).pieces):
        text = texts[at] if at < len(texts) else ""
        child = control_of(
            piece, for_forms(piece).label or label, text or piece.choices[0] if _is_unit(kind, at) else text, offered
        )
        hint = for_forms(piece).blank or for_forms(piece).label or child.hint
        children.append(child._replace(hint="" if _is_unit(kind, at) else hint))
    return Control("pieces", label, [each.value for each in children], children=children)


def _items(kind: Kind[Any], each: Kind[Any], label: str, texts: Sequence[str], offered: Offered) -> Control:
    words = [*(each.choices or offered(kind) or offered(each))]
    if words and not (for_forms(each).pieces or for_forms(each).each):
        choices = _named(each, list(dict.fromkeys((*words, *texts))))
        return Control(
            "picks", label, [it for it, _ in choices if it in texts], choices=choices, is_open=not each.choices
        )
    row_label = for_forms(each).label or label
    if length := for_forms(kind).length:
        numbered = enumerate([*texts, *[""] * (length - len(texts))], 1)
        rows = [control_of(each, f"{row_label} {number}", text, offered) for number, text in numbered]
        return Control("rows", label, [it.value for it in rows], children=rows)
    rows = [control_of(each, row_label, text, offered) for text in texts]
    return Control(
        "rows",
        label,
        [it.value for it in rows],
        children=rows,
        new_row=control_of(each, row_label, "", offered),
    )


def control_of(kind: Kind[Any], label: str, text: str = "", offered: Offered = _usual) -> Control:
    """`text` is the value to start from, as the kind shows it."""
    each = for_forms(kind).each
    if each or for_forms(kind).pieces:
        if (texts := _split(kind, text)) is None:
            return Control("text", label, text)
        return _items(kind, each, label, texts, offered) if each else _pieces(kind, label, texts, offered)
    if isinstance(kind, YesNo):
        return Control("flag", label, text or "no")
    if words := kind.choices or offered(kind):
        choices = _named(kind, list(dict.fromkeys((*words, text))))
        return Control("menu", label, text, hint="Choose…", choices=choices, is_open=not kind.choices)
    if isinstance(kind, Whole):
        unit, likely = "%" * isinstance(kind, Percent), for_forms(kind).likely
        return Control("number", label, text, least=kind.least, most=kind.most, unit=unit, likely=likely)
    if isinstance(kind, Text) and kind.longest >= limits.TEXT:
        return Control("area", label, text)
    return Control("text", label, text, hint="7 or 2d6+3" * isinstance(kind, Rolled | DiceToRoll))


def field_control(field: Field, text: str | None = None, offered: Offered = _usual) -> Control:
    """With no `text` it shows the default. In a box that is only a hint, so that no digit is typed onto it."""
    default = field.show(field.default)
    made = control_of(field.kind, field.label, default if text is None else text, offered)
    if made.widget == "flag" and field.default is None:  # A box could not show that it is left unsaid.
        made = Control("menu", field.label, text or "", choices=_named(field.kind, field.kind.choices))
    if made.widget == "menu" and not field.required:
        made = made._replace(hint="" if default and made.value else for_forms(field.kind).blank or "As usual")
    elif made.widget in ("number", "text") and text is None:
        made = made._replace(value="", hint=default or made.hint)
    if made.new_row and field.required and not made.children:
        made = made._replace(children=[made.new_row], value=[made.new_row.value])
    return made._replace(name=field.name, help=field.kind.help, required=field.required, group=field.group)


def controls_for(
    fields: Mapping[str, Field], texts: Mapping[str, str] = {}, offered: Offered = _usual
) -> list[Control]:
    return [
        field_control(field._replace(name=name), texts.get(name), offered)._replace(label=field.label)
        for name, field in fields.items()
    ]


def in_common(each_ones: Sequence[Sequence[Control]], blank: Sequence[Control]) -> list[Control]:
    """The controls that every creature has. Where their values differ, it is the one of that name from `blank`."""
    first, *others = ({(each.name, each.widget): each for each in controls} for controls in each_ones)
    blanks, common = {each.name: each for each in blank}, []
    for key, control in first.items():
        if all(key in other for other in others):
            mixed = any(other[key].value != control.value for other in others)
            common.append((blanks[control.name] if mixed else control)._replace(mixed=mixed, required=False))
    return common


def _is_blank(kind: Kind[Any], data: object) -> bool:
    if not isinstance(data, list):
        return isinstance(data, str) and (not data.strip() or (isinstance(kind, YesNo) and data == "no"))
    if item_kind := for_forms(kind).each:
        return all(_is_blank(item_kind, item) for item in data)
    pieces = enumerate(zip(for_forms(kind).pieces, data, strict=False))
    return all(_is_unit(kind, at) or _is_blank(piece, each) for at, (piece, each) in pieces)


def text_of(kind: Kind[Any], data: object) -> str:
    """What would have been typed. Rows that were left blank count for nothing."""
    if isinstance(data, str):
        return as_word(plain(data)) if type(kind).parse is Word.parse else plain(data)
    each, pieces = for_forms(kind).each, for_forms(kind).pieces
    if not isinstance(data, list) or not (each or 0 < len(data) <= len(pieces)):
        raise Invalid(UNREADABLE)
    if _is_blank(kind, data):
        return ""
    if each:
        return kind.join([text_of(each, item) for item in data if not _is_blank(each, item)])
    texts = [text_of(piece, item) for piece, item in zip(pieces, data, strict=False)]
    return kind.join(texts + [""] * (len(pieces) - len(texts)))


def field_text(field: Field, data: object) -> str:
    try:
        return text_of(field.kind, data)
    except Invalid as error:
        raise error.prefixed(f"{field.label}:") from None
