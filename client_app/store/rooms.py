"""Keeps rooms, and who is in them. The same SQL serves both databases."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from client_app.game.room import Room
from client_app.store.database import Database, Session, StoreError
from client_app.store.uptime import Uptime, lost_so_far

SCHEMA = 1
TABLES = (
    """CREATE TABLE rooms (code TEXT PRIMARY KEY, version BIGINT NOT NULL, room TEXT NOT NULL,
        maker TEXT NOT NULL, made_at BIGINT NOT NULL, changed_at BIGINT NOT NULL)""",
    "CREATE INDEX rooms_by_maker ON rooms (maker, made_at)",
    "CREATE INDEX rooms_by_age ON rooms (changed_at)",
    # Each worker says who is connected to it. What it said counts while it is still seen.
    "CREATE TABLE room_workers (worker TEXT PRIMARY KEY, seen_at BIGINT NOT NULL)",
    """CREATE TABLE room_visitors (code TEXT, worker TEXT, role TEXT,
        sockets BIGINT NOT NULL, PRIMARY KEY (code, worker, role))""",
    "CREATE INDEX room_visitors_by_worker ON room_visitors (worker)",
)
# A store of this schema may lack these, so they are added whenever it is opened.
ADDED_TABLES = (
    """CREATE TABLE IF NOT EXISTS earlier_games (code TEXT REFERENCES rooms ON DELETE CASCADE,
        version BIGINT, room TEXT NOT NULL, PRIMARY KEY (code, version))""",
    # uptime.py keeps this one row, and review_queue.py the last table.
    """CREATE TABLE IF NOT EXISTS room_uptime (id BIGINT PRIMARY KEY, seen_at BIGINT NOT NULL,
        lost_ms BIGINT NOT NULL, needed_until BIGINT NOT NULL)""",
    "INSERT INTO room_uptime VALUES (1, 0, 0, 0) ON CONFLICT DO NOTHING",
    """CREATE TABLE IF NOT EXISTS review_jobs (game TEXT PRIMARY KEY, visitor TEXT NOT NULL,
        asked_at BIGINT NOT NULL, expires_at BIGINT NOT NULL, stage TEXT NOT NULL, answer TEXT)""",
)
DAY_SECONDS = 86_400
KEPT_DAYS = 30
WORKER_SILENT_SECONDS = 15
SWEPT_AT_ONCE = 100
WATCHER = "watcher"

Visitors = Counter[str]  # open sockets by role: "X", "O" or WATCHER


class NoRoomError(Exception):
    """There never was such a room, or it has expired."""


class TooManyRoomsError(Exception):
    """This caller has made their share of rooms for today."""


class RoomStatus(NamedTuple):
    """A status is all that a socket has to be told about a room."""

    version: int
    visitors: Visitors


def _now() -> int:
    return int(time.time())


def _expired_before() -> int:
    return _now() - KEPT_DAYS * DAY_SECONDS


class Store:
    """The store keeps rooms and their visitors. Any method may raise StoreError."""

    def __init__(
        self,
        database: Database,
        rooms_per_caller: int,
        max_rooms: int,
        is_api_up: Callable[[], bool],
    ) -> None:
        self.uptime = Uptime(self.session, is_api_up)
        self._database = database
        self._rooms_per_caller = rooms_per_caller  # in any 24 hours
        self._max_rooms = max_rooms
        self._is_set_up = False

    @contextmanager
    def session(self, *, write: bool = False) -> Iterator[Session]:
        try:
            self._set_up()
            with self._database.session(write=write) as session:
                yield session
        except StoreError:
            self._is_set_up = False  # it may come back empty
            raise

    def _set_up(self) -> None:
        if self._is_set_up:
            return
        with self._database.session(write=True) as session:
            session.prepare()
            session.execute("CREATE TABLE IF NOT EXISTS room_schema (version BIGINT NOT NULL)")
            found = session.execute("SELECT version FROM room_schema").fetchall()
            if not found:
                for table in TABLES:
                    session.execute(table)
                session.execute("INSERT INTO room_schema VALUES (?)", [SCHEMA])
            elif found[0][0] != SCHEMA:
                raise StoreError("newer", f"the store has schema {found[0][0]}, not {SCHEMA}")
            for table in ADDED_TABLES:
                session.execute(table)
        self._is_set_up = True

    def create(self, code: str, room: Room, maker: str) -> None:
        """Store a new room. A code that exists is left alone, so a repeat is harmless."""
        with self.session(write=True) as session:
            session.execute(
                "DELETE FROM rooms WHERE code IN "
                "(SELECT code FROM rooms WHERE changed_at < ? LIMIT ?)",
                [_expired_before(), SWEPT_AT_ONCE],
            )
            ((made_today, in_all),) = session.execute(
                "SELECT (SELECT COUNT(*) FROM rooms WHERE maker = ? AND made_at > ?), "
                "(SELECT COUNT(*) FROM rooms)",
                [maker, _now() - DAY_SECONDS],
            ).fetchall()
            is_new = session.execute(
                "INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                [code, room.version, msgspec.json.encode(room).decode(), maker, _now(), _now()],
            ).rowcount
            # Raising undoes the insert.
            if is_new and made_today >= self._rooms_per_caller:
                raise TooManyRoomsError
            if is_new and in_all >= self._max_rooms:
                raise StoreError("full", f"there are {in_all} rooms, which is MAX_ROOMS")

    def load(self, code: str) -> Room:
        if not (room := self.load_all([code]).get(code)):
            raise NoRoomError
        return room

    def load_all(self, codes: Sequence[str]) -> dict[str, Room]:
        """Load each of these rooms that exists. The one that changed last comes first."""
        with self.session() as session:
            rows = session.execute(
                "SELECT code, room, changed_at, seen_at, lost_ms FROM rooms, room_uptime "
                f"WHERE code IN ({', '.join('?' * len(codes))}) "
                "AND changed_at >= ? ORDER BY changed_at DESC",
                [*codes, _expired_before()],
            ).fetchall()
        rooms = {}
        for code, text, changed_at, seen_at, lost_ms in rows:
            room = rooms[code] = msgspec.json.decode(text, type=Room)
            room.changed_at = changed_at
            room.give_back(lost_so_far(seen_at, lost_ms))
            if room.deadline:
                self.uptime.watch()
        return rooms

    def delete_if_unused(self, code: str, room: Room) -> None:
        """Delete a room that nobody has joined, so that its link stops working."""
        if room.is_waiting:
            with self.session(write=True) as session:
                sql = "DELETE FROM rooms WHERE code = ? AND version = ?"
                session.execute(sql, [code, room.version])

    def earlier_games(self, code: str) -> list[Room]:
        """Load the room as it was at the end of each earlier game, the oldest first."""
        with self.session() as session:
            sql = "SELECT room FROM earlier_games WHERE code = ? ORDER BY version"
            rows = session.execute(sql, [code]).fetchall()
        return [msgspec.json.decode(text, type=Room) for (text,) in rows]

    def save(self, code: str, room: Room, earlier: Room | None = None) -> bool:
        """Store the room as its next version. False if somebody else has stored one first.

        An `earlier` game that this version replaces is kept.
        """
        changed = msgspec.structs.replace(room, version=room.version + 1)
        text = msgspec.json.encode(changed).decode()
        with self.session(write=True) as session:
            saved = session.execute(
                "UPDATE rooms SET version = ?, room = ?, changed_at = ? "
                "WHERE code = ? AND version = ?",
                [changed.version, text, _now(), code, room.version],
            ).rowcount
            if saved and earlier:
                session.execute(
                    "INSERT INTO earlier_games VALUES (?, ?, ?)",
                    [code, earlier.version, msgspec.json.encode(earlier).decode()],
                )
            if saved:
                session.announce(f"{code} {changed.version}")
            if room.deadline:
                self.uptime.need_until(session, room.deadline, room.lost_ms or 0)
        if room.deadline:
            self.uptime.watch()
        return bool(saved)

    def changes(self) -> Iterator[set[str] | None]:
        """Yield the changes to rooms for ever, or None when any room may have changed.

        A change is a room's code and its new version, or only the code if its visitors changed.
        """
        self._set_up()
        return self._database.announcements()

    def statuses(self, codes: Sequence[str], apart_from_worker: str = "") -> dict[str, RoomStatus]:
        with self.session() as session:
            rows = session.execute(
                "SELECT rooms.code, version, role, sockets FROM rooms "
                "LEFT JOIN room_visitors ON room_visitors.code = rooms.code AND worker IN "
                "(SELECT worker FROM room_workers WHERE seen_at > ? AND worker != ?) "
                f"WHERE rooms.code IN ({', '.join('?' * len(codes))}) AND changed_at >= ?",
                [_now() - WORKER_SILENT_SECONDS, apart_from_worker, *codes, _expired_before()],
            ).fetchall()
        found: dict[str, RoomStatus] = {}
        for code, version, role, sockets in rows:
            status = found.setdefault(code, RoomStatus(version, Counter()))
            if role:
                status.visitors[role] += sockets
        return found

    def publish_visitors(self, worker: str, visitors: Mapping[str, Visitors]) -> None:
        """Replace what this worker has said of these rooms."""
        with self.session(write=True) as session:
            for code, roles in visitors.items():
                sql = "DELETE FROM room_visitors WHERE code = ? AND worker = ?"
                session.execute(sql, [code, worker])
                for role, sockets in roles.items():
                    sql = "INSERT INTO room_visitors VALUES (?, ?, ?, ?)"
                    session.execute(sql, [code, worker, role, sockets])
                session.announce(code)

    def heartbeat(self, worker: str) -> bool:
        """Say that this worker lives, and forget the silent ones. False if it was not known."""
        with self.session(write=True) as session:
            sql = "UPDATE room_workers SET seen_at = ? WHERE worker = ?"
            was_known = session.execute(sql, [_now(), worker]).rowcount
            if not was_known:
                session.execute("INSERT INTO room_workers VALUES (?, ?)", [worker, _now()])
            sql = "SELECT worker FROM room_workers WHERE seen_at <= ?"
            silent = session.execute(sql, [_now() - WORKER_SILENT_SECONDS]).fetchall()
        for (other,) in silent:
            self.forget_worker(other)
        return bool(was_known)

    def forget_worker(self, worker: str) -> None:
        with self.session(write=True) as session:
            session.execute("DELETE FROM room_workers WHERE worker = ?", [worker])
            sql = "SELECT DISTINCT code FROM room_visitors WHERE worker = ?"
            for (code,) in session.execute(sql, [worker]).fetchall():
                session.announce(code)
            session.execute("DELETE FROM room_visitors WHERE worker = ?", [worker])
