"""python -m tests.benchmarks.desk

An evening at the desk, in Chromium, with a Moodle class of 300 who each have a variant of three rounds.
They hand in phone photos, PDFs, Word files and typed text.
"""

import io
import os
import shutil
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Event, Thread
from zipfile import ZipFile

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.benchmarks.handins import random, saved, work
from tests.benchmarks.measuring import cdtutor
from tests.grading.sites import worksheet
from tests.quadratics import draw
from tests.review.classroom import running

STUDENTS = 300
LOOKED_AT = 60
READING = 1  # seconds that the teacher spends on a script

# From a key until the desk is idle, the first page is decoded, and the browser is about to paint.
TIMED = """async (key) => {
  const began = performance.now();
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  while (document.body.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve));
  await document.querySelector("#work img")?.decode();
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""


def photo(text):
    """Twelve megapixels, with a camera's grain."""
    picture = Image.blend(Image.new("L", (3024, 4032), 235), Image.effect_noise((3024, 4032), 30), 0.15).convert("RGB")
    ImageDraw.Draw(picture).text((150, 150), text, "navy", font_size=60)
    picture.save(data := io.BytesIO(), "JPEG", quality=85)
    return data.getvalue()


def graded(folder):
    people = {n: f"Student {n}" for n in range(1000, 1000 + STUDENTS)}
    camera, problems = photo(work(draw(random, 2), 3)), ["rounds = 3", "eps = 1e-100"]
    with ZipFile(folder / "download.zip", "w") as archive:
        for number, name in people.items():
            f = draw(random, 2)
            problems += ["[[problem]]", f'student = "s{number}"', f'objective = "{f.text}"']
            problems += [f'start = "{",".join(map(str, f.start))}"']
            ending, text = random.choice(["jpg", "pdf", "docx", "md"]), f"{work(f, 3)}\n\nx1 = 1.5 +\\* 2)"
            data = camera + name.encode() if ending == "jpg" else text if ending == "md" else saved(text, ending)
            archive.writestr(f"{name}_{number}_assignsubmission_file/work.{ending}", data)
    (folder / "list.csv").write_text(worksheet(people=people), "utf-8")
    (folder / "set.toml").write_text("\n".join(problems), "utf-8")
    cdtutor("grade", "set.toml", "download.zip", "--roster", "list.csv", cwd=folder)


def megabytes(session):
    """Of all the desk's processes. Pages that they share are counted once."""
    total = 0
    for path in Path("/proc").glob("[0-9]*/smaps_rollup"):
        with suppress(OSError, IndexError):
            if os.getsid(int(path.parent.name)) == session:
                total += int(path.read_text().split("Pss:")[1].split()[0])
    return total / 1024


def evening(page):
    """By what was done, the milliseconds that each time took, and how many of them the browser's main thread ran."""
    times, browser = defaultdict(list), page.context.new_cdp_session(page)
    browser.send("Performance.enable", {"timeDomain": "threadTicks"})

    def ran():
        metrics = browser.send("Performance.getMetrics")["metrics"]
        return next(1000 * each["value"] for each in metrics if each["name"] == "TaskDuration")

    def press(key, title):
        before = ran()
        times[title].append((page.evaluate(TIMED, key), ran() - before))
        assert not (message := page.inner_text("#message")), message

    for count in range(LOOKED_AT):
        time.sleep(READING if count % 10 else 4 * READING)  # a longer pause, in which the results are written
        kind = "paper" if page.inner_text("#status") == "on paper" else "typed"
        press("a" if kind == "paper" else "s", f"Save a decision, {kind}")
        press("n" if page.locator("#status.open").count() else "Enter", f"The next script, {kind}")
        if count == LOOKED_AT // 2:
            page.locator("#entries .open", has_text="doubtful lines").first.click()
    for _ in range(LOOKED_AT // 2):
        time.sleep(READING)
        page.keyboard.type(f"/s{random.randrange(1000, 1000 + STUDENTS)}")
        press("Enter", "Any script, found by its id")
    return times


def desk(folder):
    began, memory, over = time.perf_counter(), [], Event()
    with running(folder / "marks") as (process, address), sync_playwright() as playwright:
        opening = time.perf_counter() - began

        def watch():
            while not over.wait(0.5):
                memory.append(megabytes(process.pid))

        Thread(target=watch, daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.wait_for_selector('body[aria-busy="false"]')
        times = evening(page)
        over.set()
    print(f"\n| {STUDENTS} students, ms | Median | 95th percentile | In the browser |\n|---|---|---|---|")
    for title, pairs in times.items():
        whole, browser = zip(*pairs, strict=True)
        slow = quantiles(whole, n=20, method="inclusive")[-1]
        print(f"| {title} | {median(whole):.0f} | {slow:.0f} | {median(browser):.0f} |")
    print(f"\nThe desk opens in {opening:.1f} s. Its processes together peak at {max(memory):.0f} MB.")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        graded(Path(name))
        desk(Path(name))
