"""Paths of the installed package, its SQL and its bundled campaigns."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
# A wheel has sql/ and campaigns/ inside the package; a clone has them beside it.
ROOT = PACKAGE_DIRECTORY if (PACKAGE_DIRECTORY / "sql").is_dir() else PACKAGE_DIRECTORY.parent
SQL_DIRECTORY = ROOT / "sql"
CAMPAIGNS_DIRECTORY = ROOT / "campaigns"
