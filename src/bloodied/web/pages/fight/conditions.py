"""Picking a condition."""

from starlette.requests import Request

from bloodied.engine.verbs import command_for
from bloodied.errors import Invalid
from bloodied.web.forms.verb_forms import leader, targets_of, usage_of, verb_controls
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, ids_in, table_of

routes = Routes()


@routes.add("GET", "/condition")
async def form(request: Request) -> str:
    """Those that anyone at the table has are offered too, so that a GM's own need be typed only once."""
    table = await table_of(request)
    targets = targets_of(table, ids_in(request))
    if not (creature := leader(targets)):
        raise Invalid("Choose a creature first.")
    system = creature.system
    borne = (it.label for each in table.creatures.values() for it in each.effects if not it.has_mechanics)
    labels = {label.casefold(): label for label in (*borne, *system.usual_conditions, *system.conditions)}
    controls = {each.name: each for each in verb_controls(table, creature, usage_of("condition", creature))}
    effect = command_for(system, "effect")
    return macro(
        "fight_dialogs",
        "condition",
        targets,
        sorted(labels.values(), key=str.casefold),
        controls,
        effect and effect.verb(),
    )
