"""The error of whole-program derivatives, which is public before they are loaded."""


class NotDifferentiable(TypeError):
    """A step of the function has no derivative that can be followed.

    The message names the step, the line of your code that led to it, and the way out.
    """
