"""FFmpeg, as the maker of inputs and the judge of outputs."""

import json
import re
import shlex
import subprocess
from pathlib import Path

FFMPEG = "ffmpeg -v error -y -filter_threads 1"


def ffmpeg(arguments):
    return subprocess.run(shlex.split(f"{FFMPEG} {arguments}"), check=True, stdout=subprocess.PIPE).stdout


def ffmpeg_version():
    """Such as (7, 1)."""
    return tuple(int(number) for number in re.search(rb"(\d+)\.(\d+)", ffmpeg("-version")).groups())


def make(source, path, options=""):
    ffmpeg(f'-f lavfi -i "{source}" {options} {path}')


def decoded(path, options=""):
    return ffmpeg(f"-i {path} -map 0:v:0 {options} -fps_mode passthrough -f rawvideo -")


def probe(path, options="-show_streams -show_chapters -show_format"):
    command = shlex.split(f"ffprobe -v error -of json -count_packets {options} {path}")
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def video_of(path, *keys):
    stream = probe(path)["streams"][0]
    return [stream.get(key) for key in keys]


def times_of(path, stream="v"):
    packets = probe(path, f"-select_streams {stream} -show_entries packet=pts_time")["packets"]
    return sorted(float(packet["pts_time"]) for packet in packets)


def header(path):
    return Path(path).read_bytes().split(b"\n")[0].decode()


def greatest_difference(first, second):
    return max(abs(a - b) for a, b in zip(first, second, strict=True))
