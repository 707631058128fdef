"""Opens the store that the settings name, and hands it to each request."""

from pathlib import Path

from flask import Flask, current_app

from client_app.hosting.settings import SQLITE_PREFIX, Settings
from client_app.store.database import Database
from client_app.store.rooms import Store
from client_app.store.sqlite import SqliteDatabase


def init_app(app: Flask, settings: Settings) -> Store:
    store = Store(open_database(settings.rooms_url), settings.rooms_per_caller, settings.max_rooms)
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
