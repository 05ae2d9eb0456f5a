import os
import random
import re
import resource
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import pytest
from video_tools import codecs_of, decoded, ffmpeg, ffmpeg_version, make, probe, times_of, video_of

CLIP = "testsrc2=s=160x90:d=0.4"
MP4_HOLDS_PCM = ffmpeg_version() >= (6, 1)
needs_crops = pytest.mark.skipif(ffmpeg_version() < (7, 1), reason="FFmpeg reads a container's crop from 7.1")


@pytest.fixture
def _film():
    Path("in.srt").write_text("1\n00:00:00,200 --> 00:00:00,900\nGrüße\n")
    Path("in.txt").write_text(
        ";FFMETADATA1\ntitle=Ä film\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=10\ntitle=One\n"
    )
    sources = "-f lavfi -i testsrc2=s=160x90:d=2 -f lavfi -i sine=d=2 -i in.srt -i in.txt"
    streams = "-map 1 -map 0 -map 1 -map 2 -c:a:0 flac -c:a:1 pcm_s16le -metadata:s:a:0 language=deu"
    ffmpeg(f"{sources} {streams} -map_metadata 3 -c:v ffv1 -c:s copy in.mkv")


@pytest.mark.usefixtures("_film")
def test_sound_subtitles_and_chapters_are_copied(pixkiln):
    assert pixkiln("video in.mkv -o out.MKV").stderr == ""
    assert codecs_of("out.MKV") == ["h264", "flac", "pcm_s16le", "subrip"]
    found = probe("out.MKV")
    assert found["streams"][1]["tags"]["language"] == "deu"
    assert (found["format"]["tags"]["title"], found["chapters"][0]["tags"]["title"]) == ("Ä film", "One")
    for stream in ["a:0", "a:1", "s"]:
        assert ffmpeg(f"-i out.MKV -map 0:{stream} -c copy -f md5 -") == ffmpeg(
            f"-i in.mkv -map 0:{stream} -c copy -f md5 -"
        )
    for stream in ["v", "a:0", "s"]:
        assert times_of("out.MKV", stream) == times_of("in.mkv", stream)


@pytest.mark.usefixtures("_film")
def test_what_an_output_cannot_hold_is_converted_or_named(pixkiln):
    warnings = pixkiln("video in.mkv -o out.mp4").stderr
    assert "pcm_s16le) is encoded as aac" in warnings
    assert "left out" not in warnings
    assert codecs_of("out.mp4") == ["h264", "flac", "aac", "mov_text"]
    assert len(probe("out.mp4")["chapters"]) == 1
    assert "flac), " in pixkiln("video in.mkv -o out.y4m").stderr
    assert "flac" not in pixkiln("video in.mkv --audio none -o out.y4m").stderr


@pytest.mark.parametrize(("channels", "warning"), [(1, ""), (2, ""), (6, "5.1 is assumed"), (9, "no sound")])
def test_pcm_that_names_no_speakers_is_copied_to_mp4_or_refused(pixkiln, channels, warning):
    Path("in.pcm").write_bytes(random.Random(1).randbytes(2 * channels * 19200))
    sound = f"-guess_layout_max 0 -f s16le -ar 48000 -ch_layout {channels}C -i in.pcm"
    ffmpeg(f"-f lavfi -i {CLIP} {sound} -c:a copy in.mkv")
    if not MP4_HOLDS_PCM:
        warning = "no sound"
    said = pixkiln("video in.mkv --audio copy -o out.mp4", int(warning == "no sound")).stderr
    assert warning in said if warning else said == ""
    if warning != "no sound":
        assert ffmpeg("-i out.mp4 -map 0:a -c copy -f s16le -") == Path("in.pcm").read_bytes()


def test_the_empty_packets_of_theora_are_no_damage(pixkiln, shell):
    # Not every build of FFmpeg has the encoder, so each one on PATH is tried.
    encode = "-v quiet -f lavfi -i testsrc2=s=64x48:r=5:d=1,fps=25 -c:v libtheora in.ogv"
    shell(f"type -aP ffmpeg | while read -r ffmpeg; do $ffmpeg -nostdin {encode} || true; done")
    assert pixkiln("video in.ogv --codec ffv1 -o out.mkv").stderr == ""
    assert decoded("out.mkv") == decoded("in.ogv")
    assert 5 <= len(times_of("out.mkv")) < 25


def test_other_empty_packets_are_dropped_frames_and_get_a_warning(pixkiln):
    make(CLIP, "in.mov", "-c:v mjpeg")
    data = bytearray(Path("in.mov").read_bytes())
    last_size = data.rindex(b"stsz") + 16 + 4 * 9
    struct.pack_into(">I", data, last_size, 0)
    Path("in.mov").write_bytes(data)
    assert "taken for dropped frames" in pixkiln("video in.mov -o out.y4m").stderr
    assert video_of("out.y4m", "nb_read_packets") == ["9"]


def make_cropped(top, bottom, left, right):
    """FFmpeg cannot be told to write a crop, so Matroska's elements for it take the place of a title."""
    edges = {0xBB: top, 0xAA: bottom, 0xCC: left, 0xDD: right}
    crop = b"".join(bytes([0x54, element, 0x81, pixels]) for element, pixels in edges.items())
    make(CLIP, "whole.mkv", f"-c:v ffv1 -write_crc32 0 -metadata:s:v title={'x' * (len(crop) - 3)}")
    data = bytearray(Path("whole.mkv").read_bytes())
    video = re.search(rb"\xe0(\x01\0{6}.|[\x80-\xff])\xb0\x81\xa0", data, re.DOTALL)
    data[video.end(1) - 1] += len(crop)
    data[video.end(1) : video.end(1)] = crop
    Path("in.mkv").write_bytes(data.replace(b"\x53\x6e\x8d" + b"x" * 13, b""))


@needs_crops
@pytest.mark.parametrize("output", ["out.mkv", "out.y4m"])
def test_a_containers_crop_is_applied_and_goes(pixkiln, output):
    make_cropped(8, 2, 6, 20)
    codec = "--codec ffv1" if output == "out.mkv" else ""
    assert pixkiln(f"video in.mkv {codec} -o {output}").stderr == ""
    assert video_of(output, "width", "height", "side_data_list") == [134, 80, None]
    assert video_of(output, "sample_aspect_ratio") == video_of("in.mkv", "sample_aspect_ratio")
    assert decoded(output) == decoded("in.mkv") == decoded("whole.mkv", "-vf crop=134:80:6:8")


@needs_crops
def test_a_containers_crop_splits_no_chroma_sample(pixkiln):
    make_cropped(3, 2, 5, 0)
    assert "2:2:4:0 is applied" in pixkiln("video in.mkv -o out.y4m").stderr
    assert decoded("out.y4m") == decoded("whole.mkv", "-vf crop=156:86:4:2")


@pytest.mark.parametrize(
    ("source", "codec", "output"),
    [("in.mkv", "libopus", "out.mkv"), ("in.mp4", "aac", "out.mkv"), ("in.ts", "aac", "out.mp4")],
)
def test_late_video_stays_in_step_with_its_sound(pixkiln, source, codec, output):
    def lag(path):
        return times_of(path)[0] - times_of(path, "a")[0]

    ffmpeg(f"-itsoffset 0.2 -f lavfi -i {CLIP} -f lavfi -i sine=d=0.6 -fps_mode vfr -c:a {codec} {source}")
    pixkiln(f"video {source} -o {output}")
    assert lag(output) == pytest.approx(lag(source), abs=0.002)


@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_variable_timestamps_are_kept(pixkiln, output):
    make("testsrc2=s=160x120:r=30:d=2,select='lt(t,1)+not(mod(n,3))'", "in.mkv", "-fps_mode vfr -c:v ffv1")
    pixkiln(f"video in.mkv -o {output}")
    assert times_of(output) == pytest.approx(times_of("in.mkv"), abs=0.001)
    assert "variable timestamps" in pixkiln("video in.mkv -o out.y4m").stderr
    assert video_of("out.y4m", "nb_read_packets") == ["40"]


# The first two rows of a track's display matrix: the three turns, and two mirrorings.
@pytest.mark.parametrize(
    "matrix",
    [
        (0, -1, 1, 0),
        (-1, 0, 0, -1),
        (0, 1, -1, 0),
        (1, 0, 0, -1),
        (0, 1, 1, 0),
    ],
)
def test_a_rotation_flag_turns_the_pixels_and_goes(pixkiln, matrix):
    make(CLIP, "plain.mp4")
    data = bytearray(Path("plain.mp4").read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    Path("in.mp4").write_bytes(data)
    pixkiln("video in.mp4 --codec-option qp=0 -o out.mp4")
    assert video_of("out.mp4", "width", "side_data_list") == [160 if a else 90, None]
    assert decoded("out.mp4") == decoded("in.mp4")


@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_hdr_tags_and_metadata_pass(pixkiln, output):
    display = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
    tags = "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc -pix_fmt yuv420p10le"
    make(
        CLIP,
        "in.mp4",
        f"{tags} -c:v libx265 -x265-params log-level=0:master-display={display}:max-cll=900,300",
    )
    assert pixkiln(f"video in.mp4 --codec HEVC -o {output}").stderr == ""
    keys = ["pix_fmt", "color_primaries", "color_transfer", "color_space"]
    assert video_of(output, *keys) == video_of("in.mp4", *keys)
    first = probe(output, "-read_intervals %+#1 -show_frames")["frames"][0]
    for holder in [first, probe(output)["streams"][0]]:
        found = {key: value for data in holder["side_data_list"] for key, value in data.items()}
        assert (found["max_content"], found["max_average"]) == (900, 300)
        assert "max_luminance" in found


def test_joined_recordings_of_two_sizes_become_one_clip(pixkiln):
    parts = [
        ffmpeg(f"-f lavfi -i testsrc2=s={size}:d=1 -c:v libx264 -f mpegts -")
        for size in ["160x90", "320x180"]
    ]
    Path("in.ts").write_bytes(b"".join(parts))
    assert "become" in pixkiln("video in.ts -o out.mkv").stderr
    assert video_of("out.mkv", "width", "height") == [160, 90]
    assert times_of("out.mkv") == pytest.approx([n / 25 for n in range(50)])


@pytest.mark.parametrize(
    ("pixels", "codec", "planar"),
    [("pal8", "png", "gbrp"), ("rgb48be", "png", "gbrp16le"), ("yuva420p", "ffv1", "yuv420p")],
)
def test_other_pixel_formats_are_read(pixkiln, pixels, codec, planar):
    make("testsrc=s=51x31:d=0.08", "in.mkv", f"-pix_fmt {pixels} -c:v {codec}")
    pixkiln(f"video in.mkv --format {planar} -o out.yuv")
    through = "format=rgb24," if pixels == "pal8" else ""
    assert Path("out.yuv").read_bytes() == decoded("in.mkv", f"-vf {through}format={planar}")


def test_an_odd_size_stays_and_plays(pixkiln):
    make("testsrc=s=161x91:d=0.08", "in.y4m", "-pix_fmt yuv420p")
    assert "yuv444p" in pixkiln("video in.y4m -o out.mp4").stderr
    assert video_of("out.mp4", "width", "height", "nb_read_packets") == [161, 91, "2"]


def test_a_container_may_come_through_a_pipe_or_have_any_name(pixkiln, shell):
    make(CLIP, "in.mkv")
    assert shell("cat in.mkv | pixkiln video - -o - | ffmpeg -v error -i - -f rawvideo -") == decoded(
        "in.mkv"
    )
    shutil.copy("in.mkv", "concat:100%d é.png")
    pixkiln("video 'concat:100%d é.png' -o 'tee:out %d.mp4'")
    assert video_of("'file:tee:out %d.mp4'", "nb_read_packets") == ["10"]


FAILURES = [
    ("in.mkv --codec h999", 2, "no video encoder 'h999'"),
    ("in.mkv --codec huffyuv", 2, "mp4 cannot hold"),
    ("in.mkv --codec-option speediness=1", 2, "no option 'speediness'"),
    ("in.mkv --codec-option x264-params=ref=2:speediness=1", 2, "speediness"),
    ("in.mkv --codec-option x264-params=ref=many", 2, "ref = many"),
    ("in.mkv --codec hevc --codec-option x265-params=speediness=1", 2, "speediness"),
    ("in.mkv --audio h999", 2, "auto, copy, none"),
    ("in.mkv --audio wmav2", 2, "mp4 cannot hold wmav2"),
    ("in.mkv --codec-option crf", 2, "KEY=VALUE"),
    ("in.mkv --format yuv444p16", 2, "choose one of"),
    ("in.mkv --codec-option profile=nonsense", 1, "cannot encode"),
    ("cut.mkv", 1, "cut short"),
    ("sound.wav", 1, "no video stream"),
    ("file://in.mkv", 1, "local files"),
]


def test_a_failure_is_named_and_leaves_no_output(pixkiln):
    make("testsrc2=s=160x90:d=2", "in.mkv", "-c:v ffv1")
    make("sine=d=0.1", "sound.wav")
    data = Path("in.mkv").read_bytes()
    Path("cut.mkv").write_bytes(data[: len(data) // 2])
    for call, status, words in FAILURES:
        assert words in pixkiln(f"video {call} -o out.mp4", status).stderr
        assert sorted(os.listdir()) == ["cut.mkv", "in.mkv", "sound.wav"]


def test_a_full_disk_leaves_no_output():
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    make("testsrc2=d=1", "in.y4m")
    command = ["pixkiln", "video", "in.y4m", "--codec", "ffv1", "-o", "out.mkv"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size, check=False)
    assert (done.returncode, os.listdir()) == (1, ["in.y4m"])
    assert "out.mkv: cannot write" in done.stderr
