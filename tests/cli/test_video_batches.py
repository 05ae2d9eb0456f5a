"""Several clips into a folder, and --web."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from video_tools import assert_in_step, codecs_of, ffmpeg, make, marked, probe, video_of

CLIP = "testsrc2=s=64x48:d=0.2"


def report_lines():
    return [json.loads(line) for line in Path("report.jsonl").read_text().splitlines()]


@pytest.fixture
def _folder():
    os.makedirs("in/more")
    for name in ("clip 10.MOV", "clip 2.avi"):
        make(CLIP, f"'in/{name}'")
    make(CLIP, "in/unnamed", "-f nut")
    make(CLIP, "in/poster.png", "-frames 1")
    make("sine=d=0.1", "in/music.wav")
    Path("in/clip 3.mp4").write_bytes(b"no clip")
    Path("in/.DS_Store").write_bytes(b"x")


@pytest.mark.usefixtures("_folder")
def test_a_folder_of_clips_goes_on_past_a_bad_one_and_can_be_resumed(pixkiln):
    said = pixkiln("video in --width 32 --report report.jsonl -o out/", 1).stderr
    assert sorted(os.listdir("out")) == ["clip 10.mov", "clip 2.mkv", "unnamed.mkv"]
    assert video_of("'out/clip 2.mkv'", "width", "nb_read_packets") == [32, "5"]
    assert "in/clip 3.mp4: this is not a clip" in said
    lines = report_lines()
    assert [line["file"] for line in lines] == [
        "in/clip 2.avi",
        "in/clip 3.mp4",
        "in/clip 10.MOV",
        "in/unnamed",
    ]
    assert (lines[0]["output"], lines[0]["frames"]) == ("out/clip 2.mkv", 5)
    assert "not a clip" in lines[1]["error"]
    passed_over = [entry["file"] for entry in lines[0]["passed_over"]]
    assert passed_over == ["in/more", "in/music.wav", "in/poster.png"]
    assert all(name in said for name in passed_over)

    make(CLIP, "'in/clip 3.mp4'")
    pixkiln("video in --skip-existing --report report.jsonl -o out")
    assert [line["output"] for line in report_lines()[4:]] == ["out/clip 3.mp4"]
    assert video_of("'out/clip 2.mkv'", "width") == [32]


def test_a_batch_of_clips_is_checked_before_any_work(pixkiln):
    for name in ("a.avi", "a.ts", "b.mp4"):
        make(CLIP, name)
    for call, status, words in [
        ("a.avi b.mp4 -o one.mkv", 2, "give a folder"),
        ("a.avi a.ts -o out/", 2, "would both become"),
        ("a.avi b.mp4 -o ./", 2, "would be replaced"),
        ("a.avi typo.mp4 -o out/", 1, "typo.mp4"),
        ("a.avi b.mp4 --codec-option x264-params=nonsense=1 -o out/", 2, "nonsense"),
        ("a.avi --report b.mp4 -o out.mkv", 2, "report would replace"),
        ("- -o out/", 2, "no name"),
    ]:
        assert words in pixkiln(f"video {call}", status).stderr
        assert sorted(os.listdir()) == ["a.avi", "a.ts", "b.mp4"]
    pixkiln("video a.avi b.mp4 --codec ffv1 -o lossless/")
    pixkiln("video a.avi b.mp4 --web -o web/")
    assert os.listdir("web").count("a.mp4") == os.listdir("lossless").count("a.mkv") == 1
    assert codecs_of(next(Path("lossless").glob("b.*"))) == ["ffv1"]


@pytest.fixture
def _hard_for_browsers():
    hdr = "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
    tags = "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc"
    picture = f"-vf scale=48:48,setsar=4/3,format=yuv422p10,{hdr} {tags} -c:v ffv1"
    ffmpeg(f"{marked(1)} {picture} -c:a pcm_s24le -ar 96000 -ac 8 in.mkv")


@pytest.mark.usefixtures("_hard_for_browsers")
def test_a_container_for_the_web_has_what_browsers_take(pixkiln):
    assert "down to 5.1" in pixkiln("video in.mkv --web -o out.mp4").stderr
    video, sound = probe("out.mp4")["streams"]
    keys = ["codec_name", "pix_fmt", "width", "height", "sample_aspect_ratio", "color_transfer"]
    assert [video[key] for key in keys] == ["h264", "yuv420p", 64, 48, "1:1", "bt709"]
    assert [sound[key] for key in ("codec_name", "profile", "sample_rate")] == ["aac", "LC", "48000"]
    data = Path("out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    ffmpeg("-xerror -i out.mp4 -f null -")
    for flags in ("-o out.mkv", "--codec hevc -o o.mp4", "--audio opus -o o.mp4", "--format gray -o o.mp4"):
        assert "--web writes" in pixkiln(f"video in.mkv --web {flags}", 2).stderr


def test_a_clip_for_the_web_gets_an_even_size_and_keeps_its_aac(pixkiln):
    ffmpeg(f"{marked(2)} -vf format=yuv444p,pad=65:49 -qp 0 in.mp4")
    assert "65x49 becomes 64x48" in pixkiln("video in.mp4 --web -o out.mp4").stderr
    assert_in_step("out.mp4", 2)
    assert ffmpeg("-i out.mp4 -map 0:a -c copy -f md5 -") == ffmpeg("-i in.mp4 -map 0:a -c copy -f md5 -")


PLAYER = """<video src="out.mp4" muted autoplay></video><script>
const video = document.querySelector("video");
video.onended = video.onerror = () => console.log(
  `RESULT ${video.error} ${video.videoWidth}x${video.videoHeight} ${video.currentTime.toFixed(1)}`,
  video.getVideoPlaybackQuality().totalVideoFrames, video.webkitAudioDecodedByteCount > 0);
</script>"""


@pytest.mark.skipif(shutil.which("chromium") is None, reason="needs Chromium")
@pytest.mark.usefixtures("_hard_for_browsers")
def test_chromium_plays_a_file_for_the_web(pixkiln, tmp_path):
    pixkiln("video in.mkv --web -o out.mp4")
    Path("play.html").write_text(PLAYER)
    # The page is a local file, and no name resolves, so that the browser reaches nothing else.
    command = ["timeout", "300", "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run"]
    command += [
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    command += ["--enable-logging=stderr", f"--user-data-dir={tmp_path}/profile", f"{tmp_path}/play.html"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
        result = next((line for line in browser.stderr if "RESULT" in line), "")
        browser.terminate()
    assert "RESULT null 64x48 1.0 25 true" in result
