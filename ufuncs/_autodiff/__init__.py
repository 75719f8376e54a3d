"""Derivatives. The rules are in the operator table; these modules find and apply them.

interface    `of`, `vjp` and `jvp`: what the caller named, and which operands are wanted
functions    `clip`, `round`, `take`, `trace` and `np.where`, in terms of their operators
rows         the short way for the row gufuncs
reverse      the one vjp, and forward: the one jvp. Both read a call with operands and cores
totals       gradients from their terms, with slabs and sums
lookup       from a function to its primitive
gufuncs      the primitives with core dimensions, whose higher gradients are expressions
primitives   what a primitive is, and the elementwise ones
"""
