"""Each recipe's gradient, against finite differences of its objective as written here in NumPy."""

import numba
import numpy as np
import pytest
from numba import types

from kernels.compiler.jit import blank, inline, record, uncached
from kernels.core.records import STREAM, rated_record
from kernels.learning import actor_critic, afterstates
from kernels.learning.features import add, features_record
from kernels.learning.network import make_network, softmax

INPUTS, HEADS, VALUE_ROW = 6, 5, 4
NETWORK = make_network(INPUTS, 8, 4, HEADS)
POSITIONS = [{0: 1.0, 2: -0.5, 5: 2.0}, {1: 1.0, 2: 0.7}, {3: 1.5, 4: 1.0, 0: -1.0}]
QUESTIONS = [{0: 1.0, 3: 0.5}, {1: 1.0}, {2: -1.0, 3: 1.0}]


def random_weights(dtype):
    return np.random.default_rng(3).normal(0.1, 0.5, dtype.itemsize // 4).astype(np.float32)


def as_record(flat, dtype):
    return flat.view(dtype)[0]


def fill(features, values):
    features["count"] = len(values)
    features["rows"][: len(values)] = list(values)
    features["values"][: len(values)] = list(values.values())


def answers(flat, position, questions, network=NETWORK):
    tables = {}
    for name, (dtype, offset) in network.weights.fields.items():
        tables[name] = flat[offset // 4 :][: dtype.itemsize // 4].reshape(dtype.shape)

    def rows(name, features):
        return sum(tables[name][row] * value for row, value in features.items())

    hidden = np.maximum(rows("inputs", position), 0)
    summary = np.maximum(hidden @ tables["middle"] + tables["bias"], 0)
    return np.array([rows("heads", question) @ summary for question in questions])


def log_softmax(logits):
    return logits - np.log(np.exp(logits).sum())


def assert_is_slope(gradient, objective, weights):
    nudges = 1e-6 * np.eye(len(weights))
    slopes = [(objective(weights + each) - objective(weights - each)) / 2e-6 for each in nudges]
    assert np.count_nonzero(slopes) > len(weights) / 4
    assert gradient == pytest.approx(slopes, rel=1e-3, abs=1e-4)


def learned(learn, steps, shares, entropy, weights, dtype):
    gradient = np.zeros_like(weights)
    records = as_record(weights, dtype), as_record(gradient, dtype)
    uncached(learn)(steps, np.array(shares), entropy, *records)
    return gradient


def test_softmax_is_the_usual_one():
    logits, chances = np.array([3.0, -1.5, 0.25, -9.0, 1e3]), np.zeros(4)
    uncached(softmax)(logits, 4, chances)
    assert chances == pytest.approx(np.exp(log_softmax(logits[:4])), rel=1e-4)


# A stand-in for a game, whose view already holds the features.
_VIEW = record(seat=np.int64, position=features_record(3), moves=(features_record(2), 3))


@inline
def _copy_features(source, target):
    target.count = 0
    for place in range(source.count):
        add(target, source.rows[place], source.values[place])


@inline
def _describe(view, position, moves):
    _copy_features(view.position, position)
    moves.count = len(view.moves)
    for move in range(moves.count):
        moves.actions[move] = move
        _copy_features(view.moves[move], moves.features[move])


def test_the_actor_critic_climbs_each_seats_own_returns():
    recipe = actor_critic.make_actor_critic(
        NETWORK, features_record(3), actor_critic.moves_record(3, 2), _describe, VALUE_ROW
    )
    records = map(numba.from_dtype, (_VIEW, NETWORK.weights, STREAM, recipe.step))
    decide = uncached(recipe.decide, types.int64(*records))
    weights, steps, stream = (
        random_weights(NETWORK.weights),
        np.zeros(3, recipe.step),
        blank(STREAM),
    )
    chosen = []
    for seat, position, step in zip((0, 1, 0), POSITIONS, steps, strict=True):
        view = blank(_VIEW)
        view.seat = seat
        for features, values in zip(
            [view.position, *view.moves], [position, *QUESTIONS], strict=True
        ):
            fill(features, values)
        chosen.append(decide(view, as_record(weights, NETWORK.weights), stream, step))

    def value(flat, position):
        return answers(flat, position, [{VALUE_ROW: 1.0}])[0]

    values = [value(weights, position) for position in POSITIONS]
    targets = [values[2] + actor_critic.LAMBDA * (1 - values[2]), 0.0, 1.0]

    def objective(flat):
        whole = 0.0
        for position, move, target, old in zip(POSITIONS, chosen, targets, values, strict=True):
            logs = log_softmax(answers(flat, position, QUESTIONS))
            whole += (target - old) * logs[move] - 0.3 * np.exp(logs) @ logs
            whole -= (target - value(flat, position)) ** 2 / 2
        return whole

    gradient = learned(recipe.learn, steps, [1.0, 0.0], 0.3, weights, NETWORK.weights)
    assert_is_slope(gradient, objective, weights)


def test_afterstates_learn_from_the_next_draw_and_draws_from_their_difference():
    draws = make_network(INPUTS, 8, 4, 1)
    judge = afterstates.make_judge(
        NETWORK, draws, afterstates.afterstate_record(3, 2), features_record(3), 1
    )
    weights, steps = random_weights(judge.weights), np.zeros(4, judge.step)
    kind, expected, shares = afterstates.StepKind, np.array([0.2, 0.5, 0.3]), np.array([0, 0, 1.0])
    steps["kind"] = kind.MOVE, kind.DRAW, kind.OTHER, kind.MOVE
    for step, position in ((steps[0], POSITIONS[0]), (steps[3], POSITIONS[1])):
        step["afterstate"]["players"] = 3
        fill(step["afterstate"]["position"], position)
        for seat, question in enumerate(QUESTIONS):
            fill(step["afterstate"]["seats"][seat], question)
    steps[1]["expected"][:3], steps[1]["advantage"] = expected, 0.05
    fill(steps[1]["draws"][0], POSITIONS[0])
    fill(steps[1]["draws"][1], POSITIONS[2])

    def logs(flat, position):
        return log_softmax(answers(flat, position, QUESTIONS))

    target = expected + afterstates.LAMBDA * (shares - np.exp(logs(weights, POSITIONS[1])))

    def objective(flat):
        own = flat[NETWORK.weights.itemsize // 4 :]
        first, second = (answers(own, POSITIONS[at], [{0: 1.0}], draws)[0] for at in (0, 2))
        error = afterstates.DRAW_SCALE * 0.05 - (first - second)
        return target @ logs(flat, POSITIONS[0]) + shares @ logs(flat, POSITIONS[1]) - error**2 / 2

    gradient = learned(judge.learn, steps, shares, 0.0, weights, judge.weights)
    assert_is_slope(gradient, objective, weights)


def test_draws_rated_together_get_the_ratings_that_each_is_learned_with():
    network, features_type = make_network(INPUTS, 8, 4, 1), features_record(5)
    judge = afterstates.make_judge(
        NETWORK, network, afterstates.afterstate_record(3, 2), features_type, 7
    )
    weights = random_weights(judge.weights)
    draws, rated = blank(afterstates.draws_record(features_type, 3, 9)), blank(rated_record(7))
    fill(draws["shared"], {0: 1.0, 5: -0.5})
    draws.first_row, draws.by_action = 2, np.random.default_rng(0).integers(-2, 3, (3, 9))
    rated["count"], rated.actions = 7, [8, 0, 3, 1, 7, 5, 4]
    uncached(judge.rate_draws)(as_record(weights, judge.weights), draws, rated)

    describe, expected = uncached(afterstates.describe_draw), []
    for action in rated.actions:
        describe(draws, action, one := blank(features_type))
        listed = dict(zip(one.rows[: one["count"]], one["values"], strict=False))
        own = weights[NETWORK.weights.itemsize // 4 :]
        expected.append(answers(own, listed, [{0: 1.0}], network)[0])
    assert len(set(expected)) > 4
    assert rated.ratings == pytest.approx(expected, abs=1e-5)
