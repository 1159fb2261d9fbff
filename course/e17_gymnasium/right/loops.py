"""Plain lists. The added state goes back to the start and pays, which never matters."""

from checker.models import MDP


def items(level):
    return level.items() if isinstance(level, dict) else enumerate(level)


def mdp_from_outcomes(table, gamma):
    end, A = len(table), len(table[0])
    P = [[[0] * (end + 1) for a in range(A)] for s in range(end + 1)]
    R = [[0] * A for s in range(end)] + [[7] * A]
    for s, actions in items(table):
        for a, outcomes in items(actions):
            for probability, target, reward, terminated in outcomes:
                if terminated:
                    target = end
                P[s][a][int(target)] += probability
                R[s][a] += probability * reward
    for a in range(A):
        P[end][a][0] = 1
    return MDP(P, R, gamma, [0] * end + [1])
