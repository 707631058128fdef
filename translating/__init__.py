"""Finds every text that the site can show, and keeps the .po files in step with them."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po, write_po

from api_server.web.routes.variants import variants
from client_app.pages.languages import FOLDER

SOURCES = [("**.py", "python"), ("**/templates/**", "jinja2")]
KEYWORDS = {**DEFAULT_KEYWORDS, "_l": None}


def _from_the_api() -> Iterator[str]:
    """The pages translate these as they arrive."""
    catalogue = variants()
    for variant in catalogue.variants:
        yield from (variant.name, variant.goal, variant.how_to_play)
    for level in catalogue.levels:
        yield from (level.name, level.solved_name)
    for rule in catalogue.principles:
        yield from (rule.words, rule.question)
    yield from (topic.name for topic in catalogue.topics)


def texts() -> Catalog:
    found = Catalog()
    for words in filter(None, _from_the_api()):
        found.add(words, locations=[("GET:/variants", 0)])
    for file, line, text, _, context in extract_from_dir(FOLDER.parent, SOURCES, keywords=KEYWORDS):
        found.add(text, locations=[(Path(file).as_posix(), line)], context=context)
    return found


def read(language: str) -> Catalog:
    with (FOLDER / f"{language}.po").open("rb") as file:
        return read_po(file)


def update(language: str) -> list[str]:
    """Add the new texts and drop the stale ones. Returns those that still need translating."""
    path = FOLDER / f"{language}.po"
    new = Catalog(locale=language, header_comment="", project="tictactoe", fuzzy=False)
    catalog = read(language) if path.exists() else new
    catalog.update(texts(), no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)
    return [str(m.id) for m in catalog if not all(m.string if m.pluralizable else [m.string])]  # type: ignore[arg-type]
