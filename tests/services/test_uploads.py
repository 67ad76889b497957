"""The record of uploads, and changing feeds, over HTTP."""

from mustalah_services.gateway.upload_history import UPLOADS_KEPT
from tests.articles import ARTICLES
from tests.feeds.site import Site
from tests.readers.files import delimited, rss


def upload(stack, corpus, **files):
    parts = [("files", (name.replace("_", "."), text.encode())) for name, text in files.items()]
    job = stack.http.post("/v1/jobs", params={"corpus": corpus}, files=parts).raise_for_status().json()
    return stack.http.get(f"/v1/jobs/{job['id']}", params={"wait": 60}).json()


def rows_of(stack, job, **params):
    page = stack.http.get(f"/v1/uploads/{job['id']}/rows", params={"limit": 2, **params}).raise_for_status().json()
    return page["items"] + (rows_of(stack, job, **params | {"cursor": page["next"]}) if page["next"] else [])


def test_rows_keep_their_places_past_blank_rows_held_dates_and_other_files(stack, corpus):
    # The first date waits for the last to say which of its numbers is the month.
    dates = ["03/04/2026", "x", "x", "x", "x", "25/04/2026"]
    rows = [[f"a{n}", ARTICLES[n].text, date] for n, date in enumerate(dates)]
    table = delimited([["id", "text", "published"], rows[0], [], ["empty", "", ""], *rows[1:]])
    job = upload(stack, corpus, a_csv=table, b_docx="PK", c_txt="نص قصير")

    assert [(row["file"], row["row"], row["effect"], row["code"]) for row in rows_of(stack, job)] == [
        ("a.csv", "2", "added", ""),
        ("a.csv", "4", "failed", "empty_document"),
        *[("a.csv", str(row), "added", "") for row in range(5, 10)],
        ("b.docx", "", "failed", "damaged_file"),
        ("c.txt", "", "added", ""),
    ]
    warned = [(row["id"], row["warnings"]) for row in rows_of(stack, job, only="warned")]
    assert warned == [(f"a{n}", ["unreadable_date"]) for n in range(1, 5)]
    [listed] = stack.http.get("/v1/uploads", params={"corpus": corpus}).json()["items"]
    assert (listed["job"], listed["files"], listed["warned"]) == (job, ["a.csv", "b.docx", "c.txt"], 4)
    assert stack.http.get(f"/v1/jobs/{job['id']}/results").json()["items"][1]["code"] == "empty_document"

    stack.http.delete(f"/v1/corpora/{corpus}/documents/a0").raise_for_status()
    assert [(row["title"], row["code"]) for row in rows_of(stack, job)[:1]] == [("", "document_deleted")]
    stack.http.delete(f"/v1/corpora/{corpus}").raise_for_status()
    assert stack.http.get("/v1/uploads", params={"corpus": corpus}).json()["items"] == []


def test_only_the_latest_uploads_are_kept(stack, corpus):
    post = {"url": "/v1/jobs", "params": {"corpus": corpus}, "files": {"files": ("a.txt", "نص".encode())}}
    first, *rest = [stack.http.post(**post).json()["id"] for _ in range(UPLOADS_KEPT + 1)]

    listed = stack.http.get("/v1/uploads", params={"corpus": corpus}).json()["items"]
    assert [one["job"]["id"] for one in listed] == rest[::-1]
    assert stack.http.get(f"/v1/uploads/{first}/rows").json()["code"] == "job_expired"


def test_a_feed_that_was_gone_is_polled_on_request_and_cannot_take_anothers_address(stack, corpus):
    with Site() as site:
        other = stack.client.add_feed(site.put("/other", rss()), corpus)
        feed = stack.client.feed(stack.client.add_feed(site.put("/rss", status=410), corpus).id, wait=60)
        assert feed.error_code == "gone"
        site.put("/rss", rss())
        polled = stack.client.poll_feed(feed.id, wait=60)
        assert (polled.gone, polled.error_code, polled.last_success is not None) == (None, None, True)

        assert stack.client.change_feed(feed.id, url=feed.url, interval=900).id == feed.id
        assert stack.http.patch(f"/v1/feeds/{feed.id}", json={"url": other.url}).json()["code"] == "feed_exists"
        assert stack.http.post("/v1/feeds/import", files={"file": ("a.opml", rss())}).json()["code"] == "not_opml"
        stack.http.delete(f"/v1/corpora/{corpus}").raise_for_status()
