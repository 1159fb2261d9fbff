"""The dual program, over how often each pair is used. Its prices are V*."""

import numpy as np
from scipy.optimize import linprog


def linear_program(mdp):
    s, a = np.nonzero(mdp.legal)
    live = ~mdp.terminal[s]
    balance = np.eye(mdp.n_states)[s] - mdp.gamma * mdp.P[s, a] * live[:, None]
    result = linprog(-mdp.R[s, a] * live, A_eq=balance.T, b_eq=np.ones(mdp.n_states))
    visits = np.zeros(mdp.legal.shape)
    visits[s, a] = result.x
    return -result.eqlin.marginals, visits / visits.sum(axis=1, keepdims=True)
