"""The network that turns a stem's evidence into its scores. It runs only in training: the lexicon keeps its output."""

import numpy as np

from mustalah.columns import Array, Floats

_HIDDEN = 192
_DROPOUT = 0.3
_DECAY = 0.05


class StemNetwork:
    """One hidden layer, trained by AdamW."""

    def __init__(self, inputs: int, outputs: int, random: np.random.Generator) -> None:
        self._random = random
        self._weights = [
            random.normal(0, inputs**-0.5, (inputs, _HIDDEN)).astype(np.float32),
            np.zeros(_HIDDEN, np.float32),
            np.zeros((_HIDDEN, outputs), np.float32),
            np.zeros(outputs, np.float32),
        ]
        self._means = [np.zeros_like(weights) for weights in self._weights]
        self._squares = [np.zeros_like(weights) for weights in self._weights]
        self._steps = 0

    def predict(self, inputs: Floats, training: bool = False) -> tuple[Floats, Floats]:
        """The outputs, and the hidden layer that `learn` needs."""
        first, first_bias, second, second_bias = self._weights
        hidden = np.maximum(inputs @ first + first_bias, 0)
        if training:
            hidden *= self._random.random(hidden.shape, np.float32) > _DROPOUT
        else:
            hidden *= 1 - _DROPOUT
        return hidden @ second + second_bias, hidden

    def learn(self, inputs: Floats, hidden: Floats, errors: Array, rate: float) -> None:
        hidden_errors = errors @ self._weights[2].T * (hidden > 0)
        gradients = inputs.T @ hidden_errors, hidden_errors.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)
        self._steps += 1
        step = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for weights, mean, square, gradient in zip(self._weights, self._means, self._squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weights -= step * mean / (np.sqrt(square) + 1e-3) + rate * _DECAY * weights
