"""Finds the files of a problem's package, in a folder or an archive."""

import os
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ._errors import RequestError

MAX_FILES = 200_000
MAX_FILE_BYTES = 1 << 30
MAX_PACKAGE_BYTES = 8 << 30
LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".svn"}


class _Entry(NamedTuple):
    name: str
    size: int
    mode: int
    # It has one of these.
    content: IO[bytes] | None = None
    link: str = ""


class _Budget:
    def __init__(self) -> None:
        self._files = self._bytes = 0

    def spend(self, name: str, size: int) -> None:
        self._files += 1
        self._bytes += size
        if size > MAX_FILE_BYTES or self._files > MAX_FILES or self._bytes > MAX_PACKAGE_BYTES:
            raise RequestError(
                f"{name!r} is past the limit of 1 GiB a file, or 8 GiB and 200,000 files a package",
                "RESOURCE_EXHAUSTED",
            )


def _is_litter(name: str) -> bool:
    return name in LITTER or name.startswith(("._", ".#")) or name.endswith(":Zone.Identifier")


def _zip_entries(path: Path) -> Iterator[_Entry]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            name, mode = member.filename.replace("\\", "/"), member.external_attr >> 16
            if name.endswith("/"):
                continue
            with archive.open(member) as content:
                if stat.S_ISLNK(mode):
                    yield _Entry(name, 0, mode, link=os.fsdecode(content.read(4096)))
                else:
                    yield _Entry(name, member.file_size, mode, content)


def _tar_entries(path: Path) -> Iterator[_Entry]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile():
                yield _Entry(member.name, member.size, member.mode, archive.extractfile(member))
            elif member.issym():
                yield _Entry(member.name, 0, member.mode, link=member.linkname)
            elif member.islnk():
                target = os.path.relpath(member.linkname, os.path.dirname(member.name) or ".")
                yield _Entry(member.name, 0, member.mode, link=target)


def _unpack(archive: Path, root: Path) -> None:
    budget = _Budget()
    for entry in _tar_entries(archive) if tarfile.is_tarfile(archive) else _zip_entries(archive):
        if any(map(_is_litter, PurePosixPath(entry.name).parts)):
            continue
        budget.spend(entry.name, entry.size)
        path = Path(os.path.realpath(root / entry.name))
        if root not in path.parents:
            raise RequestError(f"{entry.name!r} is a path that leaves the archive")
        path.parent.mkdir(parents=True, exist_ok=True)
        if entry.content is None:
            path.symlink_to(entry.link)
            continue
        with path.open("wb") as file:
            shutil.copyfileobj(entry.content, file)
        path.chmod(0o700 if entry.mode & 0o111 else 0o600)


def _walk(folders: tuple[Path, ...], prefix: str, budget: _Budget) -> Iterator[tuple[str, Path]]:
    """`folders` leads from the package's own to the one that is listed."""
    for entry in sorted(folders[-1].iterdir()):
        if _is_litter(entry.name):
            continue
        name, path = prefix + entry.name, Path(os.path.realpath(entry))
        # A package that someone else made must not send off a private file.
        if not path.is_relative_to(folders[0]) or ".git" in path.relative_to(folders[0]).parts:
            raise RequestError(
                f"{name!r} is a link out of the package; replace it by a copy, or use `juiz import`"
            )
        if path in folders or not path.exists():
            raise RequestError(f"{name!r} is a link that loops or leads nowhere")
        if path.is_dir():
            if entry.is_symlink():
                budget.spend(name, 0)
            yield from _walk((*folders, path), name + "/", budget)
        elif path.is_file():
            budget.spend(name, 0 if entry.is_symlink() else path.stat().st_size)
            yield name, path


def package_name(path: Path) -> str:
    return Path(os.path.abspath(path)).name if path.is_dir() else path.stem.removesuffix(".tar")


@contextmanager
def open_package(path: Path) -> Iterator[dict[str, Path]]:
    """Gives the place on disk of each file, by its path in the package."""
    if path.is_dir():
        yield dict(_walk((path.resolve(),), "", _Budget()))
        return
    with tempfile.TemporaryDirectory(prefix="juiz-") as folder:
        root = Path(folder).resolve()
        try:
            _unpack(path, root)
        # zipfile raises RuntimeError for a password, or for a compression that it lacks.
        except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError) as error:
            raise RequestError(f"{path} cannot be read as a zip or tar archive: {error}") from None
        yield dict(_walk((root,), "", _Budget()))
