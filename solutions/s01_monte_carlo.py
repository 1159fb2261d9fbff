"""Monte Carlo: play, and take the mean.

So far you have been given P and R. Now they are hidden, and all that you can do is act and see what
happens. The world is an `env`, with the interface of Gymnasium, the usual library of worlds:

>>> from checker.models import Env, chain
>>> env = Env(chain())
>>> state, info = env.reset()  # Starts an episode. You can ignore info.
>>> next_state, reward, terminated, truncated, info = env.step(1)  # Action 1 is right.
>>> print(state, next_state, reward, terminated, truncated)
0 1 0.0 False False

An episode goes on until one of the two flags is True. `terminated` says that it reached a terminal
state, and `truncated` that a time limit stopped it. After either, only `reset` may be called. Give
it no seed, or every episode will use the same random numbers, and more episodes will teach you
nothing new.

Here and in the rest of the course, let only these flags end an episode. So loop with `while`, not
over a range of steps. Some episodes in the checks last 1,100 steps, and one that you stop early
loses its later rewards with no warning.

To follow a policy, draw a new action at each step, from the row of the state that you are in. `rng`
is a NumPy Generator, and `rng.choice(n, p=row)` draws a number from 0 to n - 1 with those
probabilities. Write down each step as (state, action, reward): where you were, what you did, and
what that paid.

>>> always_right = np.array([[0.0, 1.0]] * 3)
>>> print(run_episode(env, always_right, np.random.default_rng(0)))
[(0, 1, 0.0), (1, 1, 1.0)]

From episodes to values
-----------------------

V[s] is the return that you expect from s. So collect some returns from s, and take their mean
(Sutton & Barto, section 5.1). One episode gives a return to every state that it passes through, and
the equation of e01 finds them all in one pass, from the last step backwards:

    G[t] = reward[t] + gamma * G[t + 1]        G is 0 after the last step
    V[s] = mean over the episodes that visit s of G[the first t at which the state is s]

Why only the first visit? The future depends on the state alone, so what follows a first visit is an
unbiased sample of the return from s, and each episode's sample is independent of the others. The
mean of n such samples is right on average, and its error shrinks as 1 / sqrt(n). Later visits share
their rewards with the first. If you count them too, the estimate still converges, but it is biased:
it is not right on average.

Let gamma be 0.5. The first episode below has the returns 1 + 0.5 * 4 = 3, then 2 + 0.5 * 4 = 4,
then 4. State 0 gets the 3, and its second visit is ignored. State 1 gets 4 from this episode and 8
from the next, for a mean of 6. State 2 is never seen.

>>> episodes = [[(0, 1, 1.0), (1, 0, 2.0), (0, 1, 4.0)], [(1, 1, 8.0)]]
>>> print(mc_prediction(episodes, n_states=3, gamma=0.5))
[3. 6. 0.]

In e04 you found the chain's values exactly: 0.735 and 0.898. Here they are again, without P or R.

>>> from checker.models import chain_policy
>>> env, rng = Env(chain(), seed=0), np.random.default_rng(0)
>>> episodes = [run_episode(env, chain_policy(right=0.7), rng) for _ in range(2000)]
>>> print(abs(mc_prediction(episodes, 3, gamma=0.9) - [0.735, 0.898, 0]).max() < 0.02)
True

Why sample, when e04 is exact? Because a game is often far easier to play than to write down as
tables. `checker.models.Blackjack()` just deals cards. `kata show blackjack` plays it with your
code, and draws your estimates as they converge to the V that your own policy_evaluation finds from
the full tables.

Predict
-------

1. After 10,000 episodes your typical error is 0.01. How many episodes bring it down to 0.001?
2. One state pays 1 forever, at gamma = 0.9, so it is worth 10. Each episode is truncated after 5
   steps. What does mc_prediction give, after very many episodes?

`kata answers s1` has the answers.
"""

import numpy as np

from checker.models import Array, Env

Episode = list[tuple[int, int, float]]  # (state, action, reward) for each step.


def run_episode(env: Env, policy: Array, rng: np.random.Generator) -> Episode:
    """Reset env, and play one episode until it is terminated or truncated.

    The policy has shape (S, A). Each step is listed with the state in which its action was taken,
    so the state that ends the episode is not listed.
    """
    episode = []
    state, _ = env.reset()
    while True:
        action = int(rng.choice(len(policy[state]), p=policy[state]))
        next_state, reward, terminated, truncated, _ = env.step(action)
        episode.append((state, action, reward))
        if terminated or truncated:
            return episode
        state = next_state


def mc_prediction(episodes: list[Episode], n_states: int, gamma: float) -> Array:
    """Each state's mean return from its first visit in each episode, shape (n_states,).

    A state that no episode visits gets 0. Rewards may be whole numbers, though their means are not.
    """
    totals, counts = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        G, returns = 0.0, {}
        for state, _, reward in reversed(episode):
            G = reward + gamma * G
            returns[state] = G  # Going backwards, the first visit is the last to be written.
        for state, G in returns.items():
            totals[state] += G
            counts[state] += 1
    V: Array = totals / np.maximum(counts, 1)
    return V
