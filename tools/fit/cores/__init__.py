"""What to fit: one module per header, each with a function `constants(dtype)`.

That function yields the header's items (see ../items.py) for float32 or for float64.
"""
