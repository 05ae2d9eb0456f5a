import os
import signal
import subprocess
from pathlib import Path

import pytest
from video_tools import FFMPEG, decoded, greatest_difference, header, make, video_of

FRAME = b"FRAME\n" + bytes(range(96))


@pytest.fixture
def _clip(shell):
    shell(f"{FFMPEG} -f lavfi -i testsrc2=s=320x180:d=0.4 -pix_fmt yuv420p clip.y4m")


@pytest.mark.usefixtures("_clip")
@pytest.mark.parametrize("name", ["point", "bilinear", "bicubic", "lanczos", "spline36"])
def test_y4m_equals_zscale(pixkiln, shell, name):
    pixkiln(f"video clip.y4m --size 214x98 --filter {name} -o out.yuv")
    assert Path("out.yuv").read_bytes() == shell(
        f"{FFMPEG} -i clip.y4m -vf zscale=214:98:f={name} -f rawvideo -"
    )


@pytest.mark.usefixtures("_clip")
def test_raw_nv12_is_cropped_and_scaled_like_zscale(pixkiln, shell):
    shell(f"{FFMPEG} -i clip.y4m -pix_fmt nv12 -f rawvideo clip.nv12")
    pixkiln("video clip.nv12 --raw NV12:320X180@29.97 --crop 10:20:6:14 --width 450 -o out.y4m")
    assert header("out.y4m") == "YUV4MPEG2 W450 H226 F30000:1001 Ip A0:0 C420mpeg2"
    chain = "format=yuv420p,crop=300:150:6:10,zscale=450:226:f=lanczos"
    expected = shell(f"{FFMPEG} -f rawvideo -pix_fmt nv12 -s 320x180 -i clip.nv12 -vf {chain} -f rawvideo -")
    assert shell(f"{FFMPEG} -i out.y4m -f rawvideo -") == expected


def test_odd_nv12_becomes_planar_and_back(pixkiln, shell):
    shell(f"{FFMPEG} -f lavfi -i testsrc=s=321x241:d=0.12 -pix_fmt nv12 -f rawvideo odd.nv12")
    pixkiln("video odd.nv12 --raw nv12:321x241 -o planar.yuv")
    source = "-f rawvideo -pix_fmt nv12 -s 321x241 -i odd.nv12"
    assert Path("planar.yuv").read_bytes() == shell(f"{FFMPEG} {source} -pix_fmt yuv420p -f rawvideo -")
    pixkiln("video planar.yuv --raw i420:321x241 --format nv12 -o back.yuv")
    assert Path("back.yuv").read_bytes() == Path("odd.nv12").read_bytes()


@pytest.mark.usefixtures("_clip")
def test_pipes_work_between_two_ffmpegs(shell):
    decode, encode = f"{FFMPEG} -i clip.y4m -f yuv4mpegpipe -", f"{FFMPEG} -i - -f rawvideo -"
    piped = shell(f"{decode} | pixkiln video - --height 90 -o - | {encode}")
    assert piped == shell(f"{FFMPEG} -i clip.y4m -vf zscale=160:90:f=lanczos -f rawvideo -")


def test_tags_and_the_displayed_shape_are_kept(pixkiln):
    Path("in.y4m").write_bytes(b"YUV4MPEG2 W8 H8 F24000:1001 It A32:27 C420paldv XCOLORRANGE=FULL\n" + FRAME)
    pixkiln("video in.y4m --size 16x8 --deinterlace off -o out.y4m")
    assert header("out.y4m") == "YUV4MPEG2 W16 H8 F24000:1001 It A16:27 C420paldv XCOLORRANGE=FULL"


@pytest.mark.parametrize("start", [b"YUV4MPEG2 H8  W8 c420JPEG \r\n", b"YUV4MPEG2 W8 H8 F0:0 I? C420\n\n"])
def test_a_header_may_be_written_in_other_ways(pixkiln, start):
    Path("in.y4m").write_bytes(start + FRAME + FRAME.replace(b"FRAME", b"FRAME Ip", 1) + b"\n")
    pixkiln("video in.y4m -o out.Y4M")
    assert Path("out.Y4M").read_bytes() == b"YUV4MPEG2 W8 H8 F25:1 Ip A0:0 C420jpeg\n" + 2 * FRAME


@pytest.mark.parametrize(
    ("content", "flags", "status", "words"),
    [
        (b"YUV4MPEG2 W8 H8\n" + FRAME + FRAME[:50], "", 1, "inside frame 2"),
        (bytes(100), "--raw nv12:8x8", 1, "inside frame 2"),
        (b"YUV4MPEG2 W8 H8\n" + FRAME + b"JUNK\n", "", 1, "frame 2 does not start"),
        (b"YUV4MPEG2 W8 H8 C444alpha\n", "", 1, "C444alpha"),
        (b"YUV4MPEG2 W40000 H40000\n" + FRAME, "", 1, "inside frame 1"),
        (b"YUV4MPEG2 W900000 H900000\n", "", 1, "limit"),
        (bytes(96), "", 1, "--raw"),
        (bytes(96), "--raw nv12:8", 2, "FORMAT:WxH"),
        (bytes(96), "--raw nv12:8x8 --crop 1:0:0:0", 2, "even"),
        (bytes(96), "--raw nv12:8x8 --format nv12", 2, "planar"),
        (bytes(96), "--raw nv12:8x8 --codec ffv1", 2, ".mkv"),
        (bytes(96), "--raw nv12:8x8 --matrix bt999", 2, "bt709"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(pixkiln, content, flags, status, words):
    Path("in").write_bytes(content)
    assert words in pixkiln(f"video in {flags} -o out.y4m", status).stderr
    assert os.listdir() == ["in"]


def test_full_range_is_kept_and_tagged_or_mapped(pixkiln):
    make(
        "nullsrc=s=256x64:d=0.2,format=yuv420p,geq=lum=X:cb=128:cr=128,setrange=full",
        "in.y4m",
        "-color_range pc",
    )
    pixkiln("video in.y4m --codec ffv1 -o kept.mkv")
    assert video_of("kept.mkv", "color_range") == ["pc"]
    assert decoded("kept.mkv")[:256] == bytes(range(256))
    pixkiln("video in.y4m --range TV -o mapped.y4m")
    assert video_of("mapped.y4m", "color_range") == ["tv"]
    assert decoded("mapped.y4m")[:256] == bytes(round(16 + 219 * v / 255) for v in range(256))


def test_the_matrix_tag_is_honoured_and_can_be_overridden(pixkiln):
    red = "nullsrc=s=1280x720:d=0.04,format=yuv420p,geq=lum=63:cb=102:cr=240"
    # FFmpeg 7 would convert untagged frames, and 5 takes the tags only from the options.
    make(
        f"{red},setparams=colorspace=bt709:range=tv", "in.mkv", "-c:v ffv1 -colorspace bt709 -color_range tv"
    )
    assert pixkiln("video in.mkv --format rgb24 -o out.yuv").stderr == ""
    assert Path("out.yuv").read_bytes() == bytes([255, 1, 0]) * 1280 * 720
    pixkiln("video in.mkv --in-matrix BT.601 --format rgb24 -o out.yuv")
    assert Path("out.yuv").read_bytes()[:3] == bytes([233, 0, 2])


@pytest.mark.usefixtures("_clip")
def test_an_untagged_matrix_follows_the_size_and_is_announced(pixkiln):
    assert "bt601 is assumed" in pixkiln("video clip.y4m --format rgb24 -o out.yuv").stderr
    expected = decoded(
        "clip.y4m", "-vf zscale=f=lanczos:min=170m:rin=limited:cin=center,format=gbrp -pix_fmt rgb24"
    )
    assert greatest_difference(Path("out.yuv").read_bytes(), expected) <= 1


def test_a_new_size_keeps_the_old_matrix_through_y4m(pixkiln):
    make("color=s=1280x720:d=0.04", "in.y4m")
    assert "will assume bt601" in pixkiln("video in.y4m --width 640 -o small.y4m").stderr
    pixkiln("video small.y4m -o small.mp4")
    assert video_of("small.mp4", "color_space") == ["bt709"]


@pytest.mark.parametrize("pixels", ["yuv420p10le", "yuv422p", "yuv444p16le", "gray12le"])
def test_y4m_of_any_format_passes_unchanged(pixkiln, pixels):
    make("testsrc=s=52x31:d=0.08", "in.y4m", f"-pix_fmt {pixels} -strict -1")
    pixkiln("video in.y4m -o out.y4m")
    assert video_of("out.y4m", "pix_fmt") == [pixels]
    assert decoded("out.y4m") == decoded("in.y4m")


def test_auto_crop_keeps_scenes_that_fill_the_frame(pixkiln):
    bar = "h=24:c=black:t=fill:enable='lt(t,1.6)'"
    make(f"testsrc2=s=320x180:d=2,drawbox={bar},drawbox=y=156:{bar}", "in.y4m")
    pixkiln("video in.y4m --crop auto -o out.y4m")
    assert decoded("out.y4m") == decoded("in.y4m")


def test_auto_crop_keeps_a_blue_underscore(pixkiln):
    make("testsrc2=s=320x160:d=0.2,pad=320:180,drawbox=40:166:12:2:blue:fill", "in.y4m")
    pixkiln("video in.y4m --crop auto -o out.y4m")
    assert video_of("out.y4m", "width", "height") == [320, 168]


def test_auto_crop_keeps_the_aspect_and_works_on_a_pipe(shell):
    make("testsrc2=s=720x360:d=0.4,pad=720:480:0:60,fade=in:0:5,setsar=32/27", "in.y4m")
    shell("cat in.y4m | pixkiln video - --crop AUTO -o out.y4m")
    assert video_of("out.y4m", "width", "height", "sample_aspect_ratio") == [720, 360, "32:27"]
    assert decoded("out.y4m") == decoded("in.y4m", "-vf crop=720:360")


def test_memory_does_not_grow_with_the_clip():
    def peak_kilobytes(frames):
        source = subprocess.Popen(
            ["head", "-c", str(frames * 320 * 270), "/dev/zero"], stdout=subprocess.PIPE
        )
        command = ["pixkiln", "video", "-", "--raw", "nv12:320x180", "--width", "160", "-o", "-"]
        command += ["--detelecine", "--deinterlace", "bwdif"]
        job = subprocess.Popen(command, stdin=source.stdout, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(job.pid, 0)
        assert (status, source.wait()) == (0, 0)
        return usage.ru_maxrss

    peak_kilobytes(2)  # The compiler's memory would hide any growth.
    assert peak_kilobytes(6000) < peak_kilobytes(1000) + 5000


def test_ctrl_c_on_a_silent_pipe_leaves_nothing():
    job = subprocess.Popen(
        ["pixkiln", "video", "-", "--raw", "nv12:64x64", "-o", "out.y4m"], stdin=subprocess.PIPE
    )
    # More than a pipe holds, so the job is under way once this returns.
    job.stdin.write(bytes(6144 * 100))
    job.stdin.flush()
    job.send_signal(signal.SIGINT)
    assert job.wait(60) == -signal.SIGINT
    job.stdin.close()
    assert os.listdir() == []
