"""What the built-in systems declare to the table and the solver."""

import pytest

from bloodied import system_ids
from bloodied.engine.registry import system_named


@pytest.mark.parametrize("id", system_ids())
def test_each_declares_its_roles_and_lets_the_solver_leave_out_bystanders(id):
    system = system_named(id)
    declared = {verb.command.verb(): verb.role for verb in system.verbs if verb.role}
    effects = {"effect": "effect", "dispel": "dispel"}
    others = {"mortal-wounds": effects, "srd5": effects | {"concentrate": "concentration"}}.get(id, {})
    assert declared == {"damage": "hit", "heal": "healing", "revive": "revival"} | others
    assert system.never_refuses_time
