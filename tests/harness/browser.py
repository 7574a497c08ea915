"""Headless Chromium, driven through the DevTools protocol on a pipe: no port and no driver."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

import pytest

PATIENCE = 60  # seconds
# Browsers are heavy, so their tests run one after another, and not again under sanitizers.
BROWSER_MARKS = [pytest.mark.unsanitized, pytest.mark.xdist_group("browser")]
KEY_CODES = {"Tab": 9, "Enter": 13}


class Browser:
    """One tab. `errors` collects what pages throw or log, and `requests` what they fetch."""

    def __init__(self, folder: Path, width: int = 1280, height: int = 720) -> None:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        assert program, "Chromium is missing: run scripts/setup"
        flags = ["--headless", "--no-sandbox", "--remote-debugging-pipe", "--no-first-run"]
        flags += ["--disable-background-networking", f"--user-data-dir={folder / 'profile'}"]
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.downloads = folder / "downloads"
        self.errors: list[Any] = []
        self.requests: list[str] = []
        self.unread = b""
        self.session: dict[str, str] = {}
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.communicate(timeout=PATIENCE)

    def call(self, method: str, **parameters: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        command = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                received = os.read(self.process.stdout.fileno(), 1 << 20)
                assert received, "Chromium ended"
                self.unread += received
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if "id" in message:
                assert "error" not in message, message
                return message["result"]
            if message["method"] in ("Runtime.exceptionThrown", "Log.entryAdded"):
                self.errors.append(message["params"])
            elif message["method"] == "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])

    def evaluate(self, script: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self) -> None:
        """Lets the page handle what it has been sent."""
        self.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)))")

    def open(self, url: str) -> None:
        """Loads a page afresh."""
        for address in ("about:blank", url):
            self.call("Page.navigate", url=address)
            self.wait_until(lambda: self.evaluate("document.readyState") == "complete")
        self.settle()

    def check_quiet(self, *urls: str) -> None:
        """Since the last check, the pages raised no error and fetched nothing else."""
        errors, requests = self.errors, self.requests
        self.errors, self.requests = [], []
        assert errors == []
        assert {each for each in requests if not each.startswith(("data:", "blob:"))} == set(urls)

    def wait_until(self, condition: Any) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.errors
            time.sleep(0.02)

    def texts(self, selector: str) -> list[str]:
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.evaluate(f"[...{found}].map((element) => element.textContent)"))

    def box(self, selector: str, text: str | None = None) -> dict[str, float]:
        """Where the first match is on screen, or the one that has `text`."""
        return dict(self.evaluate(f"{self.find(selector, text)}.getBoundingClientRect().toJSON()"))

    def find(self, selector: str, text: str | None) -> str:
        index = 0 if text is None else self.texts(selector).index(text)
        return f"document.querySelectorAll({json.dumps(selector)})[{index}]"

    def shows(self, selector: str, pane: str, text: str | None = None) -> bool:
        """Whether all of an element is within the part of `pane` that is on screen."""
        inner, outer = self.box(selector, text), self.box(pane)
        starts = all(inner[side] >= outer[side] - 1 for side in ("left", "top"))
        ends = all(inner[side] <= outer[side] + 1 for side in ("right", "bottom"))
        return inner["height"] > 0 and starts and ends

    def centre(self, selector: str, text: str | None = None) -> dict[str, float]:
        box = self.box(selector, text)
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def mouse(self, kind: str, **parameters: Any) -> None:
        self.call("Input.dispatchMouseEvent", type=kind, **parameters)

    def click(self, selector: str, text: str | None = None) -> None:
        """Clicks with the mouse on the first match, or on the one that has `text`."""
        self.evaluate(f"{self.find(selector, text)}.scrollIntoView({{block: 'nearest'}})")
        self.click_at(self.centre(selector, text))

    def click_at(self, point: dict[str, float], count: int = 1) -> None:
        """A `count` of 2 is the second click of a double click."""
        for kind in ("mousePressed", "mouseReleased"):
            self.mouse(kind, button="left", clickCount=count, **point)
        self.settle()

    def drag(self, selector: str, right: float) -> None:
        start = self.centre(selector)
        end = {**start, "x": start["x"] + right}
        self.mouse("mousePressed", button="left", clickCount=1, **start)
        self.mouse("mouseMoved", button="left", buttons=1, **end)
        self.mouse("mouseReleased", button="left", clickCount=1, **end)
        self.settle()

    def choose(self, menu: str, value: str) -> None:
        """Picks an option of a select element."""
        self.evaluate(f"""{{
            const menu = {self.find(menu, None)};
            menu.value = {json.dumps(value)};
            menu.dispatchEvent(new Event("change"));
        }}""")
        self.settle()

    def back(self) -> None:
        self.evaluate("new Promise((done) => (addEventListener('popstate', done), history.back()))")
        self.settle()

    def save(self, button: str, name: str) -> Path:
        """Clicks a button that downloads the file `name`."""
        path = self.downloads / name
        path.unlink(missing_ok=True)
        self.click(button)
        self.wait_until(lambda: path.exists() and path.stat().st_size)
        return path

    def type(self, text: str) -> None:
        self.call("Input.insertText", text=text)
        self.settle()

    def press(self, key: str, times: int = 1) -> None:
        # The browser's own handling of a key goes by its code.
        code = {"windowsVirtualKeyCode": KEY_CODES[key]} if key in KEY_CODES else {}
        for _ in range(times):
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **code)
        self.settle()
