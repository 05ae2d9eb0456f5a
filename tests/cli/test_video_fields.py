import re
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


def test_detelecine_holds_through_noise_and_a_still_scene(pixkiln):
    """Case 59."""
    film = (
        "testsrc2=s=320x180:r=24000/1001,trim=end_frame=40,loop=24:1:20,setpts=N/FRAME_RATE/TB,fps=24000/1001"
    )
    coding = "-c:v mpeg2video -b:v 900k -bf 2 -flags +ilme+ildct -top 1"
    make(f"{film},pad=320:240:0:30,telecine,setfield=tff,noise=alls=12:allf=t", "grain.ts", coding)
    pixkiln("video grain.ts --detelecine -o out.y4m")
    assert " F24000:1001 " in header("out.y4m")
    assert len(decoded("out.y4m")) == 64 * 320 * 240 * 3 // 2


def test_auto_finds_bars_under_noise_that_the_codec_keeps_in_patches(pixkiln):
    make("testsrc2=s=320x144:d=1,pad=320:240:0:48,noise=alls=8:allf=t", "grain.ts", "-b:v 1M -bf 2")
    assert "cropped 48:48:0:0" in pixkiln("video grain.ts --auto -o out.y4m").stderr


def add_repeat_flags(path):
    """Makes 3:2 soft telecine of an MPEG-2 stream without B frames, which FFmpeg cannot."""
    stream = bytearray(Path(path).read_bytes())
    for found in re.finditer(rb"\x00\x00\x01\xb3", stream):
        stream[found.end() + 3] = stream[found.end() + 3] & 0xF0 | 4  # 29.97 frames a second
    for found in re.finditer(rb"\x00\x00\x01\xb5[\x10-\x1f]", stream):
        stream[found.end()] &= ~8  # progressive_sequence
    for number, found in enumerate(re.finditer(rb"\x00\x00\x01\xb5[\x80-\x8f]", stream)):
        top_first_and_repeats = (0x82, 0x00, 0x02, 0x80)[number % 4]
        stream[found.end() + 2] = stream[found.end() + 2] & ~0x82 | top_first_and_repeats
    Path(path).write_bytes(stream)


@pytest.mark.parametrize("flag", ["--detelecine", "--auto"])
def test_soft_telecine_gets_even_steps(pixkiln, flag):
    """Case 58."""
    make("testsrc2=s=160x120:r=24000/1001:d=1", "soft.m2v", "-bf 0")
    add_repeat_flags("soft.m2v")
    ffmpeg("-fflags +genpts -i soft.m2v -c copy soft.vob")
    pixkiln(f"video soft.vob {flag} -o out.mp4")
    times = times_of("out.mp4")
    assert times == pytest.approx([times[0] + n * 1001 / 24000 for n in range(24)], abs=0.001)


@pytest.mark.parametrize(("order", "words"), [("tff", "top field first"), ("bff", "bottom field first")])
def test_a_tape_without_a_flag_gets_a_notice_or_a_cure(pixkiln, order, words):
    """Case 60."""
    tape = f"testsrc2=s=320x240:r=50:d=1,interlace=scan={order},setfield=prog,format=yuv422p"
    make(tape, "vhs.avi", "-c:v huffyuv")
    assert "--auto" in pixkiln("video vhs.avi -o plain.y4m").stderr
    assert "--auto" not in pixkiln("video vhs.avi --deinterlace off -o plain.y4m").stderr
    said = pixkiln("video vhs.avi --auto -o out.y4m").stderr
    assert f"25 interlaced frames ({words}" in said.splitlines()[-1]
    pixkiln(f"video vhs.avi --field-order {order} -o told.y4m")
    assert decoded("out.y4m") == decoded("told.y4m") != decoded("plain.y4m")


def test_auto_gives_back_a_film_between_bars(pixkiln):
    make("testsrc2=s=320x176:r=24000/1001,trim=end_frame=32", "film.y4m")
    ffmpeg("-i film.y4m -vf pad=320:240:0:32,telecine,setfield=prog in.y4m")
    said = pixkiln("video in.y4m --auto -o out.y4m").stderr
    assert said.endswith("found 32 film frames (3:2 telecine, undone); cropped 32:32:0:0\n")
    assert decoded("out.y4m") == decoded("film.y4m")


def test_auto_leaves_progressive_frames_that_are_flagged_interlaced(pixkiln):
    make("testsrc2=s=320x240:d=1,setfield=bff", "in.y4m")
    assert "25 progressive frames" in pixkiln("video in.y4m --auto --deinterlace bwdif -o out.y4m").stderr
    assert decoded("out.y4m") == decoded("in.y4m")
