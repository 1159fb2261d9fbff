"""Nested lists, and no labels."""

from checker.models import MDP


def build_mdp(states, actions, transitions, reward, terminal, gamma):
    table = [[transitions.get((s, a), []) for a in actions] for s in states]
    P = [[[sum(p for u, p in cell if u == t) for t in states] for cell in row] for row in table]
    R = [[sum(p * reward[t] for t, p in cell) for cell in row] for row in table]
    legal = [[bool(cell) for cell in row] for row in table]
    return MDP(P, R, gamma, terminal=[s in terminal for s in states], legal=legal)
