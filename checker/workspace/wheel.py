"""Packs the checker that is running as a wheel, for machines that have nowhere to get it from."""

import importlib.metadata
import io
import stat
import tempfile
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

DISTRIBUTION = "bellman-katas"


def build(members: Mapping[str, bytes], without: Collection[str] = ()) -> tuple[str, bytes]:
    """The name and bytes of a wheel that has these files. `packing.py` chooses them.

    It needs the libraries that this checker does, but for those named in `without`.
    """
    unwanted = tuple(f"Requires-Dist: {library}" for library in without)
    installed, files = importlib.metadata.distribution(DISTRIBUTION), dict(members)
    name = f"{DISTRIBUTION.replace('-', '_')}-{installed.version}-py3-none-any.whl"
    with tempfile.TemporaryDirectory() as folder:
        with WheelFile(path := Path(folder, name), "w", zipfile.ZIP_STORED) as wheel:
            for part in ("METADATA", "WHEEL", "entry_points.txt"):
                lines = (installed.read_text(part) or "").splitlines(keepends=True)
                text = "".join(line for line in lines if not line.startswith(unwanted))
                files[f"{wheel.dist_info_path}/{part}"] = text.encode()
            for member, data in files.items():
                wheel.writestr(member, data)
        with zipfile.ZipFile(path) as archive:  # Once more, without the time of day.
            return name, zipped({member: archive.read(member) for member in archive.namelist()})


def contents(folder: Path, prefix: str) -> dict[str, bytes]:
    """A folder's source files, each under the name that it would have in `prefix`."""
    paths = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    return {
        f"{prefix}/{path.as_posix()}": (folder / path).read_bytes()
        for path in paths
        if not any(part in ("__pycache__", "_course") or part[0] == "." for part in path.parts)
    }


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always make the same zip. Scripts are executable."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts.
            member.external_attr = (stat.S_IFREG | (0o755 if data[:2] == b"#!" else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
