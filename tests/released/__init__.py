"""The two promises: the released docs' examples still run, and what a release stored still opens.

The fixtures were written by releases, so they are never rewritten.
"""

import json
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"


def recorded(name):
    return json.loads((FIXTURES / f"{name}.json").read_text(encoding="utf-8"))
