"""Hit points, wounds, dying and healing for tabletop RPGs."""

from importlib import import_module
from typing import TYPE_CHECKING

from bloodied.campaign.audience import PlayerView
from bloodied.campaign.campaign import Campaign
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.command_methods import compose
from bloodied.campaign.entries import Entry
from bloodied.campaign.proposals import Proposal
from bloodied.campaign.reply import Reply
from bloodied.engine.catalogue import Catalogue, Rule
from bloodied.engine.registry import rules, system_ids
from bloodied.engine.reports import Question
from bloodied.errors import Ambiguous, ExpectationFailed, FileProblem, Invalid, Refused

if TYPE_CHECKING:
    from bloodied.campaign.bestiary.monster import Monster
    from bloodied.campaign.bestiary.search import bestiary
    from bloodied.campaign.player import Player
    from bloodied.campaign.reports.recap import Recap
    from bloodied.campaign.script_odds import compare_house_rules, solve_script, sweep_script
    from bloodied.campaign.scripts import run_script
    from bloodied.charts import plot
    from bloodied.language.house_rules import check_house_rules
    from bloodied.language.house_rules_writing import starter_house_rules
    from bloodied.odds.questions.blows import Blow
    from bloodied.odds.questions.fight_results import FightOdds
    from bloodied.odds.questions.prospects import Prospects
    from bloodied.odds.questions.sweeps import Sweep
    from bloodied.odds.results import Chance, Odds
    from bloodied.rosters.preview import Roster

# These load on first use, so that a single command starts quickly.
_LATER = {
    "campaign.bestiary.monster": ("Monster",),
    "campaign.bestiary.search": ("bestiary",),
    "campaign.player": ("Player",),
    "campaign.reports.recap": ("Recap",),
    "campaign.script_odds": ("compare_house_rules", "solve_script", "sweep_script"),
    "campaign.scripts": ("run_script",),
    "language.house_rules": ("check_house_rules",),
    "language.house_rules_writing": ("starter_house_rules",),
    "rosters.preview": ("Roster",),
    "charts": ("plot",),
    "odds.results": ("Chance", "Odds"),
    "odds.questions.blows": ("Blow",),
    "odds.questions.fight_results": ("FightOdds",),
    "odds.questions.prospects": ("Prospects",),
    "odds.questions.sweeps": ("Sweep",),
}


def __getattr__(name: str) -> object:
    for module, names in _LATER.items():
        if name in names:
            return getattr(import_module(f"bloodied.{module}"), name)
    raise AttributeError(f"module 'bloodied' has no attribute {name!r}")


__all__ = [
    "Ambiguous",
    "Blow",
    "Campaign",
    "Card",
    "Catalogue",
    "Chance",
    "Entry",
    "ExpectationFailed",
    "FightOdds",
    "FileProblem",
    "Invalid",
    "Monster",
    "Odds",
    "Player",
    "PlayerView",
    "Proposal",
    "Prospects",
    "Question",
    "Recap",
    "Refused",
    "Reply",
    "Roster",
    "Rule",
    "Sweep",
    "TableView",
    "bestiary",
    "check_house_rules",
    "compare_house_rules",
    "compose",
    "plot",
    "rules",
    "run_script",
    "solve_script",
    "starter_house_rules",
    "sweep_script",
    "system_ids",
]
