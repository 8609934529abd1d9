"""A zip file of our own making, as its members by name."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile


def unzipped(data: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()
