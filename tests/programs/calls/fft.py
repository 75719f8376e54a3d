import numpy as np
from scipy import fft

from ..rows import X, at, call, each

ROWS = []
for module in (np.fft, fft):
    for name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
        one, two, every = (getattr(module, name + x, None) for x in ("", "2", "n"))
        rows = [call(one, X(2, 4)), call(one, X(5, 2), 3, 0, "ortho")]
        if two:
            rows += [call(two, X(2, 3, 5), norm="forward"), call(every, X(3, 2, 3), (2, 7), (2, 0))]
        ROWS += rows if name in ("rfft", "ihfft") else [row.also_complex() for row in rows]
    ROWS += each([module.fftshift, module.ifftshift], X(3, 4))
ROWS += each([np.fft.fftfreq, np.fft.rfftfreq], 4, at(0.5))

for name in ("dct", "idct", "dst", "idst"):
    ROWS += [call(getattr(fft, name), X(4), kind) for kind in (1, 2, 3, 4)]
    ROWS += [
        call(getattr(fft, name), X(4, 2), 2, 5, 0, "ortho"),
        call(getattr(fft, f"{name}n"), X(3, 4), 3, (4, 3), norm="ortho", orthogonalize=False),
    ]
