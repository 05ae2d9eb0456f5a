"""Tiny files that claim a size."""

import struct
import zlib

NONE, FAX4, LZW, JPEG, DEFLATE = 1, 4, 5, 7, 8


def tiff(width, height, compression=NONE, pages=1, circle=False, **more):
    numbers = {"bits": 258, "colours": 262, "samples": 277, "tile_width": 322, "tile_height": 323}
    offsets, counts = (324, 325) if "tile_width" in more else (273, 279)
    tags = {256: width, 257: height, 258: 8, 259: compression, 262: 1, offsets: 8, counts: 64}
    tags |= {numbers[name]: value for name, value in more.items()}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in sorted(tags.items()))
    directory = struct.pack("<H", len(tags)) + entries
    starts = [72 + page * (len(directory) + 4) for page in range(1, pages)] + [72 if circle else 0]
    chain = b"".join(directory + struct.pack("<I", start) for start in starts)
    return b"II*\0" + struct.pack("<I", 72) + bytes(range(128, 192)) + chain


def png(width, height):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(99))) + chunk(b"IEND")


def jpeg(width, height):
    """Progressive, for which the decoder keeps all coefficients."""
    frame = b"\xff\xc2" + struct.pack(">HBHHB3B", 11, 8, height, width, 1, 1, 0x11, 0)
    return b"\xff\xd8" + frame + b"\xff\xda\0\x08\1\1\0\0\0\0" + bytes(64) + b"\xff\xd9"


def exr(width, height, tail=b""):
    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value

    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channels = attribute("channels", "chlist", b"Y\0" + struct.pack("<4i", 2, 0, 1, 1) + b"\0")
    return b"v/1\1\2\0\0\0" + channels + attribute("dataWindow", "box2i", window) + tail + bytes(64)


def pnm(width, height):
    return f"P5 {width} {height} 255\n".encode() + bytes(64)


def bmp(width, height, runs=False):
    header = struct.pack("<IiiHHI5I", 40, width, height, 1, 8, runs, 0, 0, 0, 1, 0)
    return b"BM" + struct.pack("<III", 0, 0, 58) + header + bytes(4) + bytes(64)


def gif(width, height):
    size = struct.pack("<HH", width, height)
    return b"GIF89a" + size + b"\x80\0\0" + bytes(6) + b"," + bytes(4) + size + b"\0\2\2\x44\1\0;"


def webp(width, height):
    canvas = b"\2\0\0\0" + (width - 1).to_bytes(3, "little") + (height - 1).to_bytes(3, "little")
    return b"RIFF" + struct.pack("<I", 22) + b"WEBPVP8X" + struct.pack("<I", 10) + canvas


def y4m(width, height):
    return f"YUV4MPEG2 W{width} H{height} F25:1\nFRAME\n".encode() + bytes(64)


def avi(width, height):
    def chunk(name, content):
        return name + struct.pack("<I", len(content)) + content

    stream = chunk(b"strh", b"vidsMJPG" + struct.pack("<12I", 0, 0, 0, 1, 25, 0, 1, 0, 0, 0, 0, 0))
    stream += chunk(b"strf", struct.pack("<IiiHH4s5I", 40, width, height, 1, 24, b"MJPG", 0, 0, 0, 0, 0))
    header = chunk(b"LIST", b"hdrl" + chunk(b"avih", bytes(56)) + chunk(b"LIST", b"strl" + stream))
    return chunk(b"RIFF", b"AVI " + header + chunk(b"LIST", b"movi" + chunk(b"00dc", bytes(64))))
