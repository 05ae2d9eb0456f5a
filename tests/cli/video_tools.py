"""FFmpeg, as the maker of inputs and the judge of outputs."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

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


def codecs_of(path):
    return [stream["codec_name"] for stream in probe(path)["streams"] if stream["codec_type"] != "data"]


def marked(seconds, rate=25, sound_rate=48000):
    """FFmpeg's two inputs for a clip that flashes and beeps at 0.4 s past each second.

    The brightness of each frame's left half is 16 and twice its number.
    """
    picture = f"nullsrc=s=64x48:r={rate}:d={seconds},format=yuv420p,geq=cb=128:cr=128"
    picture += f":lum='if(lt(X,32),16+mod(2*N,200),if(eq(mod(N,{rate}),{rate}*0.4),235,16))'"
    sound = f"aevalsrc='0.5*sin(2000*PI*t)*between(mod(t,1),0.4,0.6)':s={sound_rate}:d={seconds}"
    return f'-f lavfi -i "{picture}" -f lavfi -i "{sound}"'


def pictures_of(path):
    """Of a marked() clip."""
    return np.frombuffer(decoded(path, "-pix_fmt yuv420p"), np.uint8).reshape(-1, 72, 64)


def numbers_of(path):
    """The numbers of a marked() clip's frames, which count to 99."""
    return [round((frame[16:32, 8:24].mean() - 16) / 2) for frame in pictures_of(path)]


def frame_times(path, stream="v"):
    entries = f"-select_streams {stream} -show_entries frame=best_effort_timestamp_time"
    return [float(frame.get("best_effort_timestamp_time", "nan")) for frame in probe(path, entries)["frames"]]


def sound_of(path, track=0):
    """All channels mixed, at 48 kHz, played one sample after another."""
    return np.frombuffer(ffmpeg(f"-i {path} -map 0:a:{track} -ac 1 -ar 48000 -f f32le -"), np.float32)


def beeps_of(path, track=0):
    """When each beep starts, for a player that does not look at timestamps after the first."""
    loud = np.flatnonzero(abs(sound_of(path, track)) > 0.1)
    starts = loud[np.diff(loud, prepend=-48000) > 4800]
    return list(starts / 48000 + frame_times(path, f"a:{track}")[0])


def flashes_of(path):
    bright = pictures_of(path)[:, 24, 48] > 128
    return [time for time, is_bright in zip(frame_times(path), bright, strict=True) if is_bright]


def assert_in_step(path, count, track=0):
    flashes = flashes_of(path)
    assert len(flashes) == count
    assert beeps_of(path, track) == pytest.approx(flashes, abs=0.002)


def pitch_of(samples):
    return np.argmax(abs(np.fft.rfft(samples))) * 48000 / len(samples)


def cues_of(path, track=0):
    """Each one's start, end and text."""
    text = ffmpeg(f"-i {path} -map 0:s:{track} -f srt -").decode().replace("\r", "")
    found = re.findall(r"00:(\d\d):([\d,]+) --> 00:(\d\d):([\d,]+)\n(.*?)\n\n", text, re.DOTALL)
    return [
        (
            *(60 * int(m) + float(s.replace(",", ".")) for m, s in (cue[:2], cue[2:4])),
            re.sub("</?font.*?>", "", cue[4]),
        )
        for cue in found
    ]


def peak_kilobytes(command):
    job = subprocess.Popen(shlex.split(command))
    _, status, usage = os.wait4(job.pid, 0)
    assert status == 0
    return usage.ru_maxrss
