"""What NumPy itself keeps of a ufunc that is dropped."""

import numpy as np

# Older releases never drop a reference to each loop and promoter that an extension adds.
NUMPY_LEAKS_ADDED_LOOPS = np.lib.NumpyVersion(np.__version__) < "2.4.6"
