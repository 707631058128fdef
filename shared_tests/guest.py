"""Somebody in a room, over HTTP and a WebSocket."""

import html
import json
import re
import sqlite3
from contextlib import closing, contextmanager

import psycopg
import websocket

from shared_tests.player import Player


class Guest(Player):
    def __init__(self, url, room=None):
        super().__init__(url)
        self.room = room

    def make_room(self, **fields):
        page = self.post("/rooms", **fields)
        self.room = page.path
        return page

    def act(self, action, headers=None, **fields):
        return self.post(f"{self.room}/{action}", headers, **fields)

    def look(self):
        return self.get(self.room)

    def state(self):
        return self.get(f"{self.room}/state").response.json()

    def private_link(self):
        found = re.search(
            r'id="private-link" type="url" value="[^"]*(/room/[^"]*)', self.look().response.text
        )
        return html.unescape(found[1])

    def twin(self, url=None):
        """A second tab, perhaps on another replica."""
        twin = Guest(url or self.url, self.room)
        twin.session.cookies.update(self.session.cookies)
        return twin

    @contextmanager
    def listening(self, **options):
        cookies = "; ".join(f"{name}={value}" for name, value in self.session.cookies.items())
        address = f"ws{self.url.removeprefix('http')}{self.room}/live"
        with closing(websocket.WebSocket(sslopt={"ca_certs": self.session.verify})) as socket:
            try:
                socket.connect(
                    address, cookie=cookies, timeout=30, **{"origin": self.url, **options}
                )
                yield socket
            finally:
                socket.shutdown()


def hear(socket, **wanted):
    """Read until a message has these fields."""
    while not wanted.items() <= (message := json.loads(socket.recv())).items():
        pass
    return message


def seated(url, **fields):
    """The maker of a new room, who is X and opens unless `fields` say otherwise, and a friend."""
    maker = Guest(url)
    maker.make_room(**fields)
    friend = Guest(url, maker.room)
    friend.act("join")
    return maker, friend


def play(players, *cells):
    for turn, cell in enumerate(cells):
        page = players[turn % 2].act(f"move/{cell}")
    return page


def run_sql(url, statement):
    if url.startswith("sqlite"):
        connection = sqlite3.connect(url.removeprefix("sqlite:///"), isolation_level=None)
    else:
        connection = psycopg.connect(url, autocommit=True)
    with closing(connection):
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None
