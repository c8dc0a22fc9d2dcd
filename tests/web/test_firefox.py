"""The main flow in Firefox, driven through WebDriver BiDi."""

import json
import re
import shutil
import subprocess

import pytest
from web.served import eventually, without_root

ENTER = "\ue006"


class Firefox:
    def __init__(self, socket):
        self._socket, self._sent = socket, 0
        self.send("session.new", capabilities={})
        self._tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._sent += 1
        self._socket.send(json.dumps({"id": self._sent, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv())).get("id") != self._sent:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def ask(self, selector, member):
        """Return a property of the element, or the result of one of its methods."""
        expression = f"document.querySelector({selector!r})?.{member}"
        target = {"context": self._tab}
        answer = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        return answer["result"].get("value")

    def type(self, text):
        keys = [{"type": move, "value": key} for key in text for move in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": keys}
        self.send("input.performActions", context=self._tab, actions=[keyboard])

    def choose_file(self, path):
        locator = {"type": "css", "value": "[type=file]"}
        found = self.send("browsingContext.locateNodes", context=self._tab, locator=locator)
        (node,) = found["nodes"]
        self.send("input.setFiles", context=self._tab, element=node, files=[str(path)])


@pytest.fixture
def firefox(tmp_path):
    websocket = pytest.importorskip("websocket")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no firefox on PATH")
    (profile := tmp_path / "profile").mkdir()
    options = ["--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen([program, *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            socket = websocket.create_connection(
                f"{address}/session", 60, suppress_origin=True, http_no_proxy=["*"]
            )
            yield Firefox(socket)
            socket.close()
        finally:
            process.terminate()


def test_type_run_reload_upload_and_submit(firefox, student, tmp_path):
    page = str(student.base_url.join("/assignments/distances"))
    firefox.open(student.link)
    firefox.open(page)
    firefox.ask("textarea", "focus()")
    firefox.ask("textarea", "select()")
    firefox.type(f"if 1:{ENTER}print(6 * 7)")
    firefox.ask("[data-run]", "click()")
    eventually(lambda: firefox.ask("#output pre", "textContent") == "42\n")
    firefox.open(page)
    assert firefox.ask("textarea", "value") == "if 1:\n    print(6 * 7)"

    firefox.ask("#write button:not([type])", "click()")
    eventually(lambda: firefox.ask("#score", "textContent") == "0 / 10", 90)
    (file := tmp_path / "hw.py").write_text(without_root(), encoding="utf-8")
    firefox.choose_file(file)
    firefox.ask("#upload button", "click()")
    eventually(lambda: firefox.ask("#score", "textContent") == "8 / 10", 90)
    assert firefox.ask("textarea", "value") == without_root()
