"""--start, --end and --rate."""

import os
from pathlib import Path

import numpy as np
import pytest
from video_tools import (
    assert_in_step,
    cues_of,
    decoded,
    ffmpeg,
    frame_times,
    make,
    marked,
    numbers_of,
    probe,
    sound_of,
    video_of,
)

H264 = "-c:v libx264 -qp 4 -g 20 -x264-params open-gop=1:scenecut=0"


@pytest.mark.parametrize(
    ("source", "options", "output"),
    [
        ("in.mp4", f"{H264} -c:a aac", "out.mp4"),
        ("in.mp4", f"{H264} -c:a aac", "out.mkv"),
        ("in.mkv", f"{H264} -c:a flac", "out.mkv"),
        ("in.mkv", "-c:v libx264 -qp 4 -g 40 -x264-params intra-refresh=1 -c:a pcm_s16le", "out.mp4"),
        ("in.mp4", f"{H264} -c:a libopus", "out.mp4"),
        ("in.mov", f"{H264} -c:a pcm_s16le", "out.mov"),
        ("in.avi", "-c:v mpeg4 -q 1 -c:a pcm_s16le", "out.mkv"),
    ],
)
def test_a_cut_is_exact_to_the_frame_and_the_sound_goes_with_it(pixkiln, source, options, output):
    ffmpeg(f"{marked(8)} {options} {source}")
    pixkiln(f"video {source} --start 0:05.24 --end 7 --codec-option qp=0 -o {output}")
    assert numbers_of(output) == list(range(31, 75))
    assert frame_times(output) == pytest.approx([n / 25 for n in range(44)], abs=0.001)
    assert_in_step(output, 2)
    # FFmpeg plays all of MP4's last packet, though the file says to stop inside it.
    assert 1.758 < len(sound_of(output)) / 48000 < 1.76 + (0.022 if output == "out.mp4" else 0.002)


def test_a_cut_counts_through_the_joins_of_a_recording(pixkiln, shell):
    Path("in.ts").write_bytes(2 * ffmpeg(f"{marked(3)} -c:v mpeg2video -q 1 -bf 2 -c:a aac -f mpegts -"))
    pixkiln("video in.ts -o whole.mkv")
    start = frame_times("whole.mkv")[100] - frame_times("whole.mkv")[0]
    pixkiln(f"video in.ts --start {start} --codec-option qp=0 -o out.mp4")
    shell(f"cat in.ts | pixkiln video - --start {start} --codec-option qp=0 -o piped.mp4")
    assert numbers_of("out.mp4") == numbers_of("piped.mp4") == list(range(25, 75))


def test_a_cut_reads_nothing_that_lies_far_from_it(pixkiln):
    make("testsrc2=s=64x48:d=60", "in.mp4", "-c:v libx264 -preset ultrafast -g 25")
    expected = decoded("in.mp4", "-vf trim=start_frame=1250:end_frame=1275")
    data = bytearray(Path("in.mp4").read_bytes())
    for share in (0.2, 0.92):
        at = int(data.rindex(b"moov") * share)
        data[at : at + 4000] = bytes(4000)
    Path("in.mp4").write_bytes(data)
    pixkiln("video in.mp4 -o out.yuv", 1)
    assert pixkiln("video in.mp4 --start 50 --end 51 -o out.yuv").stderr == ""
    assert Path("out.yuv").read_bytes() == expected


def test_frames_at_a_cut_are_deinterlaced_as_they_are_without_it(pixkiln, shell):
    make("testsrc2=s=64x48:r=50:d=2,interlace", "in.y4m")
    pixkiln("video in.y4m --deinterlace bwdif --bob -o whole.yuv")
    size = 64 * 48 * 3 // 2
    expected = Path("whole.yuv").read_bytes()[51 * size : 61 * size]
    cut = "--deinterlace bwdif --bob --start 1.02 --end 1.22 -o out.yuv"
    for command in (f"pixkiln video in.y4m {cut}", f"cat in.y4m | pixkiln video - {cut}"):
        shell(command)
        assert Path("out.yuv").read_bytes() == expected


@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_subtitles_and_chapters_are_cut_to_match(pixkiln, output):
    cues = [(0, 1, "gone"), (1, 6, "begun"), (6, 7, "whole"), (7, 9, "cut"), (9, 10, "late")]
    Path("in.srt").write_text(
        "".join(f"1\n00:00:{a:02},000 --> 00:00:{b:02},000\n{text}\n\n" for a, b, text in cues)
    )
    Path("in.txt").write_text(
        ";FFMETADATA1\n"
        + "".join(f"[CHAPTER]\nTIMEBASE=1/1\nSTART={a}\nEND={b}\ntitle={t}\n" for a, b, t in cues)
    )
    ffmpeg("-f lavfi -i color=s=64x48:d=10 -i in.srt -i in.txt -map_chapters 2 -g 10 -c:s srt in.mkv")
    pixkiln(f"video in.mkv --start 5 --end 8 -o {output}")
    expected = [(0, 1, "begun"), (1, 2, "whole"), (2, 3, "cut")]
    assert cues_of(output) == expected
    chapters = probe(output)["chapters"]
    assert [(float(c["start_time"]), float(c["end_time"]), c["tags"]["title"]) for c in chapters] == expected


def test_a_cut_inside_a_still_picture_starts_with_that_picture(pixkiln):
    ffmpeg(f"{marked(5)} -vf \"select='not(between(n,11,99))'\" -fps_mode vfr -c:v ffv1 -c:a flac in.mkv")
    pixkiln("video in.mkv --start 2 --end 4.1 --codec ffv1 -o out.mkv")
    assert numbers_of("out.mkv") == [10, 0, 1, 2]
    assert frame_times("out.mkv") == pytest.approx([0, 2, 2.04, 2.08])


def test_a_cut_that_holds_nothing_is_refused(pixkiln):
    make("color=s=64x48:d=1", "in.mp4")
    for flags, words in [
        ("--start 5", "lasts 1.00 s"),
        ("--start 0.5 --end 0:00.5", "must come after"),
        ("--start 1:75", "[H:]M:S"),
        ("--end=-1", "[H:]M:S"),
        ("--rate 0", "a number or a fraction"),
    ]:
        assert words in pixkiln(f"video in.mp4 {flags} -o out.mkv", 2).stderr
    assert os.listdir() == ["in.mp4"]


@pytest.mark.parametrize(("rate", "stated"), [("50", "50/1"), ("12.5", "25/2"), ("23.976", "24000/1001")])
def test_a_constant_rate_shows_the_nearest_frame_and_keeps_the_length(pixkiln, rate, stated):
    ffmpeg(f"{marked(2)} -c:v ffv1 -c:a flac in.mkv")
    pixkiln(f"video in.mkv --rate {rate} --codec-option qp=0 -o out.mp4")
    assert video_of("out.mp4", "r_frame_rate", "avg_frame_rate") == [stated, stated]
    times = np.array(frame_times("out.mp4"))
    assert len(times) == round(2 * float(rate))
    assert abs(np.array(numbers_of("out.mp4")) / 25 - times).max() < 0.0206


def test_a_constant_rate_evens_out_a_variable_one(pixkiln):
    make("testsrc2=s=64x48:r=30:d=2,select='lt(t,1)+not(mod(n,3))'", "in.mkv", "-fps_mode vfr -c:v ffv1")
    assert pixkiln("video in.mkv --rate 30 -o out.y4m").stderr == ""
    size = 64 * 48 * 3 // 2
    frames = decoded("in.mkv")
    shown = [*range(30), *(30 + n // 3 for n in range(28))]
    assert decoded("out.y4m")[: 58 * size] == b"".join(frames[n * size : (n + 1) * size] for n in shown)
