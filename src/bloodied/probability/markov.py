"""Where a loop ends up, even if its states recur: one strongly connected component at a time, with no round limit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from bloodied.probability.budget import Budget
from bloodied.probability.weights import Mass, Row


def components(rows: Mapping[int, Row]) -> Iterator[list[int]]:
    """Tarjan's algorithm, without recursion. Each component comes after all those that it leads to."""
    low: dict[int, int] = {}
    waiting: list[int] = []
    done = len(rows)
    for root in rows:
        if root in low:
            continue
        low[root] = 0
        waiting.append(root)
        path = [(root, 0, iter(rows[root][1]))]
        while path:
            state, place, onward = path[-1]
            for target in onward:
                if target in low:
                    low[state] = min(low[state], low[target])
                elif target in rows:
                    low[target] = len(waiting)
                    path.append((target, len(waiting), iter(rows[target][1])))
                    waiting.append(target)
                    break
            else:
                path.pop()
                if low[state] < place:
                    low[path[-1][0]] = min(low[path[-1][0]], low[state])
                    continue
                component, waiting[place:] = waiting[place:], []
                low.update(dict.fromkeys(component, done))
                yield component


def visits(component: list[int], rows: Mapping[int, Row], inflow: dict[int, int], budget: Budget) -> Row:
    """How often each state is visited, divided by its row's denominator.

    It is sparse Bareiss elimination, in which every division is exact. An equation is brought up to date only when it
    is needed, so each remembers the pivot that it was last divided by.
    """
    equations = {state: {state: rows[state][0]} for state in component}
    used_in: dict[int, set[int]] = defaultdict(set)
    for state in component:
        for target, ways in rows[state][1].items():
            if target in equations:
                equations[target][state] = equations[target].get(state, 0) - ways
                used_in[state].add(target)
    sums = {state: inflow.get(state, 0) for state in component}
    stamps, pivot, solved = dict.fromkeys(component, 1), 1, []
    while equations:
        state = min(equations, key=lambda each: len(equations[each]) * len(used_in[each]))
        equation, total, stamp = equations.pop(state), sums[state], stamps[state]
        if stamp != pivot:
            equation, total = {key: each * pivot // stamp for key, each in equation.items()}, total * pivot // stamp
        pivot = equation.pop(state)
        others = used_in[state] & equations.keys()
        size = 3 + (pivot.bit_length() // 200) ** 2
        effort = len(equations) + size * sum([len(equations[other]) + len(equation) for other in others])
        budget.spend(effort)
        budget.foresee(effort * len(equations) // 3)  # The equations get fewer, but fuller, and their numbers longer.
        for other in others:
            old, stamp = equations[other], stamps[other]
            factor = old.pop(state)
            equations[other] = {
                key: (pivot * old.get(key, 0) - factor * equation.get(key, 0)) // stamp for key in old | equation
            }
            sums[other], stamps[other] = (pivot * sums[other] - factor * total) // stamp, pivot
        for key in equation:
            used_in[key] = (used_in[key] | others) - {state}
        solved.append((state, pivot, equation, total))
    found: dict[int, int] = {}
    for state, own, equation, total in reversed(solved):
        found[state] = (total * pivot - sum([each * found[key] for key, each in equation.items()])) // own
    return pivot, found


def absorbed(start: Row, rows: Mapping[int, Row], endless: int, budget: Budget) -> Row:
    """Runs from `start` until a state that has no row. What can never get out goes to the state `endless`."""
    mass = Mass({state: (weight, start[0]) for state, weight in start[1].items()})
    for component in reversed(list(components(rows))):
        if not any(state in mass for state in component):
            continue
        if len(component) == 1:
            weight, over = mass.pop(component[0])
            under, row = rows[component[0]]
            leaving = under - row.get(component[0], 0)
            inflow, found = {component[0]: weight}, {component[0]: weight}
        else:
            over, inflow = Mass({state: mass.pop(state) for state in component if state in mass}).row()
            closed = all(
                sum(rows[state][1].get(each, 0) for each in component) == rows[state][0] for state in component
            )
            leaving, found = (0, {}) if closed else visits(component, rows, inflow, budget)
        if not leaving:
            mass.add(endless, sum(inflow.values()), over)
            continue
        over *= leaving
        size = 5 + (over.bit_length() // 300) ** 2
        for state, weight in found.items():
            budget.spend(size * len(rows[state][1]))
            for target, ways in rows[state][1].items():
                if target not in found:
                    mass.add(target, weight * ways, over)
    return mass.row()
