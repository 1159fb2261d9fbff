"""Values as plain data: a line of JSON, then the bytes of the arrays that it mentions.

Decoding builds only numbers, containers, arrays and the few MODELS, so a reply can't run code,
and an object that claims to equal everything arrives as a description of itself.
"""

import io
import json
import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import IO, Any

import numpy as np

from checker.models import MDP, CarRental
from checker.runtime.child.sampling import RECIPES

MARK = b"\x1e"  # Starts a message. Any other line is what Python printed as it crashed.
MAX_LINE = 4_000_000
MAX_BYTES = 128_000_000
MAX_ITEMS = 100_000
MODELS: dict[str, Any] = {kind.__name__: kind for kind in (MDP, CarRental, *RECIPES)}
FIELDS = {kind: [field.name for field in fields(kind)] for kind in MODELS.values()}
PLAIN = {type(None), str, float, bool}  # JSON has these as they are, and all but huge ints.
CONTAINERS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict)}
_to_json = json.JSONEncoder(check_circular=False).encode


@dataclass(frozen=True)
class Foreign:
    """Stands for a value that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


def flatten(value: Any) -> tuple[Any, list[bytes]]:
    """A value as a tree for JSON, and the bytes of its arrays. Nothing in it is shared."""
    blobs: list[bytes] = []
    return _encode(value, blobs), blobs


def pack(value: Any) -> bytes:
    """A value as one message. Equal messages mean equal values."""
    tree, blobs = flatten(value)
    line = _to_json([[len(blob) for blob in blobs], tree]).encode()
    return b"".join([MARK, line, b"\n", *blobs])


def unpack(line: bytes, stream: IO[bytes], trusted: bool = False) -> Any:
    """The value of the message that starts with `line` and goes on in `stream`.

    Unless it is `trusted` to come from the runner, an MDP is validated, and NumPy's scalars become
    Python's, so that checks see one kind.
    """
    sizes, tree = json.loads(line.removeprefix(MARK).decode())
    if min(sizes, default=0) < 0 or sum(sizes) > MAX_BYTES:
        raise ValueError("the message is too large")
    return _decode(tree, [stream.read(size) for size in sizes], trusted)


def unpack_result(message: bytes) -> Any:
    """The value of a whole message from a worker."""
    stream = io.BytesIO(message)
    return unpack(stream.readline(MAX_LINE), stream)


def copied(value: Any) -> Any:
    """A value as it would arrive in a worker."""
    return _decode(*flatten(value), trusted=True)


def _encode(value: Any, blobs: list[bytes]) -> Any:
    kind = type(value)  # The commonest kinds come first: a grader sends millions of them.
    if kind in PLAIN or (kind is int and value.bit_length() < 64):
        return value
    if kind is np.ndarray and value.dtype.kind in "biuf":
        blobs.append(value.tobytes())
        return ["array", value.dtype.str, value.shape, len(blobs) - 1]
    if kind in (list, tuple) and len(value) <= MAX_ITEMS:
        return [kind.__name__, *[_encode(item, blobs) for item in value]]
    for model, names in FIELDS.items():
        if isinstance(value, model):
            return [model.__name__, *[_encode(getattr(value, name), blobs) for name in names]]
    match value:
        case np.ndarray() if value.dtype.kind in "biuf":
            return _encode(np.asarray(value), blobs)
        case list() | tuple() | set() | frozenset() | range() | dict() if len(value) > MAX_ITEMS:
            return ["foreign", f"{type(value).__name__} of {len(value):,} items"]
        case list() | tuple() | set() | frozenset() | range():
            name = next((n for n, kind in CONTAINERS.items() if isinstance(value, kind)), "list")
            return [name, *(_encode(item, blobs) for item in value)]
        case dict():
            return ["dict", *(_encode(item, blobs) for item in value.items())]
        case bytes():
            blobs.append(value)
            return ["bytes", len(blobs) - 1]
        case str():
            return str(value)
        case np.generic() if value.dtype.kind in "biuf":
            return ["scalar", _encode(np.asarray(value), blobs)]
        case Integral() if int(value).bit_length() > 1000:
            return math.inf if int(value) > 0 else -math.inf
        case Integral():
            return int(value)
        case Real():
            return float(value)
        case np.ndarray():
            return _encode(value.tolist(), blobs)
        case Foreign():
            return ["foreign", value.description]
    if hasattr(type(value), "__array__") and not isinstance(value, np.generic):
        return _encode(np.asarray(value), blobs)
    return ["foreign", f"{type(value).__name__} object"]


def _decode(tree: Any, blobs: list[bytes], trusted: bool) -> Any:
    if type(tree) in PLAIN or type(tree) is int:
        return tree
    match tree:
        case ["array", code, shape, index] if (dtype := np.dtype(code)).kind in "biuf":
            return np.frombuffer(blobs[index], dtype).reshape(shape).copy()
        case ["bytes", index]:
            return blobs[index]
        case ["foreign", description]:
            return Foreign(str(description)[:80])
        case [name, *branches]:
            parts = [_decode(branch, blobs, trusted) for branch in branches]
            if name in CONTAINERS:
                return CONTAINERS[name](parts)
            if name == "MDP" and trusted:
                return _known_mdp(parts)
            if name in MODELS:
                return MODELS[name](*parts)
            if name == "scalar":
                return parts[0][()] if trusted else parts[0].item()
    raise ValueError("the message is not plain data")


def _known_mdp(parts: list[Any]) -> MDP:
    """Validating it again would take longer than most of the calls that it is sent for."""
    mdp = object.__new__(MDP)
    vars(mdp).update(zip(FIELDS[MDP], parts))
    for array in (mdp.P, mdp.R, mdp.terminal, mdp.legal):
        array.setflags(write=False)
    return mdp
