"""Turns the paths that a teacher gives into one submission for each student."""

import ast
import re
import shutil
import tempfile
import zipfile
import zlib
from collections import Counter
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
# How course sites name what they pack: a student's name and id, and then any file of theirs.
COURSE_SITES = [
    re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"),  # Moodle
    re.compile(r"(?P<name>.+?)_assignsubmission_[a-z]+_?(?P<id>)(?P<file>.*)"),  # its default team
    *(
        re.compile(rf"{student}_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)")  # Canvas
        for student in (
            r"(?:LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})",
            r"(?P<name>.*?)(?i:_late)?_(?P<id>\d+)",
        )
    ),
]
COPY_NUMBER = re.compile(r"(?:-\d+| \(\d+\))(?=\.\w+$)")  # added to a file that is handed in again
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
    belongings: tuple[Path, ...] = ()  # all else in `root` that is this student's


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
            path = self._opened(Path(target))
            folder = _past_wrappers(path)
            by_site = folder.is_dir() and not is_one_student and self._by_student(folder)
            members = by_site or (folder.is_dir() and _members_of_class(folder))
        except OSError as error:
            return [Submission(target, problem=_cannot_read(error))]
        if is_one_student or not members:
            return self._student(target, folder)
        prefix = Path(target, folder.relative_to(path))
        # Beside a class's files may lie a library for them all, but nobody's data.
        shared = [entry for entry in _entries(folder) if _is_code(entry) and entry not in members]
        stems = Counter(member.stem for member in members)
        students = {m: m.stem if m.is_file() and stems[m.stem] == 1 else m.name for m in members}
        return [
            replace(bot, student=students[member])
            for member in members
            for bot in self._student(str(prefix / member.name), member, shared)
        ]

    def _by_student(self, folder: Path) -> list[Path]:
        """A course site's download as a folder for each id, with the files' own names."""
        named = {entry: _student_of(entry) for entry in _entries(folder)}
        matches = [match for match in named.values() if match]
        if 2 * len(matches) < len(named):
            return []
        sorted_out = Path(tempfile.mkdtemp(dir=self._scratch))
        for entry, match in named.items():  # in order, so that a later version wins
            copy = sorted_out / entry.name
            if match:
                own = sorted_out / f"{match['name']}_{match['id']}".rstrip("_")
                own.mkdir(exist_ok=True)
                copy = own / COPY_NUMBER.sub("", match["file"])
            if entry.is_dir():
                shutil.copytree(entry, copy, symlinks=True, dirs_exist_ok=True)
            elif match or _is_handed_in(entry):
                shutil.copyfile(entry, copy)
        return _entries(sorted_out)

    def _student(self, name: str, path: Path, beside: list[Path] | None = None) -> list[Submission]:
        try:
            if (path := self._opened(path)).is_dir():
                zips = [entry for entry in _entries(path) if entry.suffix.lower() == ".zip"]
                if len(zips) == 1 and not any(_python_files(path)):
                    path = self._opened(zips[0])
                return _project(name, _past_wrappers(path))
        except OSError as error:
            return [Submission(name, problem=_cannot_read(error))]
        return one_file(name, path, beside=beside)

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


def _student_of(entry: Path) -> re.Match[str] | None:
    return next(filter(None, (site.fullmatch(entry.name) for site in COURSE_SITES)), None)


def _cannot_read(error: OSError) -> str:
    return f"It cannot be read: {error.strerror or error}. Unpack or copy it by hand."


def one_file(
    name: str, path: Path, function: str | None = None, beside: list[Path] | None = None
) -> list[Submission]:
    """It takes along what it imports or names of the files `beside` it; by default, of all."""
    if not path.is_file():
        return [Submission(name, problem=f'There is no file "{path}". Check the path.')]
    if path.suffix.lower() not in CODE and not function:
        return [Submission(name, problem="It is not a .py file. Save it as one, or use --command.")]
    path = path.resolve()
    files, beside = [path], _entries(path.parent) if beside is None else beside
    beside = [path.with_name(entry.name) for entry in beside]
    for file in files:  # it grows, since those may import others
        imports = Source([file]).imports
        wanted = (entry for entry in beside if entry.name.removesuffix(".py") in imports)
        files += [f for entry in wanted for f in _python_files(entry) if f not in files]
    literals = Source(files).literals
    named = (entry for entry in beside if repr(entry.name) in literals and entry.is_file())
    whole = Submission(name, path.parent, tuple(files), function, belongings=tuple(named))
    return [whole] if function else _each_search(whole, path)


def _project(name: str, folder: Path) -> list[Submission]:
    folder = folder.resolve()
    if not (files := sorted(_python_files(folder), key=lambda file: (len(file.parts), file))):
        return [Submission(name, problem="It holds no .py file. Hand in the code as one.")]
    read, own = tuple(files[:MOST_FILES_A_STUDENT]), tuple(_files_in(folder))
    return _each_search(Submission(name, folder, read, belongings=own))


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
        among = tuple(f"{f.path.relative_to(whole.root).as_posix()}:{f.name}" for f in group)
        found.append(replace(whole, name=name, among=among))
    return found


def _fingerprint(source: Source, group: list[Function]) -> frozenset[str]:
    used = {f for first in group[:1] for f in source.parts_of(first)}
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


def _files_in(path: Path) -> Iterator[Path]:
    """A link may lead to somebody else's work, so it is left out."""
    if not path.is_symlink():
        for entry in _entries(path) if path.is_dir() else ():
            yield from _files_in(entry)
        yield from [path] * path.is_file()


def _python_files(path: Path) -> Iterator[Path]:
    return filter(_is_code, _files_in(path))


def _past_wrappers(folder: Path) -> Path:
    """A zip often holds one folder, with everything inside that."""
    while folder.is_dir() and len(inside := _entries(folder)) == 1:
        if not inside[0].is_dir() or inside[0].is_symlink() or _student_of(inside[0]):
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
    # A student keeps their row, even if another's file imports theirs.
    imported = [e for e in source.trees if e not in members and Source([e]).candidates()]
    return sorted(members + imported) if len(own_bots if is_linked else members) > 1 else []
