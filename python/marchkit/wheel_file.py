"""Unpacks and packs wheels."""

import base64
import csv
import hashlib
import io
import zipfile
from pathlib import Path


def unpack(wheel: Path, folder: Path) -> Path:
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.infolist():
            path = Path(archive.extract(member, folder))
            if member.external_attr >> 16 & 0o100:
                path.chmod(0o755)
    return folder


def pack(folder: Path, wheel: Path) -> Path:
    """Writes RECORD anew. The same files give the same bytes."""
    record = next(folder.glob("*.dist-info")) / "RECORD"
    files = [file for file in folder.rglob("*") if file.is_file() and file != record]
    # The format asks for the metadata at the end.
    files.sort(key=lambda file: (file.is_relative_to(record.parent), file))
    rows = io.StringIO()
    writer = csv.writer(rows, lineterminator="\n")
    with zipfile.ZipFile(wheel, "w") as archive:

        def add(file: Path, content: bytes, is_program: bool) -> None:
            member = zipfile.ZipInfo(str(file.relative_to(folder)), (2000, 1, 1, 0, 0, 0))
            member.external_attr = (0o100755 if is_program else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)

        for file in files:
            content = file.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            writer.writerow([file.relative_to(folder), f"sha256={digest.decode()}", len(content)])
            add(file, content, bool(file.stat().st_mode & 0o100))
        writer.writerow([record.relative_to(folder), "", ""])
        add(record, rows.getvalue().encode(), False)
    return wheel
