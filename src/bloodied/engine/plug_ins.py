"""Keeps a plug-in's faults to itself: each becomes one `Broken` line, whichever part of the program called it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from traceback import walk_tb
from typing import Any

from msgspec import DecodeError

from bloodied.engine.catalogue import read_catalogue
from bloodied.errors import Broken
from bloodied.kit import Command, Exposure, Modifier, System, View
from bloodied.kit.fields import fields_of


def broken(id: str, problem: str) -> Broken:
    return Broken(f"The system {id} is broken: {' '.join(problem.split())}")


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == "bloodied"


@dataclass(frozen=True)
class Guarded:
    """Wraps a plug-in's function, and turns whatever it raises into `Broken`.

    Our own exceptions pass through, since they are how a rule refuses, and how it is stopped for a die.
    """

    id: str
    function: Callable[..., Any]
    returns: type = object

    def __call__(self, *arguments: Any) -> Any:
        try:
            result = self.function(*arguments)
        except (Exception, SystemExit) as error:
            if is_ours(type(error).__module__):
                raise
            places = [
                f" ({Path(frame.f_code.co_filename).name}, line {line})"
                for frame, line in walk_tb(error.__traceback__)
                if not is_ours(frame.f_globals.get("__name__", ""))
            ]
            raise broken(self.id, f"{type(error).__name__}: {error}{''.join(places[:1])}") from error
        # The solver has a stand-in of its own for the result of `end_with`.
        if not isinstance(result, self.returns) and not is_ours(type(result).__module__):
            name = getattr(self.function, "__name__", "a rule")
            raise broken(self.id, f"{name} returned {type(result).__name__}, not {self.returns.__name__}.")
        return result


def is_plug_in(system: System[Any]) -> bool:
    return isinstance(system.create, Guarded)


def _inspect(system: System[Any]) -> None:
    """Reads at once everything that a list of systems will need, so that a faulty plug-in fails as it loads."""
    try:
        read_catalogue(system.catalogue)
    except (OSError, ValueError, DecodeError) as error:
        raise broken(system.id, f"its catalogue cannot be read: {error}") from error
    if system.sample and not system.sample.is_file():
        raise broken(system.id, f"its sample {system.sample} is missing.")
    for bestiary in system.bestiaries:
        if not bestiary.file.is_file():
            raise broken(system.id, f"its bestiary {bestiary.file} is missing.")
    for struct in system.sheet, system.options, system.routine, *(verb.command for verb in system.verbs):
        fields_of(struct)
    system.options()
    system.routine()


def guarded(system: System[Any]) -> System[Any]:
    _inspect(system)
    effects, rating = system.effects, system.xp_budgets

    def guard(function: Callable[..., Any], returns: type = object) -> Guarded:
        return Guarded(system.id, function, returns)

    def rule(function: Callable[..., Any]) -> Guarded:
        return guard(function, system.state)

    return replace(
        system,
        create=rule(system.create),
        override=rule(system.override),
        encounter=rule(system.encounter),
        interrupt=rule(system.interrupt),
        turn_ends=system.turn_ends and rule(system.turn_ends),
        options_changed=system.options_changed and rule(system.options_changed),
        concentration=system.concentration and guard(system.concentration, str),
        effects=guard(lambda state: list(effects(state))) if effects else None,
        verbs=tuple(verb._replace(rule=rule(verb.rule), applies=guard(verb.applies)) for verb in system.verbs),
        timers=guard(lambda state: [each._replace(rule=rule(each.rule)) for each in system.timers(state)]),
        facts=guard(lambda state: [each._replace(read=guard(each.read)) for each in system.facts(state)]),
        remedies=guard(lambda state, offer: list(system.remedies(state, offer))),
        upgrades=tuple(map(guard, system.upgrades)),
        view=guard(system.view, View),
        remark=guard(system.remark),
        plight=guard(system.plight),
        injuries=guard(system.injuries),
        mended=guard(system.mended),
        why_not_healing=guard(system.why_not_healing),
        failing=guard(system.failing),
        incapacity=guard(system.incapacity, str),
        modifier=guard(system.modifier, Modifier),
        exposure=guard(system.exposure, Exposure),
        critical=system.critical and guard(system.critical, Command),
        readings={key: each._replace(convert=guard(each.convert)) for key, each in system.readings.items()},
        bestiaries=tuple(each._replace(applies=guard(each.applies)) for each in system.bestiaries),
        xp_budgets=rating and rating._replace(xp=guard(rating.xp), budgets=guard(rating.budgets)),
    )
