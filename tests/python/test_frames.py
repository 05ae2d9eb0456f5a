import os
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import pixkiln as pk

FFMPEG = "ffmpeg -v error -y"


def pictures(count):
    return np.random.default_rng(1).integers(0, 256, (count, 18, 26, 3), np.uint8)


def test_frames_are_upright_rgb_with_the_files_own_times(shell):
    Path("in.rgb").write_bytes(pictures(30).tobytes())
    source = "-f rawvideo -pix_fmt rgb24 -s 26x18 -r 30000/1001 -i in.rgb"
    shell(f"{FFMPEG} {source} -vf \"select='lt(n,5)+not(mod(n,7))'\" -fps_mode vfr -c:v png in.mov")
    numbers = [0, 1, 2, 3, 4, 7, 14, 21, 28]
    clip = pk.frames("in.mov", in_rotation=90)
    assert (clip.width, clip.height, clip.time_base) == (18, 26, Fraction(1, 30000))
    frames = list(clip)
    assert [frame.exact_time for frame in frames] == [Fraction(1001 * n, 30000) for n in numbers]
    assert [frame.time for frame in frames] == [1001 * n / 30000 for n in numbers]
    for frame, picture in zip(frames, pictures(30)[numbers], strict=True):
        assert np.array_equal(frame.image, np.rot90(picture, -1))
    assert [frame.time for frame in pk.frames("in.mov", start=0.1, end="0:00.4")] == [
        frame.time for frame in frames[3:6]
    ]
    with pk.frames("in.mov", rate=Fraction(5, 2), format="gray", width=12) as clip:
        assert [(frame.exact_time, frame.image.shape) for frame in clip][1] == (Fraction(2, 5), (8, 12))


def test_frames_that_are_written_come_back_with_their_times():
    times = [Fraction(0), Fraction(1001, 30000), Fraction(1, 2), Fraction(301, 600)]
    with pk.FrameWriter("out.mov", codec="png", rate=10) as writer:
        for picture, time in zip(pictures(5), [*times, None], strict=True):
            writer.write(picture, time)
        with pytest.raises(pk.ArgumentError, match="must come after"):
            writer.write(pictures(1)[0], 0.25)
        assert os.listdir() == []
    frames = list(pk.frames("out.mov"))
    assert [frame.exact_time for frame in frames] == [*times, times[-1] + Fraction(1, 10)]
    assert np.array_equal([np.asarray(frame.image) for frame in frames], pictures(5))


def test_a_writer_that_is_left_by_an_exception_leaves_nothing():
    def write(*images):
        with pk.FrameWriter("out.mp4", web=True) as writer:
            for image in images:
                writer.write(image)

    with pytest.raises(pk.ArgumentError, match="f32"):
        write(pictures(1)[0], np.zeros((18, 26), np.float32))
    with pytest.raises(pk.FileError, match="no frames"):
        write()
    assert os.listdir() == []
    write(*pictures(2))
    assert len(list(pk.frames("out.mp4"))) == 2
    for options, words in [({"codec": "h264"}, "no use for codec="), ({"format": "nv12"}, "one image")]:
        with pytest.raises(pk.ArgumentError, match=words):
            pk.frames("out.mp4", **options)


def test_video_takes_several_clips_with_the_commands_options(shell):
    sound = "-f lavfi -i sine=d=1 -map 0 -map 1 -map 1 -c:a flac"
    shell(f"{FFMPEG} -f lavfi -i testsrc2=s=64x48:d=1 {sound} a.mkv")
    Path("b.mkv").write_bytes(b"no clip")
    with pytest.warns(pk.Notice, match="b.mkv"):
        report = pk.video(
            ["a.mkv", "b.mkv"], "out/", web=True, start=0.2, end="0.6", rate=50, audio_tracks=[2]
        )
    assert [(clip.output, clip.frames) for clip in report.clips] == [
        (Path("out/a.mp4"), 20),
        (Path("out/b.mp4"), 0),
    ]
    assert report.failures == [report.clips[1].error]
    probe = ["ffprobe", "-v", "error", "-show_entries", "stream=codec_name", "-of", "csv=p=0", "out/a.mp4"]
    assert subprocess.check_output(probe).split() == [b"h264", b"aac"]
