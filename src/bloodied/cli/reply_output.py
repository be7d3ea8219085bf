"""Replies to lookups, with colours and bars."""

from typing import Any

from bloodied import Entry
from bloodied.campaign.reply import Reply
from bloodied.cli.entry_output import print_entry
from bloodied.cli.output import print_markdown, say, styled
from bloodied.cli.table_output import print_table
from bloodied.cli.wrapping import print_lines

FIRST_STEPS = """\
add Cora hp=20 player          'help add' lists this system's sheet
add Goblin hp=2d4+3 count=6    a monster of the 'bestiary' needs no hp
initiative Cora 17             and: initiative foes roll
next                           the next turn
g2 7 fire                      a hit on Goblin2, and 'Cora +5' heals
roll Cora 14                   answers a real die
attack g2 Cora                 rolls it all, once g2 has an action: see 'help action'
odds fight                     how deadly the fight is, once everyone has an action
undo
"""


def _print_verbs(groups: dict[str, dict[str, str]]) -> None:
    say(FIRST_STEPS)
    for title, verbs in groups.items():
        rows = (styled(f"  {word:<17}{about.partition('. ')[0].rstrip('.')}") for word, about in verbs.items())
        print_lines([styled(title, bold=True), *rows], indent=19)


def print_reply(reply: Reply) -> None:
    """A reply with no `value` to draw is printed as its text."""
    value: Any = reply.value
    if isinstance(value, Entry):
        print_entry(value)
    elif value is None:
        print_markdown(reply.text) if reply.markdown else say(reply.text)
    elif reply.lookup == "show":
        print_table(*value)
    elif reply.lookup == "log":
        for entry in value:
            print_entry(entry)
    elif reply.lookup == "help":
        _print_verbs(value)
    else:
        from bloodied.cli.odds_output import print_result

        print_result(value)
