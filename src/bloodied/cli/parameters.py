"""The arguments and options that several calls share."""

from pathlib import Path

import click
from click.shell_completion import CompletionItem

from bloodied import Campaign, Refused, system_ids
from bloodied.language.completion import complete

PATH = click.Path(path_type=Path, readable=False)
campaign_file = click.argument("file", type=PATH)
script_file = click.argument("script", type=PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed = click.option("--seed", type=int, help="Make the rolls repeatable.")


def systems(context: click.Context, parameter: click.Parameter, begun: str) -> list[str]:
    return [id for id in system_ids() if id.startswith(begun)]


def command_words(context: click.Context, parameter: click.Parameter, begun: str) -> list[CompletionItem]:
    try:
        with Campaign.open(context.params["file"] or "") as campaign:
            offers = complete(campaign.table(), " ".join([*(context.params.get("command") or ()), begun]))
    except Refused:
        return []
    return [CompletionItem(begun[: len(begun) - each.replaces] + each.text, help=each.about) for each in offers]
