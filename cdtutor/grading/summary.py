"""The class summary: who needs a look, how the class did, and where it went wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mean, median

from cdtutor.documents.writing.templates import Safe
from cdtutor.documents.writing.writer import Writer
from cdtutor.grading.student import GRADED, Row, Slip


def summary(writer: Writer, rows: Sequence[Row], questions: Sequence[str], title: str | None) -> str:
    say, lang = writer.say, writer.options.lang
    doubtful = sorted((row for row in rows if row.status != GRADED), key=lambda row: row.status != "provisional")
    looks = [[row.student or row.files[0], row.name, row.status, row.note(lang)] for row in doubtful]
    scores = [
        [id, len(known), f"{mean(known):.0%}", f"{median(known):.0%}", known.count(1)]
        for id in questions
        if (known := [score for row in rows if (score := row.scores.get(id)) is not None])
    ]

    def step(slip: Slip) -> Safe:
        if slip.round is None:
            return say("grading:summary.anywhere", question=slip.question)
        key = "test" if slip.search is None else "search"
        return say(f"grading:summary.{key}", question=slip.question, k=slip.round + 1, number=(slip.search or 0) + 1)

    students = Counter(mistake for row in rows for mistake in dict.fromkeys(slip.mistake for slip in row.slips))
    places: dict[str, Counter[Safe]] = defaultdict(Counter)
    for slip in (slip for row in rows for slip in dict.fromkeys(row.slips)):
        places[slip.mistake][step(slip)] += 1
    mistakes = [
        [
            say(f"feedback:name.{mistake}"),
            writer.code(mistake),
            count,
            writer.join(
                (say("grading:summary.times", place=place, count=n) for place, n in places[mistake].most_common(3)),
                "common:semicolon",
            ),
        ]
        for mistake, count in students.most_common()
    ]
    counts = {"graded": len(rows) - len(doubtful), "doubtful": sum(row.needs_look for row in rows)}
    body = writer.render("summary", looks=looks, scores=scores, mistakes=mistakes, **counts)
    return writer.document(say("grading:summary.title"), body, [title or ""])
