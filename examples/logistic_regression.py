"""Fits a logistic regression to the Wisconsin breast-cancer data by gradient descent.

The forward pass is a chain of operators. The backward pass walks the same chain in reverse:
each gradient ufunc takes the gradient of an operator's result, then the operator's operands,
and returns the gradient of an operand.

The data comes with scikit-learn, which nothing else here needs.
"""

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

import ufuncs as uf
from ufuncs import gradients

Array = NDArray[np.float64]

STEPS = 200
LEARNING_RATE = 0.2


def loss_and_gradients(
    weights: Array, bias: Array, features: Array, signs: Array
) -> tuple[float, Array, Array]:
    """The mean negative log-likelihood of the labels, which are given as +1 and -1."""
    scores = features @ weights
    logits = uf.add(scores, bias)
    margins = uf.multiply(logits, signs)
    likelihoods = uf.sigmoid(margins)
    loss = -uf.log(likelihoods).mean()

    d_likelihoods = gradients.log_grad(-1 / len(signs), likelihoods)
    d_margins = gradients.sigmoid_grad(d_likelihoods, margins)
    d_logits = gradients.multiply_grad_x1(d_margins, logits, signs)
    # The bias was broadcast over the samples: `vjp` sums its gradient back to its own shape.
    d_scores, d_bias = gradients.vjp(uf.add, d_logits, scores, bias)
    return loss, d_scores @ features, d_bias


def main() -> None:
    features, is_benign = load_breast_cancer(return_X_y=True)
    signs = np.where(is_benign, 1.0, -1.0)
    train, test, train_signs, test_signs = train_test_split(
        features, signs, stratify=signs, random_state=0
    )
    # Both parts are standardised by the training part alone.
    mean, scale = train.mean(axis=0), uf.rsqrt(train.var(axis=0))
    train = uf.multiply(uf.subtract(train, mean), scale)
    test = uf.multiply(uf.subtract(test, mean), scale)

    weights, bias = np.zeros(train.shape[1]), np.zeros(1)
    for step in range(STEPS + 1):
        loss, d_weights, d_bias = loss_and_gradients(weights, bias, train, train_signs)
        if step % 25 == 0:
            print(f"step {step:3}  loss {loss:.4f}")
        weights -= LEARNING_RATE * d_weights
        bias -= LEARNING_RATE * d_bias

    correct = uf.equal(uf.sign(uf.add(test @ weights, bias)), test_signs)
    print(f"held-out accuracy {correct.mean():.1%} ({correct.sum()} of {correct.size})")


if __name__ == "__main__":
    main()
