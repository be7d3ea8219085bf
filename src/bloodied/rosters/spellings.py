"""What people call their columns. Every heading here is squashed: lower case, with only its letters and digits."""

from collections.abc import Iterator, Mapping

from bloodied.errors import squashed
from bloodied.rosters.columns import SCORES

NAMES = (
    "name",
    "charactername",
    "character",
    "creature",
    "monster",
    "combatant",
    "npc",
    "pc",
    "names",
    "characters",
    "players",
    "player",
    "monstername",
    "creaturename",
    "npcname",
    "pcname",
    "hero",
    "enemy",
    "playername",
)
"""The headings of a column of names, the surest first."""
HIT_DIE = "5e-hit-die"
ACTIONS_IN_PROSE, TRAITS_IN_PROSE, LEGENDARY_IN_PROSE = PROSE = "5e-actions", "5e-traits", "5e-legendary-actions"


def _by_spelling(spellings: Mapping[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, each in spellings.items() for spelling in each.split()}


def _of_abilities() -> Iterator[tuple[str, str]]:
    for long, short in SCORES.items():
        yield short, f"{short}score {long}score"
        for meaning, words in ("mod", ("mod", "modifier", "bonus")), ("save", ("save", "savingthrow", "savebonus")):
            orders = (f"{name}{word} {word}{name}" for word in words for name in (short, long))
            yield f"{short}-{meaning}", " ".join(orders)


SYNONYMS = SCORES | _by_spelling(
    {
        "hp": "hp health hitpoints",
        "max-hp": """maxhp hpmax maxhealth maximumhp maxhitpoints hitpointmaximum totalhp
            hpmaximum hitpointsmax hitpointmax maximumhitpoints maximumhealth healthmax""",
        "current-hp": "currenthp hpcurrent currenthealth currenthitpoints curhp",
        "current-temp": "temp temphp temporaryhp temporaryhealth temporaryhitpoints",
        "con-mod": "conmodifier constitutionmodifier constitutionmod",
        "note": "notes",
        "armor": "armour",
        "ac": "armorclass armourclass",
        "initiative-bonus": "initbonus initmod initiativemod",
        "5e-resist": "damageresistances",
        "5e-immune": "damageimmunities",
        "5e-vulnerable": "damagevulnerabilities",
    }
)
"""Each is as good as the field's own name, so two columns that give one field are a mistake."""
FALLBACKS = _by_spelling(dict(_of_abilities())) | _by_spelling(
    {
        "hp": "averagehp avghp hpaverage hpavg averagehitpoints hitpointsaverage",
        "current-hp": "hpleft hpremaining remaininghp hpnow currhp hitpointscurrent healthcurrent",
        "current-temp": "temphitpoints hptemp tmphp thp",
        "initiative": "initiative init initiativeroll initroll",
        "initiative-bonus": "initiativemodifier initmodifier",
        "current-successes": """deathsavesuccesses deathsavessuccesses deathsavesuccess deathsavessuccess
            deathsuccesses dssuccesses dssuccess successes""",
        "current-failures": """deathsavefailures deathsavesfailures deathsavefailure deathsavesfailure deathsavefails
            deathsavefail deathsavesfail deathfailures deathfails dsfailures dsfails dsfail failures fails""",
        "current-stable": "stable stabilized stabilised",
        "current-exhaustion": "exhaustion exhaustionlevel exhaustionlevels",
        "current-hit-dice": "hitdiceleft hitdiceremaining remaininghitdice hitdicecurrent hdleft hdremaining",
        "5e-hit-dice": "totalhitdice hitdicetotal maxhitdice hd hpdice hitpointsroll hproll hpformula",
        HIT_DIE: "hitdie hitdietype hitdicetype hitdiesize",
        "5e-level": "lvl lv characterlevel totallevel classlevel classandlevel",
        "5e-cr": "challengerating challenge",
        "5e-xp": "exp experience experiencepoints xpvalue challengexp",
        "5e-save-bonus": "savingthrows savingthrow savthrows saves",
        "5e-resist": "damageresistance dmgresistances resistances resistance resists resistant resistantto",
        "5e-immune": "damageimmunity dmgimmunities immunities immunity immuneto",
        "5e-vulnerable": "damagevulnerability dmgvulnerabilities vulnerabilities vulnerability vulnerableto",
        "5e-threshold": "damagethreshold",
        ACTIONS_IN_PROSE: "actions attacks",
        TRAITS_IN_PROSE: "traits specialabilities specialtraits",
        LEGENDARY_IN_PROSE: "legendaryactions",
    }
)
"""Each is read only if no other column gives its field. The surest come first."""


def means_hit_points(heading: str) -> bool:
    return SYNONYMS.get(squashed(heading)) in ("hp", "max-hp")
