"""Programs written against release 0.1.0 (commit 66d1e04), and the files that it wrote.

Later releases must pass these tests with the same expectations. The fixtures are never rewritten.
"""

import json
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"


def recorded(name):
    return json.loads((FIXTURES / f"{name}.json").read_text(encoding="utf-8"))
