"""The browser's pages, and the dialogs and forms that belong to each."""

from bloodied.web.pages import (
    backups,
    campaigns,
    commands,
    conditions,
    corrections,
    creature,
    entries,
    fight,
    help,
    history,
    hits,
    house_rules,
    initiative,
    links,
    odds,
    odds_dialogs,
    options,
    panel,
    party,
    phone,
    phone_forms,
    prepare,
    recaps,
    rosters,
    settings,
    tv,
    welcome,
)
from bloodied.web.pages.serving import page_routes
from bloodied.web.requests import Routes

_MODULES = commands, conditions, creature, fight, help, hits, initiative, odds, panel, party, phone_forms
routes = Routes(
    [
        *page_routes("/", gm=fight.PAGE, player=phone.PAGE, shared=tv.PAGE),
        *page_routes("/prepare", gm=prepare.PAGE),
        *page_routes("/party", gm=party.PAGE),
        *links.routes,
        *page_routes("/creature", gm=creature.PAGE),
        *page_routes("/history", gm=history.PAGE),
        *page_routes("/settings", gm=settings.PAGE),
        *(route for module in (entries, corrections, recaps) for route in module.routes),
        *(route for module in (backups, campaigns, house_rules, options, rosters) for route in module.routes),
        *(route for module in (*_MODULES, odds_dialogs, prepare, welcome) for route in module.routes),
    ]
)
