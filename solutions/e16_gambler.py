"""The gambler: an action can tie with the best, and still be useless.

A gambler bets on coin tosses (Sutton & Barto, example 4.3). Her capital is the money that she has,
and her stake is the amount that she bets, a whole number. Heads adds the stake to her capital, and
tails takes it away. The game ends at 0 or at the goal. The toss that reaches the goal pays 1,
nothing else pays, and gamma is 1. So V[s] is her probability of winning from a capital of s:

    V[s] = max over stakes a of (R[s, a] + heads * V[s + a] + (1 - heads) * V[s - a])
    R[s, a] = heads if s + a is the goal, or else 0
    V[0] = V[goal] = 0        the game is over

With a goal of 4 and heads = 0.4, large stakes are best. From 2 she stakes it all: 0.4. From 1 she
must win twice: 0.4 * 0.4. From 3 she wins at once, or falls to 2: 0.4 + 0.6 * 0.4.

>>> mdp = gambler_mdp(goal=4, heads=0.4)
>>> V = winning_chances(mdp)
>>> print(V.round(6))
[0.   0.16 0.4  0.64 0.  ]

She may also stake 0. That costs nothing and changes nothing, so Q[s, 0] = V[s] whatever V is. In
the gridworld, staying in one place forever had an infinite cost. Here it is free, and two things
break.

First, the Bellman equation has many solutions. With no discount and a way never to end, a sweep is
not a contraction. If you start from the guess that she always wins, a stake of 0 keeps that value,
and no sweep corrects it:

>>> print(optimality_sweep(mdp, np.array([0, 1.0, 1.0, 1.0, 0])))
[0. 1. 1. 1. 0.]

So start from zeros. After n sweeps, V[s] is then her best probability of winning within n tosses.
She can really achieve that, so it is never above V*. And every win takes some number of tosses, so
V converges to V* as n grows. That can take many sweeps, because a game of small stakes can last
very long.

Second, a policy can be greedy for V* and never win. Staking 0 ties with the best in every state,
because Q assumes that she plays well afterwards. If she stakes 0 every time, she never starts to
play well. So a policy must be greedy and must also end. Take the best of the stakes above 0. That
loses nothing, since waiting only delays the same choice. And it ends, since a long enough run of
heads, or of tails, then finishes the game.

>>> print(compute_Q(mdp, V)[2].round(6))  # From 2, the stakes 0, 1 and 2.
[0.4   0.352 0.4  ]
>>> print(best_stakes(mdp, V).argmax(axis=1))
[0 1 2 1 0]

With a goal of 100 many positive stakes tie too, which is why two correct pictures of the policy can
look very different. `kata show gambler` draws yours among the others.
"""

import numpy as np

from checker.models import MDP, Array

from .e02_policies import deterministic_policy
from .e05_q_values import compute_Q
from .e09_value_iteration import optimality_sweep


def gambler_mdp(goal: int = 100, heads: float = 0.4) -> MDP:
    """State s is a capital from 0 to goal, and action a is a stake from 0 to goal // 2.

    A stake is legal if a <= min(s, goal - s), so 0 always is. The goal is 2 or more, and heads is
    from 0 to 1. The rows of the two terminal states are not graded, but you need each of them to
    have a legal action whose probabilities sum to 1. The goal is at most 104.
    """
    S, A = goal + 1, goal // 2 + 1
    P, R, legal = np.zeros((S, A, S)), np.zeros((S, A)), np.zeros((S, A), dtype=bool)
    terminal = [s in (0, goal) for s in range(S)]
    for s in range(S):
        for a in range(min(s, goal - s) + 1):
            P[s, a, s + a] += heads
            P[s, a, s - a] += 1 - heads
            R[s, a] = heads if s < goal and s + a == goal else 0.0
            legal[s, a] = True
    return MDP(P, R, 1.0, terminal, legal)


def winning_chances(mdp: MDP) -> Array:
    """V* of a gambler's MDP, shape (S,), to within 1e-6. It is 0 at both terminal states.

    When heads is above 0.5 the values rise slowly, so sweep until the change is below 1e-10.
    float32 is not precise enough for that.
    """
    V = np.zeros(mdp.n_states)
    while True:
        new_V = np.array(optimality_sweep(mdp, V))
        change = abs(new_V - V).max()
        V = new_V
        if change < 1e-10:
            return V


def best_stakes(mdp: MDP, V: Array) -> Array:
    """A policy for a gambler's MDP that is optimal and ends: shape (S, A), like any policy.

    V is V*, apart from rounding errors, so stakes that tie may not be exactly equal: values within
    1e-8 may count as tied. Any choice or mixture of the best stakes is accepted, if it ends.
    Terminal states have only one legal stake, 0. The goal is at most 104.
    """
    Q = np.where(mdp.legal, compute_Q(mdp, V), -np.inf)
    Q[~mdp.terminal, 0] = -np.inf  # While the game is on, she must stake something.
    return deterministic_policy(mdp, Q.argmax(axis=1))
