"""Calls to functions that take an `env` or an `rng`, neither of which is plain data.

The caller passes a recipe in place of each. They are built here, and what comes back is not the
function's bare result but a `Sample`, which also says what happened in the environment.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from checker.models import MDP, Array, Blackjack, Env


class EnvThatEndsInPlace(Env):
    """A step that terminates shows the state that it started in, as in Gymnasium's Blackjack."""

    def _move(self, state: int, action: int) -> tuple[int, float, bool]:
        next_state, reward, terminated = super()._move(state, action)
        return state if terminated else next_state, reward, terminated


@dataclass(frozen=True)
class EnvRecipe:
    mdp: MDP
    start: int | Array = 0
    max_steps: int | None = None
    seed: int = 0
    ends_in_place: bool = False

    def build(self) -> Env:
        kind = EnvThatEndsInPlace if self.ends_in_place else Env
        return kind(self.mdp, self.start, self.max_steps, self.seed)

    def __repr__(self) -> str:
        return repr(self.build())


@dataclass(frozen=True)
class BlackjackRecipe:
    seed: int = 0

    def build(self) -> Blackjack:
        return Blackjack(self.seed)


@dataclass(frozen=True)
class RngRecipe:
    seed: int = 0
    calls: int = 1  # How often the function is called, with the same `env` and `rng` each time.

    def __repr__(self) -> str:
        return f"default_rng({self.seed})"


RECIPES = (EnvRecipe, BlackjackRecipe, RngRecipe)


class Transition(NamedTuple):
    episode: int  # From 0. A reset that no step follows is not counted.
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool


class Sample(NamedTuple):
    results: list[Any]  # One for each call.
    columns: list[Array]  # One for each field of a Transition, since arrays are quick to send.
    seeds: list[int | None]  # What `reset` was given, for each episode.

    @property
    def steps(self) -> list[Transition]:
        return list(map(Transition, *(c.tolist() for c in self.columns))) if self.columns else []


class RecordedEnv:
    """Any environment with Gymnasium's interface, and a record of each step that is taken in it."""

    def __init__(self, env: Any) -> None:
        self.observation_space, self.action_space = env.observation_space, env.action_space
        self._env = env
        self._steps: list[tuple[Any, ...]] = []
        self._seeds: list[int | None] = []
        self._fresh = False

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        self._state, info = self._env.reset(seed=seed, options=options)
        self._seed, self._fresh = seed, True
        return self._state, info

    def step(self, action: Any) -> Any:
        outcome = next_state, reward, terminated, truncated, _ = self._env.step(action)
        if self._fresh:
            self._seeds.append(self._seed)
        step = self._state, int(action), reward, next_state, terminated, truncated
        self._steps.append((len(self._seeds) - 1, *step))
        self._state, self._fresh = next_state, False
        return outcome

    def close(self) -> None:
        self._env.close()


def sample_of(results: list[Any], env: RecordedEnv | None) -> Sample:
    steps, seeds = (env._steps, env._seeds) if env else ([], [])
    return Sample(results, [np.array(column) for column in zip(*steps)], seeds)


def taking_recipes(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, but that it gives a Sample if its last argument is an RngRecipe."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if not (args and isinstance(recipe := args[-1], RngRecipe)):
            return function(*args, **kwargs)
        is_env = isinstance(args[0], EnvRecipe | BlackjackRecipe)
        env = RecordedEnv(args[0].build()) if is_env else None
        args = env or args[0], *args[1:-1], np.random.default_rng(recipe.seed)
        return sample_of([function(*args, **kwargs) for _ in range(recipe.calls)], env)

    return call
