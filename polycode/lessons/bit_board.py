"""What is shown and said of a code word that was received with some bits wrong."""

from __future__ import annotations

from polycode.checks import listed
from polycode.codes.transmission import Transmission
from polycode.data.errors import counted
from polycode.evaluation.inspection.inspected_code import InspectedCode
from polycode.names import quoted
from polycode.plot.palette import class_style
from polycode.stage.course_messages import BoardMessage, Decoding

# Longer words have no table, and far longer ones no buttons either.
MOST_IN_TABLE, _MOST_BUTTONS = 15, 64


def board_message(transmission: Transmission, inspected: InspectedCode) -> BoardMessage:
    length = transmission.code.shape[1]
    classes = zip(inspected.code.names, inspected.styles, transmission.code, strict=True)
    return {
        "sent": transmission.code[transmission.sent].tolist() if length <= _MOST_BUTTONS else [],
        "flipped": sorted(transmission.flipped),
        "decoding": decoding_of(transmission, inspected),
        "rows": [
            {
                "name": f"{name} (true)" if c == transmission.sent else name,
                "colour": class_style(style)["colour"],
                "word": word.tolist(),
            }
            for c, (name, style, word) in enumerate(classes)
            if length <= MOST_IN_TABLE
        ],
    }


def decoding_of(transmission: Transmission, inspected: InspectedCode) -> Decoding:
    count = len(transmission.flipped)
    wrong = counted(count, "wrong bit")
    winners = listed(quoted(inspected.code.names[c]) for c in transmission.nearest)
    if transmission.is_decoded:
        is_sure = count <= (inspected.measures.errors_corrected or 0)
        luck = " That is within the guarantee." if is_sure else " That is luck, past the guarantee."
        verdict = f"With {wrong}, decoding gives {winners}, which is right."
        return {"tone": "right", "text": verdict + luck if count else verdict}
    if transmission.sent in transmission.nearest:
        rule = "Only something else, such as how sure the learners are, can decide."
        return {"tone": "tie", "text": f"With {wrong}, {winners} tie. {rule}"}
    verdict = f"With {wrong}, decoding gives {winners}, which is wrong."
    return {"tone": "wrong", "text": f"{verdict} That is past the guarantee."}
