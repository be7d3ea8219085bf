"""The browser's pages, and the dialogs and forms that belong to each. What several share is a module here."""

from bloodied.web.pages import (
    campaigns,
    commands,
    creature,
    fight,
    help,
    history,
    odds,
    party,
    players,
    prepare,
    settings,
)
from bloodied.web.pages.players import phone, tv
from bloodied.web.pages.serving import page_routes
from bloodied.web.requests import Routes

_WITH_ROUTES = campaigns, commands, creature, fight, help, history, odds, party, players, prepare, settings

routes = Routes(
    [
        *page_routes("/", gm=fight.PAGE, player=phone.PAGE, shared=tv.PAGE),
        *page_routes("/prepare", gm=prepare.PAGE),
        *page_routes("/party", gm=party.PAGE),
        *page_routes("/creature", gm=creature.PAGE),
        *page_routes("/history", gm=history.PAGE),
        *page_routes("/settings", gm=settings.PAGE),
        *(route for module in _WITH_ROUTES for route in module.routes),
    ]
)
