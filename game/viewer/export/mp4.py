"""Writing H.264 video through FFmpeg."""

import errno
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from PIL import Image

from ....engine.errors import InputError
from ...model.viewer_rules.export import Mp4Rule

# Players guess at colors that are not labeled, and a browser starts sooner with the index in front.
_LABELS = "scale=out_color_matrix=bt709,setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
_ENCODING = "-vf", _LABELS, "-c:v", "libx264", "-preset", "fast", "-movflags", "+faststart", "-f", "mp4"


def find_ffmpeg() -> str:
    try:
        from imageio_ffmpeg import get_ffmpeg_exe

        return get_ffmpeg_exe()
    except ImportError as error:
        advice = "run: pip install imageio-ffmpeg (a .gif needs nothing more)"
        raise InputError(f"MP4 needs the video extra; {advice}") from error
    except RuntimeError as error:
        raise InputError(f"MP4 needs FFmpeg: {error}") from error


def plays_everywhere(size: tuple[int, int]) -> bool:
    """The usual format has a color for each 2x2 pixels, so it cannot have an odd side."""
    return not any(side % 2 for side in size)


def write_mp4(path: Path, frames: Iterable[Image.Image], fps: float, size: tuple[int, int], rule: Mp4Rule) -> None:
    """imageio-ffmpeg's own writer is not used, since it does not notice FFmpeg failing at the end of a file."""
    source = "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*size), "-r", str(fps), "-i", "-"
    quality = "-pix_fmt", "yuv420p" if plays_everywhere(size) else "yuv444p", "-crf", str(rule.crf)
    command = [find_ffmpeg(), "-v", "error", "-y", *source, *_ENCODING, *quality, f"file:{path}"]
    with TemporaryFile("w+", errors="replace") as errors:
        ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors)
        assert ffmpeg.stdin
        try:
            with ffmpeg.stdin:
                for frame in frames:
                    ffmpeg.stdin.write(frame.tobytes())
            ffmpeg.wait()
        except OSError as error:  # if it stops reading, its complaint says why; Windows calls that EINVAL
            if error.errno not in (errno.EPIPE, errno.EINVAL) or not ffmpeg.wait():
                raise
        finally:
            ffmpeg.kill()  # after Ctrl-C, it must be gone before its file is removed
            ffmpeg.wait()
        if ffmpeg.returncode:
            errors.seek(0)
            raise OSError(f"FFmpeg failed: {errors.readline().strip() or f'exit code {ffmpeg.returncode}'}")
