"""Another writer, who acts just while a correction is running a rule."""

import sys
import threading
from contextlib import contextmanager
from traceback import walk_stack

from bloodied import Campaign
from bloodied.campaign import corrections

PATIENCE = 15
"""Seconds after which a writer that is shut out is given up on. One that is let in never waits."""


def _in_a_correction(frame):
    """A server also runs rules for its screens, in other threads."""
    return any(each.f_globals.get("__name__", "").startswith(corrections.__name__) for each, _ in walk_stack(frame))


class OtherWriter:
    def __init__(self):
        self.waiting, self.entries, self.shut_out, self.threads = [], [], [], []

    def at_the_next_rule(self, campaign, command):
        """`campaign` is an open one, or a path to open afresh."""
        self.waiting.append((campaign, command))

    def _write(self, campaign, command):
        if isinstance(campaign, Campaign):
            self.entries.append(campaign.do(command))
        else:
            with Campaign.open(campaign) as own:
                self.entries.append(own.do(command))

    def _watch(self, frame, event, _):
        """A rule is any function of a system that is given the context."""
        in_a_system = frame.f_globals.get("__name__", "").startswith("bloodied.systems")
        is_a_rule = event == "call" and in_a_system and frame.f_code.co_varnames[:1] == ("ctx",)
        if self.waiting and is_a_rule and _in_a_correction(frame):
            job, before = self.waiting.pop(), len(self.entries)
            self.threads.append(thread := threading.Thread(target=self._write, args=job))
            thread.start()
            thread.join(PATIENCE)
            if len(self.entries) == before:
                self.shut_out.append(job[1])


@contextmanager
def other_writer():
    """Watches this thread, and those that start inside the block. The writer must have got in by its end."""
    writer, before = OtherWriter(), (sys.getprofile(), threading.getprofile())
    sys.setprofile(writer._watch)
    threading.setprofile(writer._watch)
    try:
        yield writer
    finally:
        sys.setprofile(before[0])
        threading.setprofile(before[1])
        for thread in writer.threads:
            thread.join()
    assert not writer.waiting, "no rule ran"
    assert not writer.shut_out, "the correction held the lock while it ran the rules"
