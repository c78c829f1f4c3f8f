"""One tab of Chromium or of Firefox, behind the few calls that the checks of the page need."""

import base64
import itertools
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from playwright.sync_api import Browser, Page, sync_playwright
from websockets.sync.client import ClientConnection, connect

HEIGHT = 800
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
# The pages are files, so Firefox has no reason to look for a network.
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Tab(Protocol):
    name: str

    def open(self, path: Path, width: int = 1200) -> None: ...

    def evaluate(self, expression: str) -> Any:
        """The value of a JavaScript expression, once any promise is kept."""

    def pdf(self) -> bytes:
        """On A4, turned as the page asks."""

    def screenshot(self) -> bytes: ...


def program(*names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return found
    raise SystemExit(f"{names[0]} is not on PATH")


@contextmanager
def chromium() -> Iterator[Browser]:
    path = program("chromium", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


class ChromiumTab:
    name = "chromium"

    def __init__(self, page: Page) -> None:
        self.page = page

    def open(self, path: Path, width: int = 1200) -> None:
        self.page.set_viewport_size({"width": width, "height": HEIGHT})
        self.page.goto(path.as_uri(), timeout=300_000)

    def evaluate(self, expression: str) -> Any:
        return self.page.evaluate(expression)

    def pdf(self) -> bytes:
        return self.page.pdf(format="A4", prefer_css_page_size=True)

    def screenshot(self) -> bytes:
        return self.page.screenshot()


class FirefoxTab:
    """Playwright drives only its own build of Firefox, so this one is spoken to in WebDriver BiDi."""

    name = "firefox"

    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.numbers = socket, itertools.count()
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method: str, **parameters: object) -> Any:
        number = next(self.numbers)
        request = {"id": number, "method": method, "params": parameters}
        self.socket.send(json.dumps(request))
        while (answer := json.loads(self.socket.recv(300))).get("id") != number:
            pass
        if answer["type"] == "error":
            raise RuntimeError(f"{method}: {answer['message']}")
        return answer["result"]

    def ask(self, command: str, **parameters: object) -> Any:
        method = f"browsingContext.{command}"
        return self.call(method, context=self.context, **parameters)

    def open(self, path: Path, width: int = 1200) -> None:
        self.ask("setViewport", viewport={"width": width, "height": HEIGHT})
        self.ask("navigate", url=path.as_uri(), wait="complete")

    def evaluate(self, expression: str) -> Any:
        outcome = self.call(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then(it => JSON.stringify(it ?? null))",
            target={"context": self.context},
            awaitPromise=True,
        )
        if outcome["type"] != "success":
            raise RuntimeError(outcome["exceptionDetails"]["text"])
        return json.loads(outcome["result"]["value"])

    def pdf(self) -> bytes:
        # Firefox would shrink a table that is too wide, and so hide the fault.
        paper = {"width": 21.0, "height": 29.7}
        printed = self.ask("print", page=paper, shrinkToFit=False)
        return base64.b64decode(printed["data"])

    def screenshot(self) -> bytes:
        return base64.b64decode(self.ask("captureScreenshot")["data"])


@contextmanager
def firefox() -> Iterator[FirefoxTab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        settings = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in FIREFOX_SETTINGS.items()
        )
        Path(profile, "user.js").write_text("".join(settings), "utf-8")
        command = [program("firefox-esr", "firefox"), "--headless", "--no-remote"]
        command += ["--profile", profile, "--remote-debugging-port", "0"]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                lines = (re.search(r"ws://\S+", line) for line in process.stderr or [])
                if not (address := next(filter(None, lines), None)):
                    raise SystemExit("Firefox did not start")
                session = f"{address[0]}/session"
                with connect(
                    session, max_size=None, proxy=None, ping_interval=None
                ) as socket:
                    yield FirefoxTab(socket)
            finally:
                process.terminate()
