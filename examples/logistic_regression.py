"""Fits a logistic regression to the Wisconsin breast-cancer data by gradient descent.

The loss is plain NumPy, and `value_and_grad` differentiates it in the weights and the bias.

The data comes with scikit-learn, which nothing else here needs.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

from ufuncs import gradients

Array = NDArray[np.float64]

STEPS = 200
LEARNING_RATE = 0.2


def loss(weights: Array, bias: float, features: Array, signs: Array) -> Any:
    """The mean negative log-likelihood of the labels, which are given as +1 and -1."""
    margins = signs * (features @ weights + bias)
    return np.mean(np.logaddexp(0, -margins))


def main() -> None:
    features, is_benign = load_breast_cancer(return_X_y=True)
    signs = np.where(is_benign, 1.0, -1.0)
    train, test, train_signs, test_signs = train_test_split(
        features, signs, stratify=signs, random_state=0
    )
    # Both parts are standardised by the training part alone.
    mean, scale = train.mean(axis=0), train.std(axis=0)
    train, test = (train - mean) / scale, (test - mean) / scale

    loss_and_gradients = gradients.value_and_grad(loss, wrt=("weights", "bias"))
    weights, bias = np.zeros(train.shape[1]), 0.0
    for step in range(STEPS + 1):
        value, (d_weights, d_bias) = loss_and_gradients(weights, bias, train, train_signs)
        if step % 25 == 0:
            print(f"step {step:3}  loss {value:.4f}")
        weights -= LEARNING_RATE * d_weights
        bias -= LEARNING_RATE * d_bias

    correct = np.sign(test @ weights + bias) == test_signs
    print(f"held-out accuracy {correct.mean():.1%} ({correct.sum()} of {correct.size})")


if __name__ == "__main__":
    main()
