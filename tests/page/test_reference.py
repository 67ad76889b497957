import json
import os
import subprocess

from playwright.sync_api import expect

from tests.articles import ARTICLES, ARTICLES_PATH
from tests.page.browsing import PHONE, button, clipboard, is_too_wide, top_dialog


def test_every_operation_is_listed_with_a_form(visitor, stack):
    paths = stack.http.get("/openapi.json").json()["paths"]
    operations = {f"{method.upper()}{path}" for path, methods in paths.items() for method in methods}
    page = visitor.open(f"{stack.url}/docs", **PHONE)
    expect(page.locator(".operation")).to_have_count(len(operations))

    assert (
        set(
            page.locator(".operation > summary").evaluate_all(
                "all => all.map(({ children }) => children[0].textContent + children[1].textContent)"
            )
        )
        == operations
    )
    page.locator(".operation").evaluate_all("all => all.forEach((operation) => (operation.open = true))")
    expect(page.locator("form.trial")).to_have_count(len(operations))
    expect(page.locator("#extract .answer").first).to_contain_text("title_spans")
    assert not is_too_wide(page)
    page.get_by_role("searchbox").fill("/healthz")
    expect(page.locator(".operation:visible")).to_have_count(1)


def test_the_example_body_is_sent_with_the_parameters(visitor, stack):
    page = visitor.open(f"{stack.url}/docs#extract")
    page.locator("[name=top]").fill("1")
    button(page, "Send").click()

    expect(page.locator(".response")).to_contain_text("keyphrases")
    assert len(json.loads(page.locator(".response").text_content())["keyphrases"]) == 1


def test_the_command_is_there_to_copy_before_sending_and_its_lines_sample_runs(visitor, stack, corpus):
    page = visitor.open(f"{stack.url}/docs#submit_job", permissions=["clipboard-read"])
    page.locator("[name=corpus]").fill(corpus)
    page.get_by_label("Content-Type").select_option("application/x-ndjson")
    expect(page.locator(".trial")).to_contain_text("export MUSTALAH_API_KEY=")
    button(page, "Copy curl").click()
    command = clipboard(page)

    assert "Bearer $MUSTALAH_API_KEY" in command
    environment = {"PATH": os.environ["PATH"]}
    job = json.loads(subprocess.run(["sh", "-c", command], capture_output=True, check=True, env=environment).stdout)
    done = stack.http.get(f"/v1/jobs/{job['id']}", params={"wait": 60}).json()
    assert (done["corpus"], done["added"]) == (corpus, 2)


def test_files_are_sent(visitor, stack):
    page = visitor.open(f"{stack.url}/docs#read_files")
    page.locator("[name=limit]").fill("2")
    page.locator("input[type=file]").set_input_files(ARTICLES_PATH)
    button(page, "Send").click()

    expect(page.locator(".response")).to_contain_text(f'"readable": {len(ARTICLES)}')
    documents = json.loads(page.locator(".response").text_content())["documents"]
    assert [one["text"] for one in documents] == [one.text for one in ARTICLES[:2]]


def test_a_stream_is_shown_as_it_comes_until_it_is_stopped(visitor, stack, corpus):
    page = visitor.open(f"{stack.url}/docs#stream_events")
    page.locator("[name=name]").fill(corpus)
    button(page, "Send").click()
    expect(page.locator(".response")).to_contain_text("retry:")
    stack.add(ARTICLES[:1], corpus)

    expect(page.locator(".response")).to_contain_text(ARTICLES[0].id)
    button(page, "Stop").click()
    expect(button(page, "Stop")).to_be_hidden()


def test_a_delete_is_confirmed_first(visitor, stack, corpus, articles):
    page = visitor.open(f"{stack.url}/docs#delete_corpus")
    page.locator("[name=name]").fill(corpus)
    button(page, "Send").click()
    button(top_dialog(page), "Cancel").click()
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    assert stack.client.corpus(corpus).documents == len(articles)

    button(page, "Send").click()
    button(top_dialog(page), "Delete").click()
    expect(page.locator(".output")).to_contain_text("204")
