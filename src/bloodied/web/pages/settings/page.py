"""The Settings page."""

from bloodied.campaign import collection
from bloodied.campaign.file import SAMPLE
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.pages.campaigns import backups
from bloodied.web.pages.settings import options
from bloodied.web.rendering import macro

LATEST_BACKUPS = 4


def draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    campaign, path = moment.campaign, moment.campaign.path
    id, is_sample = collection.id_of(path) if path else "", bool(path and campaign.setting(SAMPLE) == path.name)
    rows = backups.dated_rows(path, campaign.identity) if path else []
    parts = options.parts(moment.table) if moment.table else Parts(options=())
    parts["naming"] = macro("campaign_dialogs", "naming", id, campaign.name, is_sample)
    parts["latest-backups"] = macro("backups", "latest", id, rows[:LATEST_BACKUPS], len(rows))
    return parts


PAGE = Page("settings", draw, lambda moment, viewer, query: {"playable": moment.table is not None})
