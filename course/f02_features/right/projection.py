"""It projects the values at each sweep, and finds the weights only at the end."""

import numpy as np

from .e09_value_iteration import optimality_sweep


def fitted_value_iteration(mdp, features, sweeps):
    basis, triangle = np.linalg.qr(features)
    V = np.zeros(mdp.n_states)
    for _ in range(sweeps):
        V = basis @ (basis.T @ optimality_sweep(mdp, V))
    return np.linalg.solve(triangle, basis.T @ V)
