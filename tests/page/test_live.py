"""The Live view's latest articles, trends and watchlists."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.articles import ARTICLES
from tests.feeds.site import Site
from tests.page.browsing import PHONE, button, settled, top_dialog

TERM = "القطاع الخاص"


def headlines(page):
    return page.locator(".news .summary h3")


def watch(stack, corpus, **more):
    """Make a watchlist of the term, and return its path."""
    path = f"/v1/corpora/{corpus}/watchlists"
    made = stack.http.post(path, json={"name": "الأعمال", "query": f'"{TERM}"', **more}).raise_for_status().json()
    return f"{path}/{made['id']}"


def test_articles_arrive_with_their_keyphrases_from_the_very_first(visit, stack, corpus):
    page = visit("live", "&list=articles")
    expect(page.get_by_text("No article has arrived yet")).to_be_visible()
    stack.add(ARTICLES[:1], corpus)
    expect(headlines(page)).to_have_text([ARTICLES[0].title])

    [result] = stack.add([{"id": "a/b?c#d", "title": "الثاني", "text": ARTICLES[1].text}], corpus)
    expect(headlines(page)).to_have_text(["الثاني", ARTICLES[0].title])
    chips = page.locator(".summary").first.locator(".chip")
    expect(chips).to_have_text([phrase.text for phrase in result.keyphrases[:5]])

    stack.add([{"id": "a/b?c#d", "title": "الثاني مصححا", "text": ARTICLES[1].text}], corpus)
    expect(headlines(page)).to_have_text(["الثاني مصححا", ARTICLES[0].title])
    headlines(page).first.get_by_role("button").click()
    expect(top_dialog(page).locator("mark").first).to_be_visible()


def test_a_pause_holds_articles_back_and_every_article_of_a_flood_can_be_reached(visit, stack, corpus):
    stack.add(ARTICLES[:1], corpus)
    page = settled(visit("live", "&list=articles"))
    expect(page.locator(".news > header")).to_contain_text("Connected")
    button(page, "Pause").click()
    stack.add([{"title": f"خبر {n}", "text": f"{ARTICLES[1].text} {n}"} for n in range(130)], corpus)

    expect(page.locator(".news > header")).to_contain_text("130 new")
    expect(headlines(page)).to_have_text([ARTICLES[0].title])
    button(page, "Resume").click()
    expect(headlines(page)).to_have_text([f"خبر {n}" for n in range(129, 29, -1)])
    expect(page.locator(".news .total")).to_contain_text("131 articles")
    button(page, "Show more").click()
    expect(headlines(page)).to_have_count(125)
    button(page, "Show more").click()
    expect(headlines(page).last).to_have_text(ARTICLES[0].title)
    expect(button(page, "Show more")).to_have_count(0)


def test_an_article_dated_ahead_is_marked_and_gives_way_to_later_arrivals(visit, stack, corpus):
    now = datetime.now(UTC)
    stack.add([{"title": "سابق لأوانه", "text": ARTICLES[0].text, "published": now + timedelta(days=200)}], corpus)
    stack.add([{"title": "الآن", "text": ARTICLES[5].text, "published": datetime.now(UTC)}], corpus)

    page = visit("live")
    expect(page.locator(".story h3")).to_have_text(["الآن"])
    button(page, "Latest articles").click()
    expect(headlines(page)).to_have_text(["الآن", "سابق لأوانه"])
    expect(page.locator(".summary").last).to_contain_text("Dated ahead")
    expect(visit("search").locator(".summary h3")).to_have_text(["الآن", "سابق لأوانه"])


def test_trends_and_the_topic_mix_follow_the_corpus_and_keep_to_their_window(visit, stack, corpus):
    stack.add([ARTICLES[0], *ARTICLES[9:]], corpus)
    page = settled(visit("live"))
    expect(page.locator(".mix")).to_contain_text("Economy")
    # From one source, the repeated line would be boilerplate. As a last line, it would be a passing mention.
    shared = {"published": "2026-11-25T12:00:00Z", "topic": "طقس"}
    burst = [{"text": f"ضرب إعصار مداري الساحل.\n{one.text}", "source": one.id, **shared} for one in ARTICLES[1:9]]
    earlier = {"text": "ضرب إعصار مداري الساحل.", "published": "2026-11-18T12:00:00Z"}
    stack.add([earlier, *burst], corpus)

    trend = page.locator(".trends li").filter(has_text="إعصار")
    expect(trend).to_contain_text("8 articles")
    series = "0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 8"
    expect(trend.get_by_role("img")).to_have_accessible_name(f"Articles in each period: \u2068{series}\u2069")
    expect(page.locator(".mix li")).to_have_text(["طقس8"])
    trend.get_by_role("button").click()
    expect(top_dialog(page).locator(".concordance li")).to_have_count(8)
    button(top_dialog(page), "Documents").click()
    expect(top_dialog(page).locator(".summary")).to_have_count(8)


def test_a_watchlist_narrows_stored_and_arriving_articles(visit, stack, corpus, articles):
    page = visit("live", "&list=articles")
    button(page, "New watchlist").click()
    page.get_by_label("Name", exact=True).fill("الأعمال")
    page.get_by_label("Query").fill(f'"{TERM}"')
    button(page, "Save").click()
    matches = stack.http.get(f"/v1/corpora/{corpus}/documents", params={"term": TERM, "sort": "arrival"}).json()[
        "items"
    ]
    titles = [one["title"] for one in matches]
    expect(headlines(page)).to_have_text(titles)

    stack.add(
        [{"title": "يطابق", "text": "قدم البنك قروضا للقطاع الخاص."}, {"title": "لا", "text": "فاز الفريق."}], corpus
    )
    expect(headlines(page)).to_have_text(["يطابق", *titles])
    expect(page.locator(".summary").first.locator(".snippet mark")).to_contain_text(["قطاع الخاص"])
    feed = page.get_by_role("link", name="Its Atom feed").evaluate("link => link.href")
    assert "يطابق" in stack.http.get(feed).text

    button(page, "Remove “الأعمال”").click()
    button(top_dialog(page), "Remove").click()
    expect(page.locator(".watchlists .tabs button")).to_have_count(0)
    expect(headlines(page)).to_have_count(len(articles) + 2)


def test_a_malformed_query_is_pointed_at_and_a_secret_is_shown(visit, visitor, articles):
    visitor.expected.add(422)
    page = visit("live", "&list=articles")
    button(page, "New watchlist").click()
    page.get_by_label("Name", exact=True).fill("الطاقة")
    query = page.get_by_label("Query")
    query.fill('source:"😀" النفط ) الغاز')
    query.press("Enter")

    expect(top_dialog(page).get_by_role("alert")).to_contain_text("at character")
    assert query.evaluate("input => input.value.slice(input.selectionStart, input.selectionEnd)") == ")"
    with Site() as receiver:
        query.fill("النفط")
        page.get_by_label("Webhook to call").fill(receiver.put("/hook"))
        query.press("Enter")
        expect(page.get_by_role("textbox", name="Signing secret")).not_to_have_value("")


def test_a_webhook_that_starts_to_fail_is_seen_and_can_be_removed(visit, stack, corpus, articles):
    with Site() as receiver:
        path = watch(stack, corpus, webhook={"url": receiver.put("/hook", status=500)})
        page = settled(visit("live"))
        stack.add([{"text": "قدم البنك قروضا للقطاع الخاص."}], corpus)
        expect(page.locator(".trouble")).to_contain_text("is failing")

        button(page, "Change it").click()
        page.get_by_label("Remove the webhook").check()
        page.get_by_label("Alert once for each story").check()
        button(page, "Save").click()
        expect(page.locator(".trouble")).to_have_count(0)
    saved = stack.http.get(path).json()
    assert (saved["webhook"], saved["once_per_story"]) == (None, True)


def test_a_watchlist_that_someone_else_deletes_is_left(visit, visitor, stack, corpus, articles):
    visitor.expected.add(404)
    path = watch(stack, corpus)
    page = settled(visit("live", f"&list=articles&watchlist={path.rpartition('/')[2]}"))
    stack.http.delete(path).raise_for_status()

    expect(page.locator(".notice")).to_contain_text("has been deleted")
    expect(headlines(page)).to_have_count(len(articles))
    expect(page.locator(".news > header")).to_contain_text("Connected")
    assert "watchlist" not in page.url


def test_a_watchlist_is_made_before_its_corpus_exists(visit, stack, corpus):
    page = visit("live")
    button(page, "New watchlist").click()
    page.get_by_label("Name", exact=True).fill("الأعمال")
    page.get_by_label("Query").fill(f'"{TERM}"')
    button(page, "Save").click()
    expect(button(page, "الأعمال")).to_have_attribute("aria-pressed", "true")

    stack.add([{"title": "يطابق", "text": "قدم البنك قروضا للقطاع الخاص."}, {"text": "فاز الفريق."}], corpus)
    expect(page.locator(".story h3")).to_have_text(["يطابق"])


def test_on_a_phone_the_watchlists_are_just_above_what_they_narrow(visit, stack, corpus, articles):
    for n in range(6):
        watch(stack, corpus, name=f"قائمة الأعمال {n}")
    page = settled(visit("live", **PHONE))

    expect(button(page, "Everything")).to_be_in_viewport(ratio=1)
    expect(page.locator(".story h3").first).to_be_in_viewport()


def test_a_linked_watchlist_is_in_sight_on_a_phone(visit, stack, corpus, articles):
    last = [watch(stack, corpus, name=f"قائمة المتابعة {n}") for n in range(6)][-1]
    page = visit("live", f"&watchlist={last.rpartition('/')[2]}", **PHONE)
    expect(page.locator(".tabs [aria-pressed=true]")).to_be_in_viewport(ratio=0.99)
