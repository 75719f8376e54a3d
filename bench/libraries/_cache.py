"""Where compiled code is kept from one run to the next."""

from hashlib import sha256
from pathlib import Path

DIRECTORY = Path.home() / ".cache" / "ufuncs-bench"


def stored(source: str, suffix: str) -> Path:
    """A file with this text. It is written once, since compilers go by its time."""
    path = DIRECTORY / f"source_{sha256(source.encode()).hexdigest()[:16]}{suffix}"
    if not path.exists():
        DIRECTORY.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
    return path
