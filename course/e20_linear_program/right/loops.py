"""Lists built by loops, with equalities for the terminal states."""

from scipy.optimize import linprog


def linear_program(mdp):
    states, actions = range(mdp.n_states), range(mdp.n_actions)
    pairs = [(s, a) for s in states for a in actions if mdp.legal[s][a] and not mdp.terminal[s]]
    rows = [[mdp.gamma * mdp.P[s][a][t] - (s == t) for t in states] for s, a in pairs]
    pins = [[int(s == t and mdp.terminal[s]) for t in states] for s in states]
    limits = [-mdp.R[s][a] for s, a in pairs]
    V = list(linprog([1] * len(states), rows, limits, pins, [0] * len(pins), (None, None)).x)
    policy = []
    for s in states:
        legal = [a for a in actions if mdp.legal[s][a]]
        best = max(legal, key=lambda a: mdp.R[s][a] + mdp.gamma * mdp.P[s][a] @ V)
        policy.append([int(a == best) for a in actions])
    return V, policy
