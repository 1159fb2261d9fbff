"""Policy iteration: evaluate and improve, in turn.

Acting greedily makes a policy better. But the new policy has a new Q, in which other actions may be
best. So do it again (Sutton & Barto, section 4.3). Start from any policy, such as the uniform one,
and repeat:

1. Evaluate: find the policy's V, and from it Q.
2. Improve: wherever the greedy action's Q is more than the policy gets now, switch to that action.
3. Stop if no state switched.

We call one iteration of these three steps a round.

On the chain, tossing a coin is worth (0.647, 0.791). Right is better in both states, and always
going right is worth (0.9, 1). In the second round nothing switches.

>>> from checker.models import chain
>>> print(policy_evaluation(chain(), uniform_policy(chain())).round(3))
[0.647 0.791 0.   ]
>>> V, policy = policy_iteration(chain())
>>> print(V.round(3), policy[:2].argmax(axis=1))  # Action 1 is right.
[0.9 1.  0. ] [1 1]

Why does it end?
----------------

By e07, a round that switches makes some state better and none worse. So no policy can ever come
back. There is a finite number of states and actions, so the loop can reach only a finite number of
policies, and it must end. It usually ends very soon: for Jack's Car Rental in e13, after about five
rounds.

But do not put a limit on the number of rounds, here or in later exercises. If a state gains by
switching only after its neighbour has switched, it takes a round for every state. A loop that stops
early returns a worse policy with no warning.

Why is the last policy the best?
--------------------------------

Write V*[s] for the most that any policy can get from s. These are the optimal values, and a policy
that gets them in every state at once is an optimal policy. So far we don't know that there is one.
Also, a method that makes only small improvements can stop at a local optimum, like a climber on top
of a small hill. Could that happen here?

When the loop stops, no action is better than the policy's own value, in any state:

    Q[s, a] <= V[s]        for every state s and legal action a

>>> print(compute_Q(chain(), V)[:2].round(3))  # Nothing beats 0.9 in s0, or 1 in s1.
[[0.81 0.9 ]
 [0.81 1.  ]]

Now take any other policy, and call it the rival. Use the argument of e07, with the inequalities
reversed.

1. Follow the rival for one step, and then our policy. You get an average of a row of Q, and no
   entry of that row is above V[s]. So this plan is no better than ours, in any state.
2. Follow the rival for two steps. That is one step of the rival and then plan 1, where before it
   was one step of the rival and then our policy. So it is no better than plan 1.
3. Continue like that. In the limit you follow the rival forever, and no plan on the way was better
   than the one before.

So no rival beats V in any state: V is V*, and our policy is optimal. There is no local optimum to
get stuck in. If no single action is an improvement, then no change of plan is an improvement,
however many steps it has.

Be careful with ties
--------------------

When two actions are equally good, rounding decides which looks better, and it may decide
differently in each round. A loop that waits for the greedy policy to stay the same can then run
forever. So switch only for a real gain: for example, more than 1e-9. Your V_from_Q can tell you
what each of the two policies gets from Q.

In `kata lab`, the panel "Policy iteration" on Jack's page plays these rounds on 441 states.
"""

import numpy as np

from checker.models import MDP, Array

from .e02_policies import uniform_policy
from .e04_evaluation import policy_evaluation
from .e05_q_values import V_from_Q, compute_Q
from .e07_improvement import greedy_policy


def policy_iteration(mdp: MDP) -> tuple[Array, Array]:
    """(V, policy): V* to within 1e-6, shape (S,), and an optimal policy, shape (S, A).

    It must end when actions tie, so switch only for a real gain. Don't call the solver of a later
    exercise, such as value_iteration. You are given gamma < 1, or an MDP in which every policy
    ends.
    """
    # np.array is there in case your earlier functions return lists.
    policy = np.array(uniform_policy(mdp))
    while True:
        # 1. Evaluate.
        V = np.array(policy_evaluation(mdp, policy))
        Q = np.where(mdp.legal, compute_Q(mdp, V), 0.0)
        # 2. Improve, wherever that is a real gain.
        greedy = np.array(greedy_policy(mdp, Q))
        gain = np.subtract(V_from_Q(Q, greedy), V_from_Q(Q, policy))
        switch = gain > 1e-9
        policy = np.where(switch[:, None], greedy, policy)
        # 3. Stop if no state switched.
        if not switch.any():
            return V, policy
