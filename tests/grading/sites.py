"""Each site's files, made and read back by the rules in docs/sites.md. The students are made up."""

import csv
import io
import re
import zipfile
from pathlib import Path

ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Online text,Last modified (grade),Feedback comments"
)
FRENCH = (
    "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,La note peut être modifiée,"
    "Dernière modification (travail remis),Texte en ligne,Dernière modification (note),Feedback par commentaires"
)
CHINESE = (
    "标识符,全名,电子邮件地址,状态,成绩,最高成绩,成绩可以被更改,最后修改（作业）,在线文本,最后修改（成绩）,反馈评语"
)
CLASS = {101: "张玥", 102: "Wei Li", 103: "Wei Li", 104: "Ann O'Neil", 105: "Bo Berg"}
# What a student types must not change how the worksheet is read.
ONLINE_TEXT = (
    '<p>a;&nbsp;b</p>\r\n```\r\n| k | x |\r\n|---|---|\r\n"Participant 103",=1+1\r\n```\r\n' + "x;y\n" * 40_000
)

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework 3 (12344),Homework 4 (12345),Current Score\n"
    "    ,,,,,,Manual Posting,\n"
    "    Points Possible,,,,,20.00,10.00,(read only)\n"
    '"Li, Wei",101,2021001,wli,S1,18.00,,90\n'
    '"Li, Wei",102,2021002,wli2,S1,,4.00,\n'
    '"玥, 张",103,0021003,zy,S1,EX,EX,\n'
    '"Berg, Bo",104,2021004,bb,S1,,,\n'
    '"Student, Test",105,,7f3a,S1,,6.00,\n'
)


def worksheet(headings=ENGLISH, prefix="Participant ", maximum="10.00", people=CLASS):
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            f"{prefix}{n}",
            name,
            f"s{n}@example.org",
            "Submitted",
            "",
            maximum,
            "Yes",
            "-",
            ONLINE_TEXT * (n == 102),
            "-",
            "Hi",
        ]
        for n, name in people.items()
    )
    return f"\ufeff{headings}\r\n{text.getvalue()}"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def rows(path, encoding="utf-8-sig", **dialect):
    csv.field_size_limit(10**7)
    with Path(path).open(encoding=encoding, newline="") as file:
        return list(csv.reader(file, **dialect))


def moodle_feedback():
    """By participant, as the importer decides that."""
    with zipfile.ZipFile("marks/upload/feedback.zip") as archive:
        names = [
            re.fullmatch(r"[^_/.~][^_/]*_([0-9]+)_assignsubmission_file_[^/]+", name) for name in archive.namelist()
        ]
        return {int(name[1]): archive.read(name[0]) for name in names}
