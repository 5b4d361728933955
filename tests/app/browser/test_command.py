import os
import sys

import psutil

from tests.app.browser.driver import serve


def test_polycode_app_serves_glass_on_loopback_from_any_folder(new_tab, tmp_path):
    """CI also runs this against installed copies, which it names in $POLYCODE_COMMAND."""
    installed = os.environ.get("POLYCODE_COMMAND")
    command = [installed] if installed else [sys.executable, "-m", "polycode"]
    with serve([*command, "app"], cwd=tmp_path) as (process, url):
        app = new_tab(url).open("", page="missing_class")
        assert app.node["kind"] == "stopped"
        app.open("data=glass")
        assert app.click("Learn the embedding").node["reason"] == "optimal"
        assert app.click("Move the code words").node["kind"] == "code"
        sockets = psutil.Process(process.pid).net_connections()
        assert {end.ip for s in sockets for end in (s.laddr, s.raddr) if end} == {"127.0.0.1"}
