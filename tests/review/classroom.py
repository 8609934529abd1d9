"""A small made-up class, and its desk as a process."""

import io
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

from PIL import Image, ImageDraw

from tests.grading.homework import RIGHT, STALE

DOUBTFUL = "2x1 - 6 = 0, x1 = 3\n4x2 - 6 = 0\nx2 = 1.5 +* 2)\n"
PARTS = (
    'points = 6\n[[problem.part]]\ntext = "Is $f$ convex?"\npoints = 3\nanswer = "Yes, as $Q \\\\succ 0$."\n'
    '[[problem.part]]\ntext = "Why does it zigzag?"\npoints = 1\n'
)


def photo(format="JPEG", size=(300, 400), text="x1 = 3", **options):
    picture = Image.new("RGB", size, "white")
    ImageDraw.Draw(picture).text((20, 20), text, "navy", font_size=size[0] // 20)
    picture.save(data := io.BytesIO(), format, **options)
    return data.getvalue()


PEOPLE = {101: "Ann Lee", 102: "Wei Li", 103: "Wei Li", 104: "张玥", 105: "Bo Berg"}
FILES = {
    "Ann Lee_101_assignsubmission_file/hw.txt": RIGHT,
    "Wei Li_102_assignsubmission_file/hw.txt": DOUBTFUL,
    "Wei Li_103_assignsubmission_file/IMG_1.jpg": photo(),
    "张玥_104_assignsubmission_file/hw.txt": STALE,
}
STRAY = {"by email.txt": f"My answer\n{RIGHT}"}


@contextmanager
def running(*arguments, prelude=""):
    """`cdtutor review` on a free loopback port: its process, and its address."""
    command = [sys.executable, "-c", f"{prelude}\nfrom cdtutor.cli import run\nrun()"]
    command += ["review", "--no-browser", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as desk:
        try:
            yield desk, re.search(r"http://\S+/", desk.stdout.readline())[0]
        finally:
            desk.send_signal(signal.SIGINT)
            desk.wait(120)
