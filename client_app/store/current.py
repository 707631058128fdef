"""Opens the store that the settings name, and hands it to each request."""

from pathlib import Path

from flask import Flask, current_app

from client_app.hosting.settings import SQLITE_PREFIX, Settings
from client_app.store.database import Database
from client_app.store.rooms import Store
from client_app.store.sqlite import SqliteDatabase


def init_app(app: Flask, settings: Settings) -> Store:
    database = open_database(settings.rooms_url)
    limits = settings.rooms_per_caller, settings.max_rooms
    store = Store(database, *limits, is_api_up=app.extensions["api"].is_up)
    # Clocks may have been running when the site stopped. Solo play alone makes no store.
    if not settings.rooms_url.startswith(SQLITE_PREFIX) or Path(settings.rooms_place).exists():
        store.uptime.watch()
    app.extensions["store"] = store
    return store


def open_database(url: str) -> Database:
    if url.startswith(SQLITE_PREFIX):
        return SqliteDatabase(Path(url.removeprefix(SQLITE_PREFIX)))
    from client_app.store.postgres import PostgresDatabase

    return PostgresDatabase(url)


def current_store() -> Store:
    store: Store = current_app.extensions["store"]
    return store
