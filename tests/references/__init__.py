"""Independent references: a file per family, each with a dict `REFERENCES` of name: Reference.

Every file here is found automatically. `reference.py` explains the fields.
"""

import importlib
import pkgutil

REFERENCES = {
    name: reference
    for module in pkgutil.iter_modules(__path__)
    if module.name != "reference"
    for name, reference in importlib.import_module(f"{__name__}.{module.name}").REFERENCES.items()
}
