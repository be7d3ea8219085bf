"""Hit points, wounds, dying and healing for tabletop RPGs."""

from bloodied.campaign.campaign import Campaign
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.entries import Entry
from bloodied.campaign.scripts import run_script
from bloodied.engine.catalogue import Catalogue, Rule, rules
from bloodied.engine.registry import system_ids
from bloodied.engine.reports import Question
from bloodied.errors import Ambiguous, ExpectationFailed, FileProblem, Invalid, Refused

__all__ = [
    "Ambiguous",
    "Campaign",
    "Card",
    "Catalogue",
    "Entry",
    "ExpectationFailed",
    "FileProblem",
    "Invalid",
    "Question",
    "Refused",
    "Rule",
    "TableView",
    "rules",
    "run_script",
    "system_ids",
]
