"""Turns the paths that a teacher gives into one submission for each student."""

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from tictactoe_tools.audit.inside.source import LARGEST_SOURCE_BYTES, Source

MOST_UNPACKED_BYTES = 200 * 1024**2
MOST_UNPACKED_FILES = 20_000
MOST_FILES_A_STUDENT = 40
NOT_THEIR_WORK = re.compile(r"\..*|__MACOSX|__pycache__|v?env|site-packages|node_modules")
OTHER_FORMS = (".zip", ".ipynb", ".rar", ".7z")
A_TEST = re.compile(r"test_.*|.*_test|conftest|setup")


@dataclass(frozen=True)
class Submission:
    name: str  # its path, as the teacher knows it
    root: Path = Path()
    files: tuple[Path, ...] = ()  # if there is a `function`, it is in the first
    function: str | None = None
    is_one_file: bool = False  # the other files are only what the first imports
    problem: str | None = None  # why there is nothing to run


class UnpackError(Exception):
    pass


class Collector:
    """Zips are unpacked into `scratch`, within one limit for them all."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._bytes_left, self._files_left = MOST_UNPACKED_BYTES, MOST_UNPACKED_FILES

    def collect(self, target: str) -> list[Submission]:
        file, _, function = target.rpartition(":")
        if not Path(target).exists() and file and re.fullmatch(r"\w+(\.\w+)?", function):
            return [one_file(target, Path(file), function)]
        try:
            path = self._opened(Path(target))
            if not path.is_dir():
                return [one_file(target, path)]
            folder = _past_wrappers(path)
            if not (members := _members_of_class(folder)):
                return [_project(target, folder)]
        except (UnpackError, OSError) as error:
            return [Submission(target, problem=_cannot_read(error))]
        prefix = Path(target, folder.relative_to(path))
        return [
            bot for member in members for bot in self._student(str(prefix / member.name), member)
        ]

    def _student(self, name: str, path: Path) -> list[Submission]:
        try:
            path = self._opened(path)
            if not path.is_dir():
                return [one_file(name, path)]
            zips = [entry for entry in _entries(path) if entry.suffix.lower() == ".zip"]
            if len(zips) == 1 and not any(_python_files(path)):
                path = self._opened(zips[0])
            folder = _past_wrappers(path)
            if len(bots := _separate_bots(folder)) > 1:
                return [one_file(str(Path(name, bot.name)), bot) for bot in bots]
            return [_project(name, folder)]
        except (UnpackError, OSError) as error:
            return [Submission(name, problem=_cannot_read(error))]

    def _opened(self, path: Path) -> Path:
        if path.suffix.lower() != ".zip" or not path.is_file():
            return path
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            with zipfile.ZipFile(path) as archive:
                self._unpack(archive, folder)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise UnpackError(f"it is damaged or has a password ({error})") from None
        return folder

    def _unpack(self, archive: zipfile.ZipFile, folder: Path) -> None:
        members = []
        for member in archive.infolist():
            parts = PurePosixPath(member.filename.replace("\\", "/")).parts
            # This drops ".." too, so nothing can land outside the folder.
            is_wanted = not any(NOT_THEIR_WORK.fullmatch(p) or p == "/" or ":" in p for p in parts)
            if parts and is_wanted and not member.is_dir():
                members.append((member, folder.joinpath(*parts)))
        # zipfile never reads past the size that a member declares.
        size = sum(member.file_size for member, _ in members)
        if size > self._bytes_left or len(members) > self._files_left:
            megabytes = MOST_UNPACKED_BYTES // 1024**2
            raise UnpackError(
                f"it would unpack to over {megabytes} MB or {MOST_UNPACKED_FILES:,} files"
            )
        self._bytes_left -= size
        self._files_left -= len(members)
        for member, path in members:
            path.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, path.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)


def _cannot_read(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or error
    return f"It cannot be read: {cause}. Unpack or copy it by hand."


def one_file(name: str, path: Path, function: str | None = None) -> Submission:
    if not path.is_file():
        return Submission(name, problem=f'There is no file "{path}". Check the path.')
    if path.suffix.lower() != ".py" and not function:
        return Submission(
            name, problem="It is not a .py file. Save its code as one, or use --command."
        )
    path = path.resolve()
    imported = (path.with_name(f"{module}.py") for module in sorted(Source([path]).imports))
    neighbours = filter(Path.is_file, imported)
    return Submission(name, path.parent, tuple(dict.fromkeys([path, *neighbours])), function, True)


def _project(name: str, folder: Path) -> Submission:
    folder = folder.resolve()
    files = sorted(_python_files(folder), key=lambda file: (len(file.parts), file))
    if not files:
        return Submission(name, problem="It holds no .py file.")
    return Submission(name, folder, tuple(files[:MOST_FILES_A_STUDENT]))


def _separate_bots(folder: Path) -> list[Path]:
    """The files that each hold a search of their own. We cannot tell which one is to be marked."""
    files = [entry for entry in _entries(folder) if _is_code(entry)][:MOST_FILES_A_STUDENT]
    sources = {file: Source([file]) for file in files}
    bots = {file: s for file, s in sources.items() if any(map(s.is_search, s.functions))}
    imported = {name for source in bots.values() for name in source.imports}
    return [file for file, s in bots.items() if file.stem not in imported and s.candidates()]


def _is_handed_in(path: Path) -> bool:
    """Work in a form that we cannot run still gets its row, so that no student is overlooked."""
    if path.suffix.lower() == ".txt" and path.is_file():
        with path.open("rb") as file:
            return re.search(rb"^def \w+\(", file.read(LARGEST_SOURCE_BYTES), re.M) is not None
    return path.is_dir() or _is_code(path) or path.suffix.lower() in OTHER_FORMS


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not NOT_THEIR_WORK.fullmatch(entry.name))


def _is_code(path: Path) -> bool:
    return path.suffix.lower() == ".py" and not A_TEST.fullmatch(path.stem)


def _python_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not NOT_THEIR_WORK.fullmatch(name)]
        paths = (Path(parent, name) for name in files if not NOT_THEIR_WORK.fullmatch(name))
        yield from (path for path in paths if _is_code(path) and path.is_file())


def _past_wrappers(folder: Path) -> Path:
    """A zip often holds one folder, with everything inside that."""
    while (
        len(entries := _entries(folder)) == 1
        and entries[0].is_dir()
        and not entries[0].is_symlink()
    ):
        folder = entries[0]
    return folder


def _members_of_class(folder: Path) -> list[Path]:
    """Each student's file, folder or zip; or nothing, if the folder is one student's project."""
    entries = _entries(folder)
    source = Source([entry for entry in entries if _is_code(entry)])
    members = [
        entry
        for entry in entries
        if entry.stem not in source.imports or entry.suffix.lower() == ".zip"
        if _is_handed_in(entry)
    ]
    if not source.trees:
        return members
    # Beside Python files, a folder of pictures is no student, and neither is a lone runner.
    members = [entry for entry in members if not entry.is_dir() or any(_python_files(entry))]
    is_linked = any(entry.stem in source.imports for entry in entries)
    own_bots = [e for e in members if e not in source.trees or Source([e]).candidates()]
    return members if len(own_bots if is_linked else members) > 1 else []
