"""Reads the arrays out of a CTranslate2 model.bin, which its library has no call for."""

import mmap
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TYPES = ("<f4", "i1", "<i2", "<i4", "<f2", "<u2")  # the last stands for bfloat16


def stored_weights(file: Path, prefix: str) -> dict[str, NDArray[Any]]:
    """Those whose names begin with `prefix`, without it. Floats are all float32.

    Whole numbers stay in the file, and take memory only where they are read.
    """
    with file.open("rb") as data:
        mapped = memoryview(mmap.mmap(data.fileno(), 0, access=mmap.ACCESS_READ))

        def take(layout: str) -> tuple[Any, ...]:
            return struct.unpack(f"<{layout}", data.read(struct.calcsize(f"<{layout}")))

        def text() -> str:
            return data.read(*take("H")).rstrip(b"\0").decode()

        take("I"), text(), take("I")  # the format's version, the kind of model, its revision
        arrays = {}
        for _ in range(*take("I")):
            name = text()
            shape = take("{}I".format(*take("B")))
            kind, size = take("BI")
            if name.startswith(prefix):
                array = np.frombuffer(mapped[data.tell() :][:size], _TYPES[kind]).reshape(shape)
                arrays[name] = _widened(array)
            data.seek(size, 1)
        for alias, name in [(text(), text()) for _ in range(*take("I"))]:
            if name in arrays:
                arrays[alias] = arrays[name]
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype == np.uint16:
        return (array.astype(np.uint32) << 16).view(np.float32)
    return array if array.dtype.kind == "i" else array.astype(np.float32)
