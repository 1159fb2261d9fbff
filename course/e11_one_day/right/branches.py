"""Every rule as an `if`, with lists for states and the largest move first."""


def legal_moves(jack, state):
    moves = []
    for move in range(jack.max_move, -jack.max_move - 1, -1):
        source = state[0] if move > 0 else state[1]
        if abs(move) <= source:
            moves.append(move)
    return moves


def after_move(jack, state, move):
    cars = [state[0] - move, state[1] + move]
    for lot in (0, 1):
        if cars[lot] > jack.capacity:
            cars[lot] = jack.capacity
    return cars


def run_day(jack, state, move, requests, returns):
    cars, reward = after_move(jack, state, move), -jack.move_cost * abs(move)
    for lot in (0, 1):
        for _ in range(requests[lot]):
            if cars[lot] > 0:
                cars[lot] -= 1
                reward += jack.rental_income
        for _ in range(returns[lot]):
            if cars[lot] < jack.capacity:
                cars[lot] += 1
    return cars, reward
