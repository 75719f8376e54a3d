"""Functions to fuse that several tests need."""

import numpy as np


def wide_formula(count):
    """A function in which `count` values are alive at once."""

    def wide(x):
        terms = [x + k for k in range(1, count + 1)]
        total = sum(terms)
        for term in terms:
            total = np.maximum(total - term, term)
        return total

    return wide
