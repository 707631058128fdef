"""1,000 rooms with clocks, 2,000 open sockets and 100 moves a second, on both stores."""

import asyncio
import json
import random
import re
import resource
import secrets
import tempfile
import time
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from wsproto import ConnectionType, WSConnection, events

from benchmarks.traffic import cpu_seconds, percentiles
from shared_tests.postgres import Postgres
from shared_tests.services import api_service, web_service

ROOMS = 1000
MOVES_A_SECOND = 100
BUSY_SECONDS = 30
IDLE_SECONDS = 40  # one round of keep-alive messages
DRAWN_GAME = (0, 4, 8, 1, 7, 6, 2, 5, 3)


@dataclass
class Browser:
    """Raw asyncio streams, so that the load takes little CPU from the services."""

    port: int
    room: str = ""
    cookie: str = field(default_factory=lambda: f"tictactoe_player={secrets.token_hex(16)}")
    heard: asyncio.Queue[int] = field(default_factory=asyncio.Queue)

    async def ask(self, method: str, path: str) -> str:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        headers = f"Host: localhost\r\nCookie: {self.cookie}\r\nConnection: close"
        writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\nContent-Length: 0\r\n\r\n".encode())
        reply = (await reader.read()).decode()
        writer.close()
        assert reply.split()[1] in ("200", "303"), reply[:300]
        if listed := re.search("tictactoe_rooms=[^;]*", reply):
            self.cookie += f"; {listed[0]}"
        return reply

    async def listen(self) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        socket = WSConnection(ConnectionType.CLIENT)
        headers = [(b"Cookie", self.cookie.encode())]
        writer.write(socket.send(events.Request("localhost", f"{self.room}/live", [], headers)))
        try:
            while data := await reader.read(4096):
                socket.receive_data(data)
                for event in socket.events():
                    if isinstance(event, events.Ping):
                        writer.write(socket.send(event.response()))
                    elif isinstance(event, events.TextMessage):
                        self.heard.put_nowait(json.loads(event.data)["version"])
        finally:
            writer.close()

    async def hear(self, version: int) -> None:
        while await asyncio.wait_for(self.heard.get(), 30) < version:
            pass


async def seat_two(port: int) -> tuple[Browser, Browser]:
    maker, friend = Browser(port), Browser(port)
    (room,) = re.findall(r"Location: (\S+)", await maker.ask("POST", "/rooms?clock=60"))
    maker.room = friend.room = room
    await friend.ask("POST", f"{room}/join")
    await maker.ask("GET", room)
    return maker, friend


async def timed_move(players: tuple[Browser, Browser], ply: int, with_pages: bool) -> float:
    """From just before the move is sent until the other player's socket tells of it."""
    mover, other = players[ply % 2], players[1 - ply % 2]

    async def move() -> None:
        await mover.ask("POST", f"{mover.room}/move/{DRAWN_GAME[ply]}")
        if with_pages:
            await mover.ask("GET", mover.room)

    began = time.perf_counter()
    moving = asyncio.create_task(move())
    await other.hear(3 + ply)
    latency = time.perf_counter() - began
    if with_pages:
        await other.ask("GET", other.room)
    await moving
    return latency


def memory(web: Any) -> int:
    return sum(worker.memory_info().rss for worker in web.descendants)


async def measure(web: Any) -> None:
    rooms = [await seat_two(web.port) for _ in range(ROOMS)]
    before, sockets = memory(web), []
    for browser in (browser for room in rooms for browser in room):
        sockets.append(asyncio.create_task(browser.listen()))
        await browser.hear(2)
    await asyncio.sleep(2)
    print(f"  {(memory(web) - before) / len(sockets) / 1000:.0f} kB a socket")

    # Two moves start a clock. One room at a time, the first would run out before its next move.
    for ply, start in product(range(2), range(0, ROOMS, 20)):
        await asyncio.gather(*(timed_move(pair, ply, False) for pair in rooms[start : start + 20]))
    spent = cpu_seconds(web)
    await asyncio.sleep(IDLE_SECONDS)
    print(f"  idle: {(cpu_seconds(web) - spent) / IDLE_SECONDS:.1%} of a core")

    rng, played = random.Random(1), 2 * ROOMS
    for with_pages in (False, True):
        spent, due, moves = cpu_seconds(web), time.monotonic(), []
        for _ in range(MOVES_A_SECOND * BUSY_SECONDS):
            due += rng.expovariate(MOVES_A_SECOND)  # people do not take turns evenly
            await asyncio.sleep(due - time.monotonic())
            ply, room = divmod(played, ROOMS)
            moves.append(asyncio.create_task(timed_move(rooms[room], ply, with_pages)))
            played += 1
        latencies = await asyncio.gather(*moves)
        each = (cpu_seconds(web) - spent) / len(moves) * 1000
        load = "each move and both players' pages" if with_pages else "moves alone"
        print(f"  {load}: heard after {percentiles(latencies)}; {each:.1f} ms of CPU a move")
    assert not any(socket.done() for socket in sockets), "a socket was dropped"


def main() -> None:
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, 4 * ROOMS), most))
    with api_service() as api, Postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        stores = {"SQLite": f"sqlite:///{folder}/rooms", "PostgreSQL": postgres.new_database()}
        for name, store in stores.items():
            print(name)
            with web_service(api.url, ROOMS_URL=store) as web:
                asyncio.run(measure(web))
