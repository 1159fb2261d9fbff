"""Plain loops and lists, the first action that will do, and sweeps in place."""

from checker.models import MDP


def landing(row, column, direction, rows, columns):
    if direction == 0:
        row = max(row - 1, 0)
    elif direction == 1:
        column = min(column + 1, columns - 1)
    elif direction == 2:
        row = min(row + 1, rows - 1)
    else:
        column = max(column - 1, 0)
    return row * columns + column


def gridworld_mdp(rows=4, columns=4, slip=0.0):
    S = rows * columns
    terminal = [s == 0 or s == S - 1 for s in range(S)]
    P = [[[0] * S for a in range(4)] for s in range(S)]
    R = [[0 if terminal[s] else -1] * 4 for s in range(S)]
    for s in range(S):
        for a in range(4):
            if terminal[s]:
                P[s][a][s] = 1
                continue
            for d in range(4):
                t = landing(s // columns, s % columns, d, rows, columns)
                if d == a:
                    P[s][a][t] += 1 - slip
                elif (d - a) % 2:
                    P[s][a][t] += slip / 2
    return MDP(P, R, 1, terminal)


def table(mdp, choices):
    return [[int(a == choices[s]) for a in range(mdp.n_actions)] for s in range(mdp.n_states)]


def proper_choices(mdp):
    choices = {s: list(mdp.legal[s]).index(True) for s in range(mdp.n_states) if mdp.terminal[s]}
    while len(choices) < mdp.n_states:
        for s in range(mdp.n_states):
            for a in range(mdp.n_actions):
                if s not in choices and any(mdp.P[s][a][t] > 0 for t in choices):
                    choices[s] = a
    return choices


def proper_policy(mdp):
    return table(mdp, proper_choices(mdp))


def q(mdp, V, s, a):
    return mdp.R[s][a] + sum(mdp.P[s][a][t] * V[t] for t in range(mdp.n_states))


def proper_policy_iteration(mdp):
    choices, V = proper_choices(mdp), [0] * mdp.n_states
    live = [s for s in range(mdp.n_states) if not mdp.terminal[s]]
    stable = False
    while not stable:
        delta = 1
        while delta > 1e-11:
            delta = 0
            for s in live:
                old, V[s] = V[s], q(mdp, V, s, choices[s])
                delta = max(delta, abs(V[s] - old))
        stable = True
        for s in live:
            for a in range(mdp.n_actions):
                if mdp.legal[s][a] and q(mdp, V, s, a) > q(mdp, V, s, choices[s]) + 1e-8:
                    choices[s], stable = a, False
    return V, table(mdp, choices)
