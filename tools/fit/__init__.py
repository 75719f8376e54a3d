"""The polynomial fitter, which writes the headers in ufuncs/csrc/math/coefficients."""
