"""A plug-in's own kinds get working forms, whatever they inherit and whatever they call their attributes."""

from dataclasses import replace
from typing import Annotated

import pytest
from toy_systems import BLEEDING, register

from bloodied.conformance.form_checks import values_survive_a_form
from bloodied.errors import Invalid
from bloodied.kit import Frozen, Kind, Lasting, ListOf, Pair, Parts, Whole, Word
from bloodied.kit.fields import Field, field_in_words
from bloodied.web.forms.controls import field_control, field_text


class AtSign(Pair):
    def parse(self, text):
        return super().parse(text.replace("@", ":"))

    def show(self, value):
        return f"{value[0]}@{value[1]}"


class Slashes(ListOf):
    def parse(self, text):
        return tuple(map(self.each.parse, filter(None, text.split("/"))))

    def show(self, value):
        return "/".join(value)


class Watches(Lasting):
    def parse(self, text):
        return Whole().parse(text.removesuffix("w"))

    def show(self, value):
        return f"{value}w"


class Doubled(Parts):
    def take(self, words):
        words[0] = words[0].removeprefix("x")
        return super().take(words)

    def show(self, value):
        return f"x{super().show(value)}"


class Suit(Kind):
    names = choices = ("cups", "swords")
    each, pieces, group, blank, usual = Word(), 14, 2, None, "cups"

    @property
    def label(self):
        return 7

    def count(self):
        return 2

    def parse(self, text):
        return self.each.parse(text)


KINDS = [
    (AtSign(Whole()), "luck@2", "text"),
    (Slashes("", Word()), "a/b", "text"),
    (Watches(), "3w", "text"),
    (Doubled("", "plain"), "x3 fire", "text"),
    (Suit(), "cups", "menu"),
]


@pytest.mark.parametrize(("kind", "text", "widget"), KINDS)
def test_its_value_is_typed_whole(kind, text, widget):
    field = Field("omen", "omen", kind, None)
    for shown in "", text:
        control = field_control(field, shown)
        assert (control.widget, control.label, control.group) == (widget, "Omen", "")
        assert field_text(field, control.value) == shown
    assert field_in_words(field, kind.parse(text)) == f"omen {text}"


@pytest.mark.parametrize(("kind", "text", "widget"), KINDS)
def test_it_conforms(kind, text, widget, monkeypatch):
    class Options(Frozen, frozen=True):
        omen: Annotated[object, kind] = kind.parse(text)

    values_survive_a_form(register(monkeypatch, replace(BLEEDING, options=Options)), 0)


@pytest.mark.parametrize(
    ("kind", "texts", "message"),
    [
        (Pair(Whole(label="HP"), "SIZE"), ["small", ""], "Give the HP too."),
        (Lasting(), ["x", "h"], "'x' is not a number of hours."),
        (Lasting(), ["x", ""], "'x' is not a number."),
    ],
)
def test_a_piece_that_is_wrong_is_named_in_words(kind, texts, message):
    with pytest.raises(Invalid) as refusal:
        kind.join(texts)
    assert str(refusal.value) == message
