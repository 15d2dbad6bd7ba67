"""Picture files, sound and unsound."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

# Like no turn or flip of itself.
SHAPE = np.array([[1, 1, 1], [1, 0, 0]], bool)


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return io.BytesIO(file.getvalue())


def photo_of(cells, scale=32):
    return Image.fromarray(~np.kron(cells, np.ones((scale, scale), bool))).convert("L")


def claiming(width, height):
    """A PNG of one pixel, whose header says otherwise."""
    data = bytearray(saved(Image.new("L", (1, 1))).getvalue())
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


NOISE = Image.fromarray(np.random.default_rng(1).integers(256, size=(64, 64), dtype=np.uint8))
