"""`bloodied serve`, which is also what plain `bloodied` does."""

import sys
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

import click

from bloodied import Campaign, FileProblem
from bloodied.cli import parameters
from bloodied.cli.output import complain, say

if TYPE_CHECKING:
    from bloodied.web.session import Host


def print_links(host: "Host") -> None:
    import segno

    from bloodied.web.links import GM

    say(f"GM: {host.link(GM)}\nPlayers: {host.shared_link}")
    if host.lan:
        segno.make(host.shared_link).terminal(sys.stdout, compact=True)
        say("That code is the shared screen. Each player's own is under Players' links on the GM's page.")
    say(f"Serving {host.session.campaign.path if host.session.is_open else 'the first page'}. Ctrl-C stops it.")


def last_campaign() -> Campaign | None:
    """One that cannot be opened must not bar the way to the first page."""
    from bloodied import home

    try:
        return next(map(Campaign.open, home.recent_campaigns()), None)
    except FileProblem as error:
        complain(error)
        return None


@click.command()
@click.argument("file", type=parameters.PATH, required=False)
@click.option("--port", type=click.IntRange(0, 65535), help="The port (default 8420, or any free one).")
@click.option("--lan", is_flag=True, help="Let phones on this network join.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(file: Path | None, port: int | None, lan: bool, no_browser: bool) -> None:
    """Serve the table to browsers. With no FILE it is the last campaign, or a first page."""
    import webbrowser

    from bloodied import home
    from bloodied.web import server

    campaign, opened = Campaign.open(file) if file else last_campaign(), no_browser
    if file:
        home.remember_campaign(file)

    def announce(host: "Host") -> None:
        nonlocal opened
        print_links(host)
        if not opened:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[host.link_for_once()], daemon=True).start()
        opened = True

    server.serve(campaign, port, lan, announce)


CALLS = (serve,)
