"""The arguments and options that several calls share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bloodied import Campaign, Refused, limits, system_ids
from bloodied.files import read_text

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

PATH = click.Path(path_type=Path, readable=False)
campaign_file = click.argument("file", type=PATH)
script_file = click.argument("script", type=PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force = click.option("--force", is_flag=True, help="Replace the file even if it is not just what bloodied wrote.")
encoding = click.option(
    "--encoding", default="", metavar="NAME", help="If it is not UTF-8: cp1250, mac-roman and so on."
)
gm = click.option("--gm", is_flag=True, help="The GM's version, with what players may not see.")
seed = click.option("--seed", type=int, help="Make the rolls repeatable.")


def _house_rules(context: click.Context, parameter: click.Parameter, path: Path | None) -> str:
    return read_text(path, limits.SCRIPT_BYTES) if path and not context.resilient_parsing else ""


house_rules = click.option(
    "--house-rules", type=PATH, callback=_house_rules, help="Play under this file's house rules."
)


def systems(context: click.Context, parameter: click.Parameter, begun: str) -> list[str]:
    return [id for id in system_ids() if id.startswith(begun)]


def command_words(context: click.Context, parameter: click.Parameter, begun: str) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    from bloodied.language.completion import complete

    try:
        with Campaign.open(context.params["file"] or "") as campaign:
            offers = complete(campaign.table(), " ".join([*(context.params.get("command") or ()), begun]))
    except Refused:
        return []
    return [CompletionItem(begun[: len(begun) - each.replaces] + each.text, help=each.about) for each in offers]
