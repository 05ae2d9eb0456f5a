from pathlib import Path

import pytest
from video_tools import decoded, ffmpeg, ffmpeg_version, header, make, probe, times_of


def comparable(frames, count):
    """Releases of FFmpeg 7 and 8 have a bwdif that differs at the edges of the first and last frames."""
    size = len(frames) // count
    return frames[size:-size] if ffmpeg_version()[0] in (7, 8) else frames


@pytest.mark.parametrize("name", ["yadif", "bwdif"])
@pytest.mark.parametrize(
    ("pixels", "size", "order", "mode"),
    [("yuv420p", "163x91", "tff", 0), ("yuv420p", "160x96", "bff", 1), ("yuv422p10le", "70x43", "tff", 1)],
)
def test_deinterlacers_equal_ffmpeg(pixkiln, name, pixels, size, order, mode):
    make(
        f"testsrc=s={size}:d=0.2,format={pixels},noise=alls=20:allf=t",
        "in.nut",
        f"-pix_fmt {pixels} -c:v ffv1",
    )
    pixkiln(f"video in.nut --deinterlace {name} --field-order {order} {'--bob' * mode} -o out.yuv")
    expected = decoded("in.nut", f"-vf {name}={mode}:{order}:all")
    count = 10 if mode else 5
    assert comparable(Path("out.yuv").read_bytes(), count) == comparable(expected, count)


def test_bob_follows_the_flagged_field_order(pixkiln):
    make("testsrc2=s=320x240:r=50:d=1", "in.y4m", "-vf interlace=scan=bff:lowpass=0")
    pixkiln("video in.y4m --bob -o out.y4m")
    assert " F50:1 Ip " in header("out.y4m")
    assert comparable(decoded("out.y4m"), 50) == comparable(decoded("in.y4m", "-vf bwdif=1:bff"), 50)
    pixkiln("video in.y4m --bob --field-order TFF -o out.y4m")
    assert comparable(decoded("out.y4m"), 50) == comparable(decoded("in.y4m", "-vf bwdif=1:tff"), 50)


@pytest.mark.parametrize("flags", ["", "--deinterlace decomb", "--field-order tff"])
@pytest.mark.parametrize(
    "source",
    ["nullsrc=s=320x240:d=0.4,format=yuv420p,geq=lum=128+100*sin(X/3+Y*2.5):cb=128:cr=128", "testsrc2=d=1"],
)
def test_progressive_detail_is_left_alone(pixkiln, source, flags):
    make(source, "in.y4m")
    pixkiln(f"video in.y4m {flags} -o out.y4m")
    assert decoded("out.y4m") == decoded("in.y4m")


def test_without_deinterlacing_the_output_stays_interlaced(pixkiln):
    make("testsrc2=s=320x200:r=50:d=0.4", "in.y4m", "-vf interlace=scan=bff")
    pixkiln("video in.y4m --deinterlace off --width 170 -o out.mp4")
    first = probe("out.mp4", "-show_frames")["frames"][0]
    assert (first["height"], first["interlaced_frame"], first["top_field_first"]) == (108, 1, 0)


@pytest.mark.parametrize("telecine", ["telecine", "telecine=bottom:32"])
def test_detelecine_gives_back_the_film(pixkiln, telecine):
    make("testsrc2=s=320x240:r=24000/1001,trim=end_frame=48", "film.y4m")
    ffmpeg(f"-i film.y4m -vf {telecine} in.y4m")
    pixkiln("video in.y4m --detelecine -o out.y4m")
    assert " F24000:1001 Ip " in header("out.y4m")
    assert decoded("out.y4m") == decoded("film.y4m")


def test_detelecine_counts_through_an_opening_on_black(pixkiln):
    make("testsrc2=s=160x120:r=24,trim=end_frame=20,tpad=start=60", "film.y4m")
    ffmpeg("-i film.y4m -vf telecine -c:v mpeg2video -q:v 3 -flags +ildct+ilme in.mkv")
    pixkiln("video in.mkv --detelecine -o out.mp4")
    times = times_of("out.mp4")
    assert times == pytest.approx([times[0] + n / 24 for n in range(80)], abs=0.002)


def test_detelecine_keeps_the_rate_of_video(pixkiln):
    make("testsrc2=s=160x120:r=30:d=1", "in.y4m")
    assert "3:2" in pixkiln("video in.y4m --detelecine -o out.y4m").stderr
    assert " F30:1 " in header("out.y4m")
    assert decoded("out.y4m") == decoded("in.y4m")


def test_the_example_shows_a_frame_for_each_field(shell):
    lines = shell("own_frames").decode().splitlines()
    assert [int(line.split()[-1]) for line in lines] == [9 * field for field in range(8)]
