"""What reading one upload costs: ordinary large files, and small ones that unpack to something enormous.

    python -m benchmarks.readers [PART_OF_A_NAME...]

Each file is read in a process of its own, under a cap on memory, until it ends or has given a job's worth of items.
"""

import gzip
import io
import json
import resource
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from itertools import islice
from pathlib import Path

MEGABYTE = 1_000_000
CAP_BYTES = 1 << 30
JOB_DOCUMENTS = 100_001
WORDS = "أعلنت وزارة الزراعة خطة لتوسيع الري بالتنقيط في المناطق الجافة. "
RECORD = {"id": "1", "title": "خطة للري", "published": "2026-11-18T10:00:00Z", "text": WORDS * 25}
HEADER = '<row><c t="inlineStr"><is><t>text</t></is></c></row>'


def packed(start, repeated, megabytes, end=""):
    """Gzip members may follow each other, so one megabyte is compressed once."""
    block = gzip.compress((repeated * (MEGABYTE // len(repeated.encode()))).encode(), 1)
    return gzip.compress(start.encode()) + block * megabytes + gzip.compress(end.encode())


def package(main, **parts):
    """A docx or xlsx file. Each part is given as the arguments of `packed`."""
    link = '<Relationship Id="{0}" Type="x/{0}" Target="/{1}"/>'.format
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("_rels/.rels", f"<r>{link('officeDocument', f'{main}/officeDocument')}</r>")
        links = "".join(link(kind, f"{main}/{kind}") for kind in parts)
        archive.writestr(f"{main}/_rels/officeDocument.rels", f"<r>{links}</r>")
        for kind, arguments in parts.items():
            archive.writestr(f"{main}/{kind}", gzip.decompress(packed(*arguments)))
    return file.getvalue()


def docx(start, repeated, megabytes, end=""):
    return package("word", officeDocument=(f"<body>{start}", repeated, megabytes, f"{end}</body>"))


def xlsx(rows, strings=("", " ", 0, "")):
    return package(
        "xl",
        officeDocument=('<w><sheet id="worksheet"/></w>', " ", 0),
        worksheet=(f"<s>{HEADER}{rows[0]}", *rows[1:3], f"{rows[3]}</s>"),
        sharedStrings=(f"<s>{strings[0]}", *strings[1:3], f"{strings[3]}</s>"),
    )


LINE = json.dumps(RECORD, ensure_ascii=False)
SHARED = '<c t="s"><v>0</v></c>'
FILES = {
    "ordinary.json": lambda: gzip.decompress(packed("[", LINE + ",", 100, LINE + "]")),
    "ordinary-escaped.json": lambda: gzip.decompress(packed("[", json.dumps(RECORD) + ",", 100, LINE + "]")),
    "ordinary-envelope.json": lambda: gzip.decompress(packed('{"articles": [', LINE + ",", 50, LINE + "]}")),
    "ordinary.jsonl": lambda: gzip.decompress(packed("", LINE + "\n", 100)),
    "ordinary.csv": lambda: gzip.decompress(packed(",".join(RECORD) + "\n", ",".join(RECORD.values()) + "\n", 100)),
    "empty-objects.json": lambda: packed("[", "{},", 240, "{}]"),
    "empty-objects-in-envelope.json": lambda: packed('{"a": [', "{},", 240, "{}]}"),
    "empty-objects-in-record.json": lambda: packed('[{"text": "x", "a": [', "{},", 240, "{}]}]"),
    "empty-objects-in-line.jsonl": lambda: packed('{"text": "x", "a": [', "{},", 60, "{}]}"),
    "empty-objects-as-metadata.jsonl": lambda: packed("", '{"text": "x", "a": [' + "{}," * 900 + "{}]}\n", 20),
    "short-strings.json": lambda: packed('[{"text": "x", "a": [', '"ab",', 60, "0]}]"),
    "names.json": lambda: packed("{", '"a":1,', 240, '"a":1}'),
    "wide-string.json": lambda: packed('[{"text": "😀', "a", 63, '"}]'),
    "wide-escapes.json": lambda: packed('[{"a": NaN, "text": "😀', "\\u0628", 66, '"}]'),
    "commas-in-text.json": lambda: packed('[{"text": "', "\\u0628,", 60, '"}]'),
    "wide-string.txt": lambda: packed("😀", "a", 63),
    "arabic.txt": lambda: packed("", WORDS, 18),
    "commas.csv": lambda: packed("id,text\n", ",", 240),
    "commas-in-lines.csv": lambda: packed("id,text\n", "," * 400_000 + "\n", 240),
    "open-quote.csv": lambda: packed('id,text\n1,"', "ab\n", 240),
    "wide-cells.csv": lambda: packed('id,text\n1,"😀', "a", 19, '"\n') * 12,
    "paragraphs.docx": lambda: docx("", f"<p><r><t>{WORDS}</t></r></p>", 250),
    "empty-paragraphs.docx": lambda: docx("", "<p/>", 250),
    "one-paragraph.docx": lambda: docx("<p>", "<r/>", 250, "</p>"),
    "empty-runs.docx": lambda: docx("", f"<p>{'<r><t/></r>' * 80_000}</p>", 250),
    "empty-strings.xlsx": lambda: xlsx(("", " ", 0, ""), ("", "<si/>", 250, "")),
    "empty-rows.xlsx": lambda: xlsx(("", "<row/>", 250, "")),
    "one-row.xlsx": lambda: xlsx(("<row>", "<c/>", 250, "</row>")),
    "one-string-everywhere.xlsx": lambda: xlsx(
        ("", f"<row>{SHARED * 999}</row>", 200, ""), ("<si><t>", "a", 9, "</t></si>")
    ),
    "paragraphs.html": lambda: packed("<html>", "<p>", 16),
    "paragraphs-within-limit.html": lambda: f"<html><body>{f'<p>{WORDS}</p>' * 49_000}".encode(),
    "one-letter-words.html": lambda: packed("<html><p>", "ب ", 16),
    "one-letter-words-within-limit.html": lambda: packed("<html><p>", "ب ", 5),
    "tags-in-a-post.json": lambda: packed('{"content": {"rendered": "', "<p>", 19, '"}}'),
    "attributes.nitf": lambda: f"<nitf {' '.join(f'a{n}={chr(34) * 2}' for n in range(450_000))}/>".encode(),
    "long-story.nitf": lambda: packed(
        "<nitf><body><body.content>", f"<p>{'a' * 999}😀</p>", 16, "</body.content></body></nitf>"
    ),
    "items.rss": lambda: packed("<rss><channel>", "<item/>", 16, "</channel></rss>"),
    "items-within-limit.rss": lambda: f"<rss><channel>{'<item/>' * 490_000}</channel></rss>".encode(),
}


def read(path):
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    from mustalah.readers import read_stream

    longest = 0.0

    def watch():
        nonlocal longest
        while True:
            before = time.process_time()
            time.sleep(0.005)
            longest = max(longest, time.process_time() - before)

    threading.Thread(target=watch, daemon=True).start()
    count, last = 0, None
    with path.open("rb") as file:
        for last in islice(read_stream(file, path.name, on_warning=len), JOB_DOCUMENTS):  # noqa: B007
            count += 1
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024
    cause = getattr(last, "error", "").removeprefix(path.name)[:90]
    print(f"{path.name:34} {peak:4} MiB {time.process_time():5.1f} s, lock {longest:4.2f} s {count:7,} items{cause}")


def main(wanted):
    with tempfile.TemporaryDirectory() as folder:
        for name, make in FILES.items():
            if not wanted or any(part in name for part in wanted):
                path = Path(folder, name)
                path.write_bytes(make())
                subprocess.run([sys.executable, "-m", "benchmarks.readers", "--read", path], check=False)
                path.unlink()


if __name__ == "__main__":
    read(Path(sys.argv[2])) if sys.argv[1:2] == ["--read"] else main(sys.argv[1:])
