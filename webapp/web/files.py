"""Where templates/, static/ and docs/ are."""

from pathlib import Path

# A wheel carries them inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
