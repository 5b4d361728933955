"""Who counts as the owner. The connections are real, and this process stands in for a browser."""

import os
import socket
from types import SimpleNamespace

import anyio
import psutil
import pytest
from starlette.requests import HTTPConnection

from polycode.app.host import owner
from polycode.app.host.server import print_private_link


@pytest.fixture
def setting(monkeypatch, tmp_path):
    monkeypatch.setenv("POLYCODE_HOME", str(tmp_path))
    owner.owners_key.cache_clear()
    process = psutil.Process()
    found = SimpleNamespace(address="127.0.0.1", program="firefox", account=process.username())
    client = psutil.Process()
    client.name = client.exe = lambda: found.program
    client.username = lambda: found.account
    monkeypatch.setattr(psutil, "process_iter", lambda: [client])
    options = owner.st.get_option
    monkeypatch.setattr(
        owner.st,
        "get_option",
        lambda key: found.address if key == "server.address" else options(key),
    )
    yield found
    owner.owners_key.cache_clear()


def is_owner(shift=0, **headers):
    headers = {"host": "localhost:8501", "origin": "http://localhost:8501"} | headers
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        host, port = client.getsockname()
        scope = {
            "type": "websocket",
            "client": (host, port + shift),
            "server": server.getsockname(),
            "headers": [
                (key.replace("_", "-").encode(), one.encode()) for key, one in headers.items()
            ],
        }
        return anyio.run(owner.is_owner, HTTPConnection(scope))


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1:8501", "[::1]:8501", "localhost"])
def test_the_owners_browser_needs_no_cookie(setting, host):
    assert is_owner(host=host, origin=f"http://{host}")


@pytest.mark.parametrize(
    "program",
    [
        "chrome.exe",
        "Google Chrome Helper",
        "msedge.exe",
        "firefox-esr",
        "com.apple.WebKit.Networking",
    ],
)
def test_each_systems_browsers_are_known(setting, program):
    setting.program = program
    assert is_owner()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("account", "somebody else"),
        *[("program", one) for one in ("nginx", "sshd", "node", "python3", "docker-proxy")],
        *[("address", one) for one in ("0.0.0.0", "::", "192.0.2.1", None)],
    ],
)
def test_another_account_a_proxy_or_an_open_server_needs_the_key(setting, name, value):
    setattr(setting, name, value)
    assert not is_owner()
    assert not is_owner(cookie=f"polycode-owner={'0' * 32}")
    assert is_owner(cookie=f"polycode-owner={owner.owners_key()}")


@pytest.mark.parametrize(
    "request_",
    [
        {"origin": "http://localhost:8000"},
        {"origin": "null"},
        {"host": "site.example:8501", "origin": "http://site.example:8501"},
        {"host": "127.0.0.1.site.example", "origin": "http://127.0.0.1.site.example"},
        {"x_forwarded_for": "127.0.0.1"},
        {"shift": 1},
    ],
    ids=str,
)
def test_the_owners_browser_vouches_only_for_its_own_connection_from_our_page(setting, request_):
    assert not is_owner(**request_)


def test_the_key_opens_nothing_from_another_page_or_in_a_classroom(setting, monkeypatch):
    cookie = f"polycode-owner={owner.owners_key()}"
    assert not is_owner(cookie=cookie, origin="http://localhost:8000")
    monkeypatch.setenv("POLYCODE_CLASSROOM", "true")
    assert not is_owner(cookie=cookie)


def test_the_key_outlasts_the_server_and_is_in_no_log(setting, capsys):
    key = owner.owners_key()
    owner.owners_key.cache_clear()
    print_private_link()
    assert (owner.owners_key(), key in capsys.readouterr().out) == (key, False)
    if os.name == "posix":
        assert owner.key_path().parent.stat().st_mode & 0o077 == 0
