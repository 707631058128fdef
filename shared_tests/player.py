"""Plays through the web client over HTTP, reading its pages as a script would."""

import html
import re
import time

import requests


class Page:
    def __init__(self, response):
        self.response = response
        self.path = requests.utils.urlparse(response.url).path
        self.text = " ".join(
            html.unescape(re.sub(r"<script.*?</script>|<[^>]+>", " ", response.text)).split()
        )
        names = re.findall(r'id="cell-\d+"[^>]* aria-label="[^,]+, (\w+)', response.text)
        self.board = "".join(name.replace("empty", ".") for name in names)
        cells = re.findall(r'<button id="cell-(\d+)"([^>]*)>', response.text)
        self.open = [int(cell) for cell, rest in cells if "aria-disabled" not in rest]
        self.fading = [int(cell) for cell, rest in cells if "fading" in rest]
        self.stamp = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', response.text))
        self.score, self.earlier = (
            {
                name: int(n)
                for name, n in re.findall(rf'id="{kind}-(\w+)">([1-9]\d*)', response.text)
            }
            for kind in ("score", "earlier")
        )
        self.over = 'id="rematch"' in response.text
        self.has_lesson = 'id="lesson" class="advice"' in response.text
        self.chosen = re.findall(r'id="([\w-]+)" class="tile"[^>]* aria-current', response.text)
        self.paused = 'id="try-again"' in response.text

    def action(self, name):
        """Where this button posts to."""
        own = re.search(rf'id="{name}"[^>]* formaction="([^"]*)', self.response.text)
        before = self.response.text.partition(f'id="{name}"')[0]
        return html.unescape(
            own[1] if own else re.findall(r'<form[^>]* action="([^"]*)', before)[-1]
        )

    def link(self, name):
        return html.unescape(re.search(rf'id="{name}"[^>]* href="([^"]*)', self.response.text)[1])


class Player:
    def __init__(self, url):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Connection"] = "close"

    def get(self, path="/game"):
        """As a program, it asks again until a lesson that is on its way has come."""
        page = Page(self.session.get(self.url + path, timeout=60))
        is_patient = self.session.headers["Accept"] == "*/*"
        return self.get(path) if is_patient and 'id="searching"' in page.response.text else page

    def post(self, path, headers=None, **fields):
        return Page(self.session.post(self.url + path, fields, headers=headers, timeout=60))

    def start(self, **fields):
        return self.post("/start", **{"player_symbol": "X", **fields})

    def play(self, *cells):
        return [self.post(f"/move/{cell}") for cell in cells][-1]

    def finish(self):
        """Take the first open cell until the game ends, checking that no mark is lost."""
        page = self.get()
        while not page.over:
            before, cell, fading = page.board, page.open[0], page.fading
            page = self.post(f"/move/{cell}", **page.stamp)
            assert not page.paused, page.text
            assert page.board[cell] != "."
            if fading or page.fading or (page.over and "Vanishing" in page.text):
                continue  # marks may have vanished
            assert before.count(".") - page.board.count(".") in (1, 2)
            assert all(old in (".", new) for old, new in zip(before, page.board, strict=True))
        return page

    def finish_patiently(self):
        """The same, but reloading and retrying as a person would while a server comes back."""
        board = ""
        for _ in range(300):
            try:
                page = self.get()
                if page.response.ok:
                    assert page.path == "/game", "the game was lost"
                    assert all(
                        old in (".", new) for old, new in zip(board, page.board, strict=False)
                    )
                    board = page.board
                    if page.over:
                        return page
                    self.post(
                        "/ai_turn" if page.paused else f"/move/{board.index('.')}", **page.stamp
                    )
            except requests.RequestException:
                pass
            time.sleep(0.05)
        raise AssertionError("the game never ended")

    def lose(self):
        """The AI opens in a corner, and an edge in reply loses by force."""
        self.start(player_symbol="O")
        self.play(1)
        return self.finish()

    @property
    def cookie(self):
        return self.session.cookies.get("tictactoe")

    @cookie.setter
    def cookie(self, value):
        self.session.cookies.set("tictactoe", value, domain="127.0.0.1")
