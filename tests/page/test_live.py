from playwright.sync_api import expect

from tests.articles import ARTICLES
from tests.feeds.site import Site
from tests.page.browsing import button, settled, top_dialog

TERM = "القطاع الخاص"


def headlines(page):
    return page.locator(".arrivals h3")


def test_articles_arrive_with_their_keyphrases_from_the_very_first(visit, stack, corpus):
    page = visit("live")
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


def test_a_pause_holds_articles_back_and_a_flood_shows_only_its_latest(visit, stack, corpus):
    stack.add(ARTICLES[:1], corpus)
    page = settled(visit("live"))
    button(page, "Pause").click()
    stack.add([{"title": f"خبر {n}", "text": f"{ARTICLES[1].text} {n}"} for n in range(200)], corpus)

    expect(page.locator(".arrivals header")).to_contain_text("200 new")
    expect(headlines(page)).to_have_text([ARTICLES[0].title])
    button(page, "Resume").click()
    expect(headlines(page)).to_have_text([f"خبر {n}" for n in range(199, 174, -1)])


def test_trends_and_the_topic_mix_follow_the_corpus(visit, stack, corpus, articles):
    page = settled(visit("live"))
    expect(page.locator(".mix")).to_contain_text("Economy")
    # From one source, the repeated line would be boilerplate.
    shared = {"published": "2026-11-25T12:00:00Z", "topic": "طقس"}
    burst = [{"text": f"{one.text}\nضرب إعصار مداري الساحل.", "source": one.id, **shared} for one in articles[:8]]
    stack.add(burst, corpus)

    trend = page.locator(".trends li").filter(has_text="إعصار")
    expect(trend).to_contain_text("8 articles")
    expect(trend.get_by_role("img")).to_have_accessible_name("Articles in each period: \u2068" + "0, " * 11 + "8\u2069")
    expect(page.locator(".mix li")).to_have_text(["طقس100%"])
    trend.get_by_role("button").click()
    expect(top_dialog(page).locator(".concordance li")).to_have_count(8)


def test_a_watchlist_narrows_stored_and_arriving_articles(visit, stack, corpus, articles):
    page = visit("live")
    button(page, "Add").click()
    page.get_by_label("Name").fill("الأعمال")
    page.get_by_label("Query").fill(f'"{TERM}"')
    button(page, "Save").click()
    matches = stack.http.get(f"/v1/corpora/{corpus}/documents", params={"term": TERM}).json()["items"]
    titles = [one["title"] for one in matches]
    expect(headlines(page)).to_have_text(titles)

    stack.add(
        [{"title": "يطابق", "text": "قدم البنك قروضا للقطاع الخاص."}, {"title": "لا", "text": "فاز الفريق."}], corpus
    )
    expect(headlines(page)).to_have_text(["يطابق", *titles])
    feed = page.get_by_role("link", name="Its Atom feed").evaluate("link => link.href")
    assert "يطابق" in stack.http.get(feed).text

    button(page, "Remove “الأعمال”").click()
    button(top_dialog(page), "Remove").click()
    expect(page.get_by_text("No watchlists yet")).to_be_visible()
    expect(headlines(page)).to_have_count(len(articles) + 2)


def test_a_malformed_query_is_pointed_at_and_a_secret_is_shown(visit, visitor, articles):
    visitor.expected.add(422)
    page = visit("live")
    button(page, "Add").click()
    page.get_by_label("Name").fill("الطاقة")
    query = page.get_by_label("Query")
    query.fill('source:"😀" النفط ) الغاز')
    query.press("Enter")

    expect(top_dialog(page).get_by_role("alert")).to_contain_text("at character")
    assert query.evaluate("input => input.value.slice(input.selectionStart, input.selectionEnd)") == ")"
    with Site() as receiver:
        query.fill("النفط")
        page.get_by_label("Webhook").fill(receiver.put("/hook"))
        query.press("Enter")
        expect(page.get_by_role("textbox", name="Signing secret")).not_to_have_value("")
