"""The app behind a proxy that strips a path prefix, as JupyterHub's does."""

import re
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

PREFIX = "/user/ada/proxy/8501/"


def pipe(source, target):
    with suppress(OSError):
        while block := source.recv(65536):
            target.sendall(block)
        target.shutdown(socket.SHUT_WR)


@pytest.fixture
def proxied(url):
    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            head = b""
            while b"\r\n\r\n" not in head and (block := self.request.recv(65536)):
                head += block
            if not head.startswith(f"GET {PREFIX}".encode()):
                with suppress(OSError):
                    self.request.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
                return
            # One request a connection, so that each first line passes through here.
            head = re.sub(rb"(?i)connection: keep-alive", b"Connection: close", head)
            with socket.create_connection(("127.0.0.1", urlparse(url).port)) as server:
                server.sendall(head.replace(PREFIX.encode(), b"/", 1))
                threading.Thread(target=pipe, args=(self.request, server), daemon=True).start()
                pipe(server, self.request)

    class Proxy(socketserver.ThreadingTCPServer):
        daemon_threads, request_queue_size = True, 64

    with Proxy(("127.0.0.1", 0), Forward) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_address[1]}{PREFIX}"
        proxy.shutdown()


def test_the_stage_works_under_a_prefix_that_the_server_never_sees(new_tab, proxied):
    app = new_tab(proxied).open("", page="missing_class")
    assert app.node["kind"] == "stopped"
    app.go_to("Playground")
    expect(app.part("heldError")).to_contain_text("%")
    assert app.open().click("Learn the embedding").node["kind"] == "embedding"


def test_a_module_that_does_not_load_leaves_a_message(browser, url):
    with browser.new_context() as context:
        page = context.new_page()
        page.route("**/_polycode/*.js", lambda route: route.abort())
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text("The pictures could not be loaded")
