"""One whole game in Firefox and one in WebKit, as Debian builds them."""

import json
import shutil
import subprocess
from contextlib import closing, contextmanager, suppress

import pytest
import websocket
from selenium import webdriver

from shared_tests.browser.steps import SKIP
from shared_tests.services import environment, free_port, wait_until

pytestmark = pytest.mark.slow

# Keeps Firefox from calling home: all but localhost goes to a proxy that is not there.
FIREFOX_SETTINGS = {
    "network.proxy.type": 1,
    "network.proxy.http": '"127.0.0.1"',
    "network.proxy.ssl": '"127.0.0.1"',
    "network.proxy.failover_direct": "false",
    "network.proxy.allow_bypass": "false",
    "network.captive-portal-service.enabled": "false",
    "network.connectivity-service.enabled": "false",
}
STATE = """({
    title: document.querySelector("h1")?.textContent,
    busy: document.querySelector("main")?.hasAttribute("aria-busy"),
    scripted: document.documentElement.classList.contains("scripted"),
    cut_off: [...document.querySelectorAll(".frame, .controls, .message")].some((part) =>
        part.getBoundingClientRect().bottom > innerHeight || part.offsetWidth < 200),
    lesson: document.querySelector("#lesson")?.textContent,
})"""


def program(name, package):
    return shutil.which(name) or pytest.skip(f"Install {name}: apt install {package}")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Firefox:
    """Debian has no driver program for Firefox, so this speaks WebDriver BiDi to it."""

    def __init__(self, connection):
        self._connection = connection
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def _ask(self, method, **params):
        self._connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(self._connection.recv())["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, script):
        fields = {"target": {"context": self._tab}, "awaitPromise": False}
        found = self._ask("script.evaluate", expression=f"JSON.stringify({script})", **fields)
        return json.loads(found["result"]["value"])

    def click(self, selector):
        self.evaluate(
            f"document.querySelector('{selector}').scrollIntoView({{block: 'nearest'}}) ?? 0"
        )
        box = self.evaluate(f"document.querySelector('{selector}').getBoundingClientRect()")
        move = {"type": "pointerMove", "x": int(box["x"]) + 20, "y": int(box["y"]) + 20}
        steps = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._ask("input.performActions", context=self._tab, actions=[mouse])


class WebKit(webdriver.WebKitGTK):
    def open(self, url):
        self.get(url)

    def evaluate(self, script):
        return self.execute_script(f"return {script}")

    def click(self, selector):
        self.find_element("css selector", selector).click()


@contextmanager
def firefox(folder):
    path = shutil.which("firefox") or program("firefox-esr", "firefox-esr")
    port, nowhere = free_port(), free_port()
    settings = FIREFOX_SETTINGS | {
        f"network.proxy.{kind}_port": nowhere for kind in ("http", "ssl")
    }
    lines = [f'user_pref("{name}", {value});' for name, value in settings.items()]
    (folder / "user.js").write_text("\n".join(lines))
    connection = websocket.WebSocket()

    def connects():
        with suppress(OSError, websocket.WebSocketException):
            connection.connect(f"ws://127.0.0.1:{port}/session", suppress_origin=True, timeout=60)
        return connection.connected

    with running(path, "--headless", "--remote-debugging-port", port, "--profile", folder):
        wait_until(connects)
        with closing(connection):
            yield Firefox(connection)


@contextmanager
def webkit(folder):
    path, screen = program("WebKitWebDriver", "webkit2gtk-driver"), program("Xvfb", "xvfb")
    with running(
        screen, "-displayfd", 1, "-screen", 0, "1280x900x24", stdout=subprocess.PIPE
    ) as xvfb:
        settings = environment(DISPLAY=f":{int(xvfb.stdout.readline())}", HOME=folder)
        service = webdriver.WebKitGTKService(path, env=settings)
        with WebKit(webdriver.WebKitGTKOptions(), service) as driver:
            yield driver


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium warns of its own code
@pytest.mark.parametrize("browser", [firefox, webkit])
def test_a_whole_game(browser, web, tmp_path):
    with browser(tmp_path) as driver:

        def click(selector):
            driver.evaluate(f"({SKIP})(1000)")
            driver.click(selector)
            wait_until(lambda: not driver.evaluate(STATE)["busy"])
            return driver.evaluate(STATE)

        driver.open(web.url)
        wait_until(lambda: driver.evaluate(STATE)["scripted"])
        driver.evaluate("document.body.dataset.sameDocument = 'yes'")
        assert click("#level-unbeatable")["title"] == "Your turn"
        states = [click(f"#cell-{cell}") for cell in (0, 1, 3)]
        assert [state["title"] for state in states] == ["Your turn", "Your turn", "The AI wins"]
        assert not any(state["cut_off"] for state in states)
        assert "On move 5, you" in states[-1]["lesson"]
        assert click("#review")["title"] == "Move 5 of 6"
        assert driver.evaluate("document.body.dataset.sameDocument") == "yes"
