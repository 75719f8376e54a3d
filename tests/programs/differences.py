"""Holds a row of the table against plain NumPy, and its derivatives against differences of that."""

import copy
import zlib

import numpy as np

from ufuncs import gradients

STEP = 1e-3
# Central differences of sixth order.
OFFSETS = np.arange(-3, 4)
FIRST = np.array([-1, 9, -45, 0, 45, -9, 1]) / (60 * STEP)
SECOND = np.array([2, -27, 270, -490, 270, -27, 2]) / (180 * STEP**2)


def leaves(result):
    if isinstance(result, list | tuple):
        return [leaf for entry in result for leaf in leaves(entry)]
    return [] if result is None else [result]


def inner(xs, ys):
    return sum(np.vdot(x, y).real for x, y in zip(xs, ys, strict=True))


def size_of(xs):
    return max([np.max(np.abs(x), initial=0) for x in xs], default=0)


def random_like(rng, x):
    real = rng.uniform(-1, 1, np.shape(x))
    return real + 1j * rng.uniform(-1, 1, np.shape(x)) if np.iscomplexobj(x) else real


def moved(x, step):
    return type(x)(x + step) if type(x) in (float, complex) else np.asarray(x + step)


def narrowed(x):
    return x if type(x) in (float, complex) else x.astype("F" if np.iscomplexobj(x) else "f")


class Trial:
    """A row at random input. Elements of the result that are not finite do not count."""

    def __init__(self, row, is_complex=False):
        self.row = row
        self.rng = rng = np.random.default_rng(zlib.crc32(row.name.encode()))
        self.point = [variable.draw(rng) for variable in row.variables]
        if is_complex:
            self.point = [moved(x + 0j, 1j * random_like(rng, np.real(x))) for x in self.point]
        results = leaves(self.run(*self.point))
        self.floats = [k for k, y in enumerate(results) if np.asarray(y).dtype.kind in "fc"]
        self.finite = [np.isfinite(results[k]) for k in self.floats]
        self.weights = [random_like(rng, results[k]) for k in self.floats]

    def run(self, *point):
        return self.row.function(*[copy.copy(x) for x in point])

    def run_with_aliases(self, *point):
        """Also which of the results are views of which of the variables."""
        point = [copy.copy(x) for x in point]
        result = self.row.function(*point)
        arrays = [y for y in leaves(result) if isinstance(y, np.ndarray)]
        return result, [np.shares_memory(x, y) for x in point for y in arrays]

    def outputs(self, *point):
        return self.counted(self.run(*point))

    def counted(self, result):
        found = leaves(result)
        return [
            found[k] if finite.all() else np.where(finite, found[k], 0)
            for k, finite in zip(self.floats, self.finite, strict=True)
        ]

    def loss(self, *point):
        return self.loss_of(self.outputs(*point))

    def loss_of(self, outputs):
        """Not linear, so that the second derivative goes through the rule in both directions."""
        total = 0.0
        for y, w in zip(outputs, self.weights, strict=True):
            parts = ((np.real(y), w.real), (np.imag(y), w.imag)) if w.dtype == "D" else ((y, w),)
            for part, weight in parts:
                total = total + np.sum(weight * part * (part + 1.5))
        return total

    def gradient(self, *point):
        return gradients.grad(self.loss, tuple(range(len(point))))(*point)

    def along(self, direction):
        """The outputs at the points of the stencil."""
        pairs = list(zip(self.point, direction, strict=True))
        return [self.outputs(*[moved(x, k * STEP * d) for x, d in pairs]) for k in OFFSETS]

    def check_value(self, point, tolerance):
        """Gives the gradient, too."""

        def loss_and_result(*point):
            result, aliases = self.run_with_aliases(*point)
            return self.loss_of(self.counted(result)), (result, aliases)

        wrt = tuple(range(len(point)))
        (_, aux), gradient = gradients.value_and_grad(loss_and_result, wrt, has_aux=True)(*point)
        (found, aliases), (expected, expected_aliases) = aux, self.run_with_aliases(*point)
        assert type(found) is type(expected)
        assert aliases == expected_aliases
        for y, wanted in zip(leaves(found), leaves(expected), strict=True):
            assert type(y) is type(wanted)
            y, wanted = np.asarray(y), np.asarray(wanted)
            assert (y.shape, y.dtype) == (wanted.shape, wanted.dtype)
            if y.dtype.kind in "fc":
                scale = size_of([wanted[np.isfinite(wanted)]])
                np.testing.assert_allclose(y, wanted, tolerance, tolerance * scale)
            else:
                np.testing.assert_array_equal(y, wanted)
        for g, x in zip(gradient, point, strict=True):
            assert (np.shape(g), g.dtype) == (np.shape(x), np.result_type(x))
        return gradient

    def check(self, is_thorough=False):
        point, tolerance = self.point, self.row.tolerance
        gradient = self.check_value(point, 1e-12)
        if not self.floats:
            return
        u, v = (tuple([random_like(self.rng, x) for x in point]) for _ in range(2))
        both, apart = ([(a + s * b) / 2 for a, b in zip(u, v, strict=True)] for s in (1, -1))
        outputs = self.along(both)
        losses = np.array([self.loss_of(ys) for ys in outputs])
        curvature = SECOND @ (losses - [self.loss_of(ys) for ys in self.along(apart)])
        scale = max(1, abs(losses[3]), size_of(gradient), abs(curvature))

        def agree(found, expected, mode):
            error = np.max(np.abs(found - expected), initial=0)
            assert error <= tolerance * scale, f"{mode}: {found} is not {expected}"

        agree(inner(gradient, both), FIRST @ losses, "reverse")
        for k, tangent in enumerate(gradients.jvp(self.outputs, tuple(both), *point)):
            agree(tangent, np.tensordot(FIRST, [ys[k] for ys in outputs], 1), "forward")

        def slope(*point):
            return gradients.jvp(self.loss, v, *point)

        twice = gradients.vjp(self.gradient, v, *point)
        agree(inner(twice, u), curvature, "reverse over reverse")
        agree(inner(gradients.jvp(self.gradient, v, *point), u), curvature, "forward over reverse")
        if is_thorough:
            agree(gradients.jvp(slope, u, *point), curvature, "forward over forward")

        if self.row.has_single:
            single = self.check_value([narrowed(x) for x in point], 1e-4)
            for g, expected in zip(single, gradient, strict=True):
                np.testing.assert_allclose(g, expected, 0, 1e-3 * scale)
