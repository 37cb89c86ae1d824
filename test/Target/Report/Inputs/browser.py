"""Drive Chromium with a pointer and a keyboard, through its DevTools pipe."""

import base64
import fcntl
import json
import os
import subprocess
from pathlib import Path

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    def __init__(self, command):
        commands, replies = os.pipe(), os.pipe()
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10)
                for end in (commands[0], replies[1])]
        self.process = subprocess.Popen(
            [*command, "--remote-debugging-pipe", "about:blank"],
            preexec_fn=lambda: (os.dup2(ends[0], 3), os.dup2(ends[1], 4)),
            close_fds=False, stderr=subprocess.DEVNULL)
        for end in (*ends, commands[0], replies[1]):
            os.close(end)
        self.commands = os.fdopen(commands[1], "wb")
        self.replies = os.fdopen(replies[0], "rb")
        self.unread, self.number, self.session = b"", 0, {}
        self.is_loaded = False
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True,
                                 **target)
        self.call("Page.enable")
        self.call("Runtime.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.commands.close()
        self.process.wait()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.replies.read1()
            assert more, "the browser has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message
        self.is_loaded |= message.get("method") == "Page.loadEventFired"
        return message

    def call(self, method, **params):
        self.number += 1
        self.commands.write(json.dumps(
            {"id": self.number, "method": method, "params": params,
             **self.session}).encode() + b"\0")
        self.commands.flush()
        while (message := self.receive()).get("id") != self.number:
            pass
        assert "error" not in message, message
        return message["result"]

    def get(self, script):
        reply = self.call("Runtime.evaluate", expression=script,
                          returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def settle(self):
        self.get("new Promise(done => requestAnimationFrame("
                 "() => requestAnimationFrame(done)))")

    def open(self, path, width=1400, height=900):
        self.call("Emulation.setDeviceMetricsOverride", width=width,
                  height=height, deviceScaleFactor=1, mobile=False)
        self.is_loaded = False
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.is_loaded:
            self.receive()
        self.settle()

    def point(self, selector, text="", click=False):
        """Move to the first element of `selector` that holds `text`."""
        self.get(f"window.aim = [...document.querySelectorAll({selector!r})]"
                 f".find(each => each.textContent.includes({text!r}));"
                 "aim.scrollIntoView({block: 'center'})")
        self.settle()
        x, y = self.get("{const box = aim.getBoundingClientRect();"
                        "[box.left + 60, box.top + box.height / 2]}")
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y,
                      button="left", clickCount=1)

    def press(self, key):
        text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                      windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def texts(self, selector):
        return self.get(f"[...document.querySelectorAll({selector!r})]"
                        ".map(each => each.textContent.trim())")

    def photograph(self, path):
        self.settle()
        Path(path).write_bytes(base64.b64decode(
            self.call("Page.captureScreenshot")["data"]))
