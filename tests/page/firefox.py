"""The stock Firefox, driven through its own Marionette protocol. Playwright drives only a build of its own."""

import json
import shutil
import socket
import subprocess

from tests.stack import until

CONTROL, ENTER, ESCAPE = "\ue009", "\ue007", "\ue00c"
PATIENCE = 90

_PREFERENCES = {
    "marionette.port": 0,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    # With no names resolved and no proxy, it can't call its makers' hosts.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
}
_NOTE_FAULTS = """
    window.faults = [];
    for (const name of ["error", "unhandledrejection", "securitypolicyviolation"])
        window.addEventListener(name, (event) => window.faults.push(`${name}: ${event.message ?? event.reason}`));
"""


class MarionetteError(Exception):
    pass


class Firefox:
    def __init__(self, folder):
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        assert program, "these tests need `firefox-esr` or `firefox` on PATH"
        self.downloads, self._folder = folder / "downloads", folder
        self.downloads.mkdir()
        preferences = _PREFERENCES | {"browser.download.dir": str(self.downloads)}
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
        (folder / "user.js").write_text("".join(lines))
        self._command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(folder)]

    def __enter__(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            port = self._folder / "MarionetteActivePort"
            address = "127.0.0.1", int(until(lambda: port.exists() and port.read_text(), "Firefox"))
            self._connection = socket.create_connection(address, 2 * PATIENCE)
            self._answers = self._connection.makefile("rb")
            self._receive()
            self._call("NewSession", timeouts={"implicit": PATIENCE * 1000})
        except BaseException:
            self._process.kill()
            raise
        return self

    def __exit__(self, *_):
        self._answers.close()
        self._connection.close()
        self._process.terminate()
        self._process.wait(PATIENCE)

    def open(self, url):
        """Load the page anew, and from then on note its faults."""
        self._call("Navigate", url="about:blank")
        self._call("Navigate", url=url)
        self.run(_NOTE_FAULTS)

    def run(self, script, *arguments):
        return self._call("ExecuteScript", script=script, args=arguments)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)", selector)

    def wait_for(self, selector, text=""):
        until(lambda: any(text in one for one in self.texts(selector)), f"{selector} with {text!r}", PATIENCE)

    def click(self, selector):
        self._act("ElementClick", selector)

    def type(self, selector, keys):
        """For a file input, the keys are a path."""
        self._act("ElementSendKeys", selector, text=str(keys))

    def _act(self, command, selector, **parameters):
        def succeeds():
            reference = self._call("FindElement", using="css selector", value=selector)
            [element] = reference.values()
            try:
                # Marionette takes what has scrolled under the page's header to be in view.
                self.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", reference)
                self._call(command, id=element, **parameters)
            except MarionetteError as error:
                # The page has drawn it again meanwhile.
                if error.args[0]["error"] != "stale element reference":
                    raise
                return False
            return True

        until(succeeds, selector, PATIENCE)

    def _call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._connection.sendall(b"%d:%b" % (len(message), message))
        _, _, error, answer = self._receive()
        if error:
            raise MarionetteError(error)
        return answer.get("value") if answer else None

    def _receive(self):
        length = b""
        while (byte := self._answers.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self._answers.read(int(length)))
