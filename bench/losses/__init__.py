"""Ten losses of different kinds, each a function of `theta` and of data.

`numpy.py` has them as their users write them, and `jax.py` and `torch.py` have ports under the same
names. Each of the three also has `prepare(loss, theta, data)`, which puts the arrays in the
library's own type. It returns a function of no arguments that gives the value and the gradient.
"""
