"""`polycode app --classroom`: Streamlit's settings for many visitors on a local network."""

from __future__ import annotations

import os
import socket
from collections.abc import Sequence
from pathlib import Path

import psutil

from polycode.cli.terminal import print_warnings

_EVERYWHERE = "0.0.0.0"
_UPLOAD_MEGABYTES = 20


def classroom_flags(given: Sequence[str]) -> list[str]:
    """They go before the `given` flags, which overrule them."""
    flags = [f"--server.address={_EVERYWHERE}", f"--server.maxUploadSize={_UPLOAD_MEGABYTES}"]
    if not any(flag.startswith(("--server.address", "--browser.serverAddress")) for flag in given):
        # Without an address to print, Streamlit would ask a website for this computer's.
        first, *others = network_addresses() or ["localhost"]
        flags.append(f"--browser.serverAddress={first}")
        print("Anyone who can reach this computer can open the URL below. There is no login.")
        if others:
            print(f"If students cannot, try {' or '.join(others)} in its place.")
    return flags


def serve_lesson(path: Path) -> None:
    """A damaged file is refused now, and not in front of the class."""
    from polycode.lessons.slides.lesson_file import load_lesson

    load_lesson(path, lambda warning: print_warnings([warning]))
    os.environ["POLYCODE_LESSON"] = str(path.resolve())


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, the busiest interface's first."""
    traffic, states = psutil.net_io_counters(pernic=True), psutil.net_if_stats()
    found = [
        (traffic[name].bytes_recv if name in traffic else 0, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found, reverse=True)]
