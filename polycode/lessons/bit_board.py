"""What is said of a code word that was received with some bits wrong."""

from __future__ import annotations

from typing import Literal

from polycode.checks import listed
from polycode.codes.transmission import Transmission
from polycode.data.errors import counted
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.names import quoted

ABOUT_BITS = "Each bit is one learner's answer. Click one to make it wrong, or right again."
ABOUT_WORDS = "A word is yellow where it differs from the answers."


def decoding_of(
    transmission: Transmission, inspected: InspectedCode
) -> tuple[Literal["right", "tie", "wrong"], str]:
    count = len(transmission.flipped)
    wrong = counted(count, "wrong bit")
    winners = listed(quoted(inspected.code.names[c]) for c in transmission.nearest)
    if transmission.is_decoded:
        is_sure = count <= (inspected.measures.errors_corrected or 0)
        luck = " That is within the guarantee." if is_sure else " That is luck, past the guarantee."
        verdict = f"With {wrong}, decoding gives {winners}, which is right."
        return "right", verdict + luck if count else verdict
    if transmission.sent in transmission.nearest:
        rule = "Only something else, such as how sure the learners are, can decide."
        return "tie", f"With {wrong}, {winners} tie. {rule}"
    return "wrong", (
        f"With {wrong}, decoding gives {winners}, which is wrong. That is past the guarantee."
    )
