"""Names for classes that come with none."""


def letter_name(number: int) -> str:
    return chr(ord("A") + number)
