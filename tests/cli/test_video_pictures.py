"""--sdr, --denoise, --fit and --square-pixels, from file to file."""

import numpy as np
import pytest
from video_tools import decoded, ffmpeg, make, video_of

BT709 = "tin=bt709:pin=bt709:min=bt709:rin=tv"


def psnr(first, second):
    error = np.frombuffer(first, np.uint8).astype(float) - np.frombuffer(second, np.uint8)
    return 10 * np.log10(255**2 / max(np.mean(error**2), 1e-9))


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_sdr_gives_back_the_clip_that_hdr_was_made_from(pixkiln, transfer):
    # A ramp from black to white, in colours that change across it.
    colours = "geq=lum=16+219*X/W:cb=128+25*sin(Y/20)*sin(PI*X/W):cr=128+25*cos(Y/15)*sin(PI*X/W)"
    make(f"nullsrc=s=192x108:d=0.2,format=yuv420p,{colours}", "sdr.y4m")
    if transfer == "smpte2084":
        light = f"zscale={BT709}:t=smpte2084:npl=203:p=bt2020:m=bt2020nc:agamma=0"
    else:
        # zimg's HLG applies the system's gamma to each channel, and BT.2100's to luminance.
        luminance = "(0.2627*r(X,Y)+0.678*g(X,Y)+0.0593*b(X,Y))"
        scene = f"st(0,0.203*{{}}(X,Y)*pow(max(0.203*{luminance},1e-9),-1/6))"
        upper = "0.17883277*log(12*ld(0)-0.28466892)+0.55991073"
        signal = f"'{scene};if(lt(ld(0),1/12),sqrt(3*max(ld(0),0)),{upper})'"
        coded = ":".join(f"{channel}={signal.format(channel)}" for channel in "rgb")
        light = (
            f"zscale={BT709}:t=linear:p=bt2020:agamma=0,format=gbrpf32le,geq={coded},zscale=m=bt2020nc:r=tv"
        )
    tags = f"setparams=color_trc={transfer}:color_primaries=bt2020:colorspace=bt2020nc"
    ffmpeg(f'-i sdr.y4m -vf "{light},format=yuv420p10le,{tags}" -c:v ffv1 hdr.mkv')
    pixkiln("video hdr.mkv --sdr --codec ffv1 -o out.mkv")
    assert video_of("out.mkv", "pix_fmt", "color_transfer", "color_primaries", "color_space") == [
        "yuv420p",
        *["bt709"] * 3,
    ]
    assert psnr(decoded("out.mkv"), decoded("sdr.y4m")) > 50


def test_sdr_says_so_if_a_deep_clip_has_no_tag(pixkiln):
    make("testsrc2=s=64x36:d=0.1,format=yuv420p10le", "in.y4m", "-strict -1")
    assert "--in-transfer" in pixkiln("video in.y4m --sdr -o out.y4m").stderr
    assert decoded("out.y4m") == decoded("in.y4m")
    pixkiln("video in.y4m --sdr --in-transfer pq -o out.y4m")
    assert video_of("out.y4m", "pix_fmt") == ["yuv420p"]


def test_denoise_beats_ffmpegs_filters_and_spares_a_clean_clip(pixkiln):
    make("mandelbrot=s=192x108:end_pts=40,trim=end_frame=10,gblur=0.7,format=yuv420p", "clean.y4m")
    ffmpeg("-i clean.y4m -vf noise=alls=16:allf=t noisy.y4m")
    clean = decoded("clean.y4m")
    pixkiln("video noisy.y4m --denoise medium -o out.y4m")
    peers = [f"hqdn3d={s}:{2 * s}:{s}:{s}" for s in (12, 20, 30)] + [f"nlmeans={s}:5:r=7" for s in (5, 7, 9)]
    best = max(psnr(decoded("noisy.y4m", f"-vf {peer}"), clean) for peer in peers)
    assert psnr(decoded("out.y4m"), clean) > best
    pixkiln("video clean.y4m --denoise medium -o out.y4m")
    assert psnr(decoded("out.y4m"), clean) > 50


def test_fit_and_square_pixels(pixkiln):
    make("testsrc2=s=360x240:d=0.1,setsar=32/27", "in.y4m")
    pixkiln("video in.y4m --square-pixels --fit 320X320 -o out.y4m")
    assert video_of("out.y4m", "width", "height", "sample_aspect_ratio") == [320, 180, "1:1"]
