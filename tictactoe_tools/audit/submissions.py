"""Turns the paths that a teacher gives into one submission for each student."""

import ast
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tictactoe_tools.audit.inside.source import LARGEST_SOURCE_BYTES, Function, Source

MOST_UNPACKED_BYTES = 200 * 1024**2
MOST_UNPACKED_FILES = 20_000
MOST_FILES_A_STUDENT = 40
NOT_THEIR_WORK = re.compile(r"\..*|__MACOSX|__pycache__|v?env|site-packages|node_modules")
CODE = (".py", ".ipynb")
OTHER_FORMS = (".zip", ".rar", ".7z")
A_TEST = re.compile(r"test_.*|.*_test|conftest|setup")
# Canvas names each file, and Moodle each student's folder.
CANVAS = re.compile(r"(.+?)(?:_late)?_(\d+)_\d+_(.+?)(?:-\d+| \(\d+\))?(\.\w+)", re.IGNORECASE)
MOODLE = re.compile(r"_\d+_assignsubmission_.*")
REPOSITORY = re.compile(r"\.git(ignore)?|readme\.md|licen[cs]e.*", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    name: str  # its path, as the teacher knows it
    root: Path = Path()
    files: tuple[Path, ...] = ()  # if there is a `function`, it is in the first
    function: str | None = None
    among: tuple[str, ...] = ()  # or else it is one of these, each as file:name
    problem: str | None = None  # why there is nothing to run
    student: str = ""


class Collector:
    """Zips are unpacked into `scratch`, within one limit for them all."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._bytes_left, self._files_left = MOST_UNPACKED_BYTES, MOST_UNPACKED_FILES

    def collect(self, target: str, is_one_student: bool) -> list[Submission]:
        file, _, function = target.rpartition(":")
        if not Path(target).exists() and file and re.fullmatch(r"\w+(\.\w+)?", function):
            return one_file(target, Path(file), function)
        try:
            folder = _past_wrappers(path := self._opened(Path(target)))
            members = folder.is_dir() and _members_of_class(self._by_student(folder))
        except OSError as error:
            return [Submission(target, problem=_cannot_read(error))]
        if is_one_student or not members:
            return self._student(target, folder)
        prefix = Path(target, folder.relative_to(path))
        return [
            replace(bot, student=MOODLE.sub("", member.name if member.is_dir() else member.stem))
            for member in members
            for bot in self._student(str(prefix / member.name), member)
        ]

    def _by_student(self, folder: Path) -> Path:
        """Canvas's files in a folder for each student, under the names that their imports use."""
        named = {entry: CANVAS.fullmatch(entry.name) for entry in _entries(folder)}
        if 2 * sum(map(bool, named.values())) <= len(named):
            return folder
        sorted_out = Path(tempfile.mkdtemp(dir=self._scratch))
        people = {match[2]: match[1] for match in named.values() if match}
        for entry, match in named.items():  # in order, so that a later version wins
            copy = sorted_out / entry.name
            if match:
                number = f"_{match[2]}" if [*people.values()].count(match[1]) > 1 else ""
                copy = sorted_out / (match[1] + number) / (match[3] + match[4])
                copy.parent.mkdir(exist_ok=True)
            (shutil.copytree if entry.is_dir() else shutil.copyfile)(entry, copy)
        return sorted_out

    def _student(self, name: str, path: Path) -> list[Submission]:
        try:
            if (path := self._opened(path)).is_dir():
                zips = [entry for entry in _entries(path) if entry.suffix.lower() == ".zip"]
                if len(zips) == 1 and not any(_python_files(path)):
                    path = self._opened(zips[0])
                return _project(name, _past_wrappers(path))
        except OSError as error:
            return [Submission(name, problem=_cannot_read(error))]
        return one_file(name, path)

    def _opened(self, path: Path) -> Path:
        if path.suffix.lower() != ".zip" or not path.is_file():
            return path
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            with zipfile.ZipFile(path) as archive:
                self._unpack(archive, folder)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise OSError(f"it is damaged or has a password ({error})") from None
        return folder

    def _unpack(self, archive: zipfile.ZipFile, folder: Path) -> None:
        for member in archive.infolist():
            member.filename = member.filename.replace("\\", "/")
        parts = {m: m.filename.split("/") for m in archive.infolist() if m.filename[:1] != "/"}
        members = [m for m in parts if not any(map(NOT_THEIR_WORK.fullmatch, parts[m]))]
        # zipfile never reads past the size that a member declares.
        size = sum(member.file_size for member in members)
        if size > self._bytes_left or len(members) > self._files_left:
            limits = f"{MOST_UNPACKED_BYTES // 1024**2} MB or {MOST_UNPACKED_FILES:,} files"
            raise OSError(f"it would unpack to over {limits}")
        self._bytes_left -= size
        self._files_left -= len(members)
        archive.extractall(folder, members)  # which lets nothing land outside the folder


def _cannot_read(error: OSError) -> str:
    return f"It cannot be read: {error.strerror or error}. Unpack or copy it by hand."


def one_file(name: str, path: Path, function: str | None = None) -> list[Submission]:
    if not path.is_file():
        return [Submission(name, problem=f'There is no file "{path}". Check the path.')]
    if path.suffix.lower() not in CODE and not function:
        return [Submission(name, problem="It is not a .py file. Save it as one, or use --command.")]
    path = path.resolve()
    imported = (path.with_name(f"{module}.py") for module in sorted(Source([path]).imports))
    files = tuple(dict.fromkeys([path, *filter(Path.is_file, imported)]))
    whole = Submission(name, path.parent, files, function)
    return [whole] if function else _each_search(whole, path)


def _project(name: str, folder: Path) -> list[Submission]:
    folder = folder.resolve()
    if not (files := sorted(_python_files(folder), key=lambda file: (len(file.parts), file))):
        return [Submission(name, problem="It holds no .py file. Hand in the code as one.")]
    return _each_search(Submission(name, folder, tuple(files[:MOST_FILES_A_STUDENT])))


def _each_search(whole: Submission, main: Path | None = None) -> list[Submission]:
    """We cannot tell which search is to be marked, so each gets a verdict. Copies get one."""
    source = Source(list(whole.files))
    # A file that only runs a bot from beside it has none of its own.
    groups = source.bots(main if source.candidates(main) else None)
    bots = list({_fingerprint(source, group): group for group in groups[::-1]}.values())[::-1]
    found = []
    for group in bots:
        name, paths = whole.name, [bot[0].path for bot in bots if bot]
        if len(set(paths)) > 1:
            name = str(Path(name, group[0].path.relative_to(whole.root)))
        if group and paths.count(group[0].path) > 1:
            name += f":{group[0].name}"
        found.append(replace(whole, name=name, among=tuple(f"{f.path}:{f.name}" for f in group)))
    return found


def _fingerprint(source: Source, group: list[Function]) -> frozenset[str]:
    used = {f for first in group[:1] for f in (first, *source.reached_from(first))}
    return frozenset(ast.unparse(function.node) for function in used)


def _is_handed_in(path: Path) -> bool:
    """Work in a form that we cannot run still gets its row, so that no student is overlooked."""
    if path.suffix.lower() == ".txt" and path.is_file():
        with path.open("rb") as file:
            return re.search(rb"^def \w+\(", file.read(LARGEST_SOURCE_BYTES), re.M) is not None
    return path.is_dir() or _is_code(path) or path.suffix.lower() in OTHER_FORMS


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not NOT_THEIR_WORK.fullmatch(entry.name))


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in CODE and not A_TEST.fullmatch(path.stem)


def _python_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not NOT_THEIR_WORK.fullmatch(name)]
        paths = (Path(parent, name) for name in files if not NOT_THEIR_WORK.fullmatch(name))
        yield from (path for path in paths if _is_code(path) and path.is_file())


def _past_wrappers(folder: Path) -> Path:
    """A zip often holds one folder, with everything inside that."""
    while folder.is_dir() and len(inside := _entries(folder)) == 1:
        if not inside[0].is_dir() or inside[0].is_symlink():
            break
        folder = inside[0]
    return folder


def _members_of_class(folder: Path) -> list[Path]:
    """Each student's file, folder or zip; or nothing, if the folder is one student's project."""
    entries = _entries(folder)
    source = Source([entry for entry in entries if _is_code(entry)])
    members = [e for e in entries if e.stem not in source.imports or e.suffix.lower() == ".zip"]
    members = list(filter(_is_handed_in, members))
    is_repository = any(REPOSITORY.fullmatch(entry.name) for entry in folder.iterdir())
    if is_repository and len(_project("", folder)) == 1:  # however many folders hold a copy
        return []
    if not source.trees:
        return members
    # Beside Python files, a folder of pictures is no student, and neither is a lone runner.
    members = [entry for entry in members if not entry.is_dir() or any(_python_files(entry))]
    is_linked = any(entry.stem in source.imports for entry in entries)
    own_bots = [e for e in members if e not in source.trees or Source([e]).candidates()]
    return members if len(own_bots if is_linked else members) > 1 else []
