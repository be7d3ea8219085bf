"""A chat bot for a campaign. It reads lines of `user: text`, and prints what it would send, and to whom.

    python examples/chat_bot.py friday.bloodied --gm gm --player p1=Cora --player p2=Dov

For a real chat service, replace `send` and the loop over standard input. Take each user from the service, and never
from the text of a message.
"""

import argparse
import sys

from bloodied import Campaign, Player, Refused

EVERYONE = "#table"


def send(to: str, text: str) -> None:
    for line in text.splitlines():
        print(f"[{to}] {line}", flush=True)


def news(campaign: Campaign, players: dict[str, Player]) -> dict[str, str]:
    """What each address should know now. Only the shared screen's view is fit for the whole channel."""
    known = {EVERYONE: campaign.player().reply("show").text}
    for user, player in players.items():
        try:
            seen = player.view()
        except Refused:  # The character has left the table.
            continue
        verdicts = [f"{each.text}: {each.status}" for each in seen.proposals if each.status != "waiting"]
        known[f"@{user}"] = str(seen.own.question) if seen.own and seen.own.question else "\n".join(verdicts[-1:])
    return known


def run(campaign: Campaign, gm: str, characters: dict[str, str]) -> None:
    players = {user: campaign.player(name) for user, name in characters.items()}
    told, proposed = news(campaign, players), campaign.proposals()
    for line in sys.stdin:
        user, colon, text = (part.strip() for part in line.partition(":"))
        if not (user and colon and text):
            continue
        speaker = campaign if user == gm else players.get(user, campaign.player())
        # A reply is for its asker alone: the GM's may name hidden foes, and a player's tells of their own sheet.
        try:
            send(f"@{user}", speaker.reply(text).text)
        except Refused as error:
            send(f"@{user}", f"{error} ({error.code})")
        now, waiting = news(campaign, players), campaign.proposals()
        for to, latest in now.items():
            send(to, latest if latest != told.get(to) else "")
        send(f"@{gm}", "\n".join(f"{each} (approve {each.id})" for each in waiting if each not in proposed))
        told, proposed = now, waiting


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A chat bot for a campaign.")
    parser.add_argument("file")
    parser.add_argument("--gm", required=True, metavar="USER")
    parser.add_argument("--player", action="append", default=[], metavar="USER=CHARACTER")
    given = parser.parse_args()
    try:
        with Campaign.open(given.file) as opened:
            run(opened, given.gm, dict(pair.partition("=")[::2] for pair in given.player))
    except Refused as error:
        sys.exit(str(error))
