"""Time passing for one creature in every outcome. Outcomes that reach the same state at the same instant are merged."""

from heapq import heappop, heappush

from bloodied.engine.actions import Elapse
from bloodied.odds.transitions import Rules
from bloodied.odds.weights import Mass, Row


class Refusal(Exception):
    """A turn or a timer was refused."""


def after_waiting(start: Row, rules: Rules, elapse: Elapse, clock: int, timed: bool) -> Row:
    agenda = {clock: Mass({number: (weight, start[0]) for number, weight in start[1].items()})}
    times, end = [clock], clock + elapse.seconds
    final: Mass[int] = Mass()
    while times:
        now = heappop(times)
        waiting = rules.waiting[elapse.turns, now % rules.now.round_seconds]
        for number, (weight, over) in agenda.pop(now).items():
            then = now + waiting.quiet[number]
            if then > end:
                final.add(waiting.idle(number, end - now, timed), weight, over)
                continue
            if then not in agenda:
                agenda[then] = Mass()
                heappush(times, then)
            under, row = waiting[number]
            add, over = agenda[then].add, over * under
            for after, ways in row.items():
                add(after, weight * ways, over)
            rules.budget.spend(len(row) * (20 + over.bit_length() // 50), len(rules.states.states))
        if waiting.refusals:
            raise Refusal
    return final.row()
