"""Another writer, who acts just while a correction is replaying an entry."""

import threading
from contextlib import contextmanager
from unittest.mock import patch

from bloodied import Campaign
from bloodied.campaign.corrections.replay import Replay

PATIENCE = 15
"""Seconds after which a writer that is shut out is given up on. One that is let in never waits."""


class OtherWriter:
    def __init__(self):
        self.waiting, self.entries, self.shut_out, self.threads = [], [], [], []

    def during_the_next_replay(self, campaign, command):
        """`campaign` is an open one, or a path to open afresh."""
        self.waiting.append((campaign, command))

    def _write(self, campaign, command):
        if isinstance(campaign, Campaign):
            self.entries.append(campaign.do(command))
        else:
            with Campaign.open(campaign) as own:
                self.entries.append(own.do(command))

    def interrupt(self):
        if self.waiting:
            job, before = self.waiting.pop(), len(self.entries)
            self.threads.append(thread := threading.Thread(target=self._write, args=job))
            thread.start()
            thread.join(PATIENCE)
            if len(self.entries) == before:
                self.shut_out.append(job[1])


@contextmanager
def other_writer():
    """It interrupts a correction in any thread, and must have got in by the end of the block."""
    writer, again = OtherWriter(), Replay.again

    def interrupted(*arguments, **keys):
        writer.interrupt()
        again(*arguments, **keys)

    try:
        with patch.object(Replay, "again", interrupted):
            yield writer
    finally:
        for thread in writer.threads:
            thread.join()
    assert not writer.waiting, "nothing was replayed"
    assert not writer.shut_out, "the correction held the lock while it replayed"
