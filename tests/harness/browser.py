"""Headless Chromium, driven through the DevTools protocol on a pipe: no port and no driver."""

import base64
import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

PATIENCE = 60  # seconds


class Browser:
    """One tab. `errors` collects what pages throw or log, and `requests` what they fetch."""

    def __init__(self, folder: Path, width: int = 1440, height: int = 900) -> None:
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

    def wait_until(self, condition: Any) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.errors
            time.sleep(0.02)

    def texts(self, selector: str) -> list[str]:
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.evaluate(f"[...{found}].map((element) => element.textContent)"))

    def click(self, selector: str, text: str | None = None) -> None:
        """Clicks with the mouse on the first match, or on the one that has `text`."""
        index = 0 if text is None else self.texts(selector).index(text)
        x, y = self.evaluate(f"""(() => {{
            const element = document.querySelectorAll({json.dumps(selector)})[{index}];
            element.scrollIntoView({{block: "nearest"}});
            const box = element.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})()""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def type(self, text: str) -> None:
        self.call("Input.insertText", text=text)
        self.settle()

    def press(self, key: str) -> None:
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
        self.settle()

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
