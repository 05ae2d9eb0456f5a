"""Sound and subtitles through containers: copied or encoded, chosen, and in step with the picture."""

import os
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from video_tools import (
    assert_in_step,
    beeps_of,
    codecs_of,
    cues_of,
    decoded,
    ffmpeg,
    frame_times,
    make,
    marked,
    peak_kilobytes,
    pitch_of,
    probe,
    sound_of,
    video_of,
)

SMALL = "testsrc2=s=64x48"
PAL_DV = "-vf scale=720:576 -pix_fmt yuv420p -ac 2"


@pytest.mark.parametrize(
    ("source", "options", "output", "codec"),
    [
        ("dv.avi", f"{PAL_DV} -c:v dvvideo -c:a pcm_s16le", "out.mp4", "aac"),
        ("latm.ts", "-c:a aac -mpegts_flags latm", "out.mp4", "aac"),
        ("latm.ts", "-c:a aac -mpegts_flags latm", "out.mkv", "opus"),
        ("aac.mp4", "-c:a aac", "out.webm", "opus"),
        ("lpcm.vob", "-c:v mpeg2video -c:a pcm_dvd -ac 2", "out.mkv", "flac"),
        ("pcm.mkv", "-c:a pcm_s24le -ar 44100", "out.mp4", "aac"),
        ("opus.mkv", "-c:a libopus", "out.mov", "aac"),
        ("vorbis.mkv", "-c:a vorbis -strict -2 -ac 2", "out.mp4", "aac"),
    ],
)
def test_sound_that_the_container_cannot_hold_is_encoded(pixkiln, source, options, output, codec):
    ffmpeg(f"{marked(2)} {options} {source}")
    said = pixkiln(f"video {source} --size 64x48 --format yuv420p -o {output}").stderr
    assert f"is encoded as {codec}" in said
    assert codecs_of(output)[1:] == [codec]
    lag = frame_times(output)[0] - frame_times(source)[0]
    assert [beep - lag for beep in beeps_of(output)] == pytest.approx(beeps_of(source), abs=0.002)
    if codec == "flac":
        assert np.array_equal(sound_of(output), sound_of(source))


@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_sound_that_changes_its_layout_plays_through(pixkiln, output):
    parts = [ffmpeg(f"{marked(3)} -q:v 2 -c:a aac -ac {channels} -f mpegts -") for channels in (2, 6)]
    Path("tv.ts").write_bytes(b"".join(parts))
    assert "changes in mid-stream" in pixkiln(f"video tv.ts -o {output}").stderr
    assert probe(output)["streams"][1]["channels"] == 6
    assert_in_step(output, 6)
    assert "leave out --audio" in pixkiln(f"video tv.ts --audio copy -o {output}", 1).stderr


def test_a_pipe_of_sound_that_may_change_is_encoded(shell):
    parts = [ffmpeg(f"{marked(2)} -q:v 2 -c:a aac -ar {rate} -f mpegts -") for rate in (48000, 32000)]
    Path("tv.ts").write_bytes(b"".join(parts))
    shell("cat tv.ts | pixkiln video - -o out.mp4")
    assert_in_step("out.mp4", 4)


@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_a_tape_that_changes_its_rate_keeps_its_pitch_and_time(pixkiln, output):
    parts = [ffmpeg(f"{marked(1, sound_rate=rate)} {PAL_DV} -f dv -") for rate in (48000, 32000, 44100)]
    Path("tape.dv").write_bytes(b"".join(parts))
    pixkiln(f"video tape.dv --size 64x48 -o {output}")
    assert_in_step(output, 3)
    assert video_of(output, "avg_frame_rate") == ["25/1"]
    sound = sound_of(output)
    assert [pitch_of(part) for part in np.array_split(sound, 3)] == pytest.approx([1000] * 3, abs=3)


def test_sound_whose_clock_drifts_is_kept_in_step(pixkiln):
    # A capture card that makes 48,096 samples in each second of the picture, and calls that 48,000.
    drift = "-af asetrate=48000,asetpts=N/48096/TB"
    ffmpeg(f"{marked(6, sound_rate=48096)} {drift} -c:v ffv1 -c:a pcm_s16le in.mkv")
    assert beeps_of("in.mkv")[-1] > 5.41
    pixkiln("video in.mkv -o out.mp4")
    assert_in_step("out.mp4", 6)


def test_a_gap_in_the_sound_becomes_silence_in_mp4(pixkiln):
    ffmpeg(f"{marked(3)} -af \"aselect='not(between(t,0.7,1.1))'\" -q:v 2 -c:a pcm_s16le gap.mkv")
    pixkiln("video gap.mkv -o out.mp4")
    assert_in_step("out.mp4", 3)


def test_aac_keeps_the_packet_that_primes_its_decoder(pixkiln):
    sounds = "-f lavfi -i sine=r=8000:d=1 -f lavfi -i sine=r=16000:d=1"
    ffmpeg(f"-f lavfi -i {SMALL}:d=1 {sounds} -map 0 -map 1 -map 2 in.mp4")
    assert pixkiln("video in.mp4 -o out.mkv").stderr == ""
    for track, rate in enumerate((8000, 16000)):
        before, after = (
            np.frombuffer(ffmpeg(f"-i {path} -map 0:a:{track} -f f32le -"), np.float32)
            for path in ("in.mp4", "out.mkv")
        )
        hidden = round((frame_times("out.mkv")[0] - frame_times("out.mkv", f"a:{track}")[0]) * rate)
        assert after[hidden : hidden + 4096] == pytest.approx(before[:4096], abs=1e-3)


@pytest.mark.parametrize("output", ["out.mp4", "out.mov", "out.mkv"])
def test_a_phones_tags_stay_and_its_data_tracks_go_without_a_word(pixkiln, output):
    tags = {"com.apple.quicktime.make": "Apple", "com.apple.quicktime.location.iso6709": "+51.5-000.1/"}
    tags["title"] = "Ä day"
    written = " ".join(f"-metadata '{key}={value}'" for key, value in tags.items())
    make(f"{SMALL}:d=0.2", "in.mov", f"{written} -timecode 01:00:00:00 -movflags use_metadata_tags")
    Path("in.mov").write_bytes(Path("in.mov").read_bytes().replace(b"tmcd", b"mebx"))
    assert len(probe("in.mov")["streams"]) == 2
    assert pixkiln(f"video in.mov -o {output}").stderr == ""
    assert (
        tags.items() <= {key.lower(): text for key, text in probe(output)["format"]["tags"].items()}.items()
    )
    assert pixkiln("video in.mov -o out.y4m").stderr == ""


@pytest.mark.parametrize(("source", "output"), [("late.ts", "out.mkv"), ("late.vob", "out.mp4")])
def test_a_track_that_starts_late_is_kept(pixkiln, shell, source, output):
    late = "-itsoffset 10 -f lavfi -i sine=800:d=2:r=48000"
    ffmpeg(f"{marked(12)} {late} -map 0 -map 1 -map 2 -c:v mpeg2video -c:a ac3 {source}")
    assert pixkiln(f"video {source} -o {output}").stderr == ""
    assert codecs_of(output) == ["h264", "ac3", "ac3"]
    # AC-3's encoder starts 256 samples early.
    lag = frame_times(output, "a:1")[0] - frame_times(output)[0]
    assert lag == pytest.approx(10 - 256 / 48000, abs=0.002)
    assert pitch_of(sound_of(output, 1)) == pytest.approx(800, abs=1)
    said = shell(f"cat {source} | pixkiln video - -o {output} 2>&1").decode()
    assert "cannot hold" not in said
    assert codecs_of(output).count("ac3") == 2 or "only a file can be searched" in said


def test_subtitles_that_start_late_on_a_dvd_are_kept(pixkiln):
    # One picture of 4x2 pixels: its two rows, and then the commands that show it and take it away.
    show = b"\x03\x32\x10\x04\xff\xf0\x05\x00\x00\x03\x00\x00\x01\x06\x00\x04\x00\x05\x01\xff"
    body = struct.pack(">H", 6) + b"\x11\x11" + struct.pack(">HH", 0, 30) + show
    body += struct.pack(">HH", 88, 30) + b"\x02\xff"
    ffmpeg(f"-f lavfi -i {SMALL}:d=12 -c:v mpeg2video plain.vob")
    time = 11 * 90000
    stamp = struct.pack(">BHH", 0x21 | time >> 29 & 14, time >> 14 & 0xFFFE | 1, time << 1 & 0xFFFE | 1)
    packet = b"\x81\x80\x05" + stamp + b"\x20" + struct.pack(">H", len(body) + 2) + body
    Path("in.vob").write_bytes(
        Path("plain.vob").read_bytes() + b"\0\0\1\xbd" + struct.pack(">H", len(packet)) + packet
    )
    assert pixkiln("video in.vob -o out.mkv").stderr == ""
    assert codecs_of("out.mkv") == ["h264", "dvd_subtitle"]
    assert probe("out.mkv")["streams"][1]["nb_read_packets"] == "1"
    assert "it is not text" in pixkiln("video in.vob -o out.webm").stderr


@pytest.mark.parametrize(
    "codec", ["mpeg2video -q 2 -bf 2", "libx264 -qp 10", "libx265 -x265-params log-level=0:qp=10"]
)
def test_a_recording_that_was_stopped_loses_only_its_last_frame(pixkiln, codec):
    sources = "-f lavfi -i testsrc2=s=160x96:d=2 -f lavfi -i sine=d=2"
    ffmpeg(f"{sources} -c:v {codec} -c:a aac whole.ts")
    size = 160 * 96 * 3 // 2
    whole = decoded("whole.ts")
    packets = probe("whole.ts", "-select_streams v -show_entries packet=pos,size")["packets"]
    for count in [n for n in range(20, 50) if int(packets[n]["size"]) > 600][:3]:
        Path("in.ts").write_bytes(Path("whole.ts").read_bytes()[: int(packets[count]["pos"]) + 2 * 188])
        assert "stopped inside its last frame" in pixkiln("video in.ts --codec ffv1 -o out.mkv").stderr
        frames = decoded("out.mkv")
        assert len(frames) == count * size
        assert all(frames[at : at + size] in whole for at in range(0, len(frames), size))
        ffmpeg("-xerror -i out.mkv -map 0:a -f null -")


def test_an_avi_that_is_cut_inside_its_index_gives_all_its_frames(pixkiln):
    ffmpeg(f"{marked(1)} -c:v mpeg4 -c:a pcm_s16le whole.avi")
    data = Path("whole.avi").read_bytes()
    for kept in (2, 8 + 16, 8 + 16 * 9 + 5):
        Path("in.avi").write_bytes(data[: data.rindex(b"idx1") + kept])
        assert "without its index" in pixkiln("video in.avi --codec ffv1 -o out.mkv").stderr
        assert decoded("out.mkv") == decoded("whole.avi")
        assert np.array_equal(sound_of("out.mkv"), sound_of("whole.avi"))
    Path("in.avi").write_bytes(data[: [at.start() for at in re.finditer(b"00dc", data)][20]])
    assert "cut short" in pixkiln("video in.avi -o out.mkv", 1).stderr


@pytest.fixture
def _languages():
    for name in ("a", "b"):
        Path(f"{name}.srt").write_text(f"1\n00:00:00,000 --> 00:00:00,200\n{name}\n")
    sounds = " ".join(f"-f lavfi -i sine={pitch}:d=0.4" for pitch in (400, 600, 800))
    names = {"a:0": "eng", "a:1": "ger", "a:2": "fre", "s:0": "eng", "s:1": "ger"}
    tags = " ".join(f"-metadata:s:{track} language={name}" for track, name in names.items())
    streams = " ".join(f"-map {number}" for number in range(6))
    ffmpeg(f"-f lavfi -i {SMALL}:d=0.4 {sounds} -i a.srt -i b.srt {streams} {tags} -c:a flac -c:s srt in.mkv")


@pytest.mark.usefixtures("_languages")
@pytest.mark.parametrize(
    ("flags", "pitches", "texts"),
    [
        ("--audio-tracks 2 --subtitle-tracks 1", [600], ["a"]),
        ("--audio-tracks FR,1,eng --subtitle-tracks deu", [800, 400], ["b"]),
        ("--audio none --subtitle-tracks all", [], ["a", "b"]),
        ("--audio mp3 --audio-tracks de --subtitle-tracks none", [600], []),
    ],
)
def test_tracks_are_chosen_by_number_or_language(pixkiln, flags, pitches, texts):
    assert pixkiln(f"video in.mkv {flags} -o out.mkv").stderr == ""
    sound = "mp3" if "mp3" in flags else "flac"
    assert codecs_of("out.mkv") == ["h264"] + [sound] * len(pitches) + ["subrip"] * len(texts)
    assert [pitch_of(sound_of("out.mkv", n)) for n in range(len(pitches))] == pytest.approx(pitches, abs=3)
    assert [cues_of("out.mkv", n)[0][2] for n in range(len(texts))] == texts
    if pitches:
        assert probe("out.mkv")["streams"][1]["disposition"]["default"] == 1


@pytest.mark.usefixtures("_languages")
def test_a_track_that_is_not_there_or_all_sound_lost_is_an_error(pixkiln):
    before = os.listdir()
    for flags in ("--audio-tracks 4", "--audio-tracks jpn"):
        assert "1 (eng, flac), 2 (ger, flac)" in pixkiln(f"video in.mkv {flags} -o out.mkv", 2).stderr
    assert "from 1" in pixkiln("video in.mkv --subtitle-tracks 0 -o out.mkv", 2).stderr
    assert "--audio none" in pixkiln("video in.mkv --audio copy -o out.webm", 1).stderr
    assert "pictures only" in pixkiln("video in.mkv --audio aac -o out.y4m", 2).stderr
    assert os.listdir() == before
    assert "'jpn'" in pixkiln("video in.mkv --audio-tracks jpn,eng -o out.mkv").stderr


def test_text_subtitles_are_converted_between_containers(pixkiln):
    cues = [(0.2, 0.9, "Grüße, <i>Welt</i>"), (1.2, 1.8, "one\ntwo"), (1.5, 2.0, "three")]
    Path("in.srt").write_text(
        "".join(f"1\n00:00:0{a:.3f} --> 00:00:0{b:.3f}\n{text}\n\n".replace(".", ",") for a, b, text in cues)
    )
    ffmpeg(f"-f lavfi -i {SMALL}:d=2 -i in.srt -c:s srt -metadata:s:s language=ger in.mkv")
    for source, output in [("in.mkv", "out.webm"), ("in.mkv", "out.mp4"), ("out.mp4", "back.mkv")]:
        assert pixkiln(f"video {source} -o {output}").stderr == ""
        assert probe(output)["streams"][1]["tags"]["language"] == "ger"
    assert cues_of("out.webm") == cues
    merged = [cues[0], (1.2, 1.5, "one\ntwo"), (1.5, 1.8, "one\ntwo\nthree"), (1.8, 2.0, "three")]
    assert cues_of("out.mp4") == cues_of("back.mkv") == merged
    ffmpeg("-i in.mkv -c:v copy -c:s ass styled.mkv")
    assert "loses its placing" in pixkiln("video styled.mkv -o out.mp4").stderr
    assert cues_of("out.mp4") == merged


def test_memory_does_not_grow_with_the_sound():
    def peak(seconds):
        sound = f"-f lavfi -i sine=d={seconds}:r=48000 -ac 2 -c:a pcm_dvd"
        ffmpeg(f"-f lavfi -i color=s=64x48:r=24:d={seconds} {sound} -c:v mpeg2video in.vob")
        return peak_kilobytes("pixkiln video in.vob --quiet --codec ffv1 -o out.mkv")

    # The longer clip has 17 MB more sound.
    assert peak(120) < peak(30) + 5000


def test_sound_of_which_nothing_decodes_is_an_error(pixkiln):
    ffmpeg(f"{marked(1)} -c:v ffv1 -c:a ac3 -write_crc32 0 good.mkv")
    Path("in.mkv").write_bytes(Path("good.mkv").read_bytes().replace(b"\x0b\x77", b"\0\0"))
    assert "--audio none" in pixkiln("video in.mkv -o out.webm", 1).stderr
