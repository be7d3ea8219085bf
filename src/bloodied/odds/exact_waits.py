"""Time passing for one creature in every outcome. Outcomes that reach the same state at the same instant are merged."""

from heapq import heappop, heappush

from bloodied.odds.transitions import Wait
from bloodied.probability.weights import Mass, Row


class Refusal(Exception):
    """A turn or a timer was refused."""


def after_waiting(start: Row, wait: Wait) -> Row:
    """The agenda holds the outcomes that have waited for each number of seconds."""
    agenda = {0: Mass({number: (weight, start[0]) for number, weight in start[1].items()})}
    times, budget, states = [0], wait.transitions.budget, wait.transitions.states.states
    final: Mass[int] = Mass()
    while times:
        now = heappop(times)
        transition = wait.after(now)
        for number, (weight, over) in agenda.pop(now).items():
            then = now + transition.quiet[number]
            if then > wait.seconds:
                final.add(transition.idle(number, wait.seconds - now, wait.timed), weight, over)
                continue
            if then not in agenda:
                agenda[then] = Mass()
                heappush(times, then)
            under, row = transition[number]
            add, over = agenda[then].add, over * under
            for after, ways in row.items():
                add(after, weight * ways, over)
            budget.spend(len(row) * (20 + over.bit_length() // 50), len(states))
        if transition.refusals:
            raise Refusal
    return final.row()
