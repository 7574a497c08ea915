"""Headless Firefox, driven through its Marionette protocol on a local port that it picks."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Any

from .browser import PATIENCE

# It sends nothing and fetches nothing.
PREFERENCES = {
    "marionette.port": 0,
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}
ENVIRONMENT = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}


class Firefox:
    def __init__(self, profile: Path) -> None:
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        assert program, "Firefox is missing: run scripts/setup"
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        self.profile = profile
        flags = ["--headless", "--marionette", "--offline", "--no-remote", "--profile"]
        self.process = subprocess.Popen(
            [program, *flags, profile],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **ENVIRONMENT, "HOME": str(profile)},
        )

    def connect(self) -> None:
        port = self.profile / "MarionetteActivePort"
        deadline = time.monotonic() + PATIENCE
        while not (port.exists() and port.read_text()):
            assert time.monotonic() < deadline and self.process.poll() is None
            time.sleep(0.05)
        address = ("127.0.0.1", int(port.read_text()))
        with socket.create_connection(address, timeout=PATIENCE) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession")

    def close(self) -> None:
        self.process.terminate()
        self.process.wait(timeout=PATIENCE)

    def receive(self) -> Any:
        """A message is its length, a colon and its JSON."""
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox ended"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command: str, **parameters: Any) -> Any:
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def open(self, url: str) -> None:
        self.call("WebDriver:Navigate", url=url)

    def evaluate(self, script: str) -> Any:
        """The value of an expression, once the page has handled what it was sent."""
        delayed = f"setTimeout(() => arguments[0]({script}), 50)"
        return self.call("WebDriver:ExecuteAsyncScript", script=delayed, args=[])["value"]

    def texts(self, selector: str) -> list[str]:
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.evaluate(f"[...{found}].map((element) => element.textContent)"))

    def click(self, selector: str) -> None:
        """Clicks with the mouse on the middle of the first match."""
        found = f"document.querySelector({json.dumps(selector)})"
        box = self.evaluate(f"{found}.getBoundingClientRect().toJSON()")
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        steps = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "x": x, "y": y}, *steps]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self.call("WebDriver:PerformActions", actions=[mouse])
