"""Tweets, from an archive or either version of the API, and the messages of a Telegram export."""

import re
from html import unescape

from mustalah.readers.shapes import NotAStoryError, Record, merged, string_at

# Copies of the text, of its markup, or of a whole profile or other tweet.
_TWEET_COPIES = (
    "text", "full_text", "extended_tweet", "note_tweet", "retweeted_status", "quoted_status", "entities",
    "extended_entities", "display_text_range", "edit_info", "truncated", "user", "id_str", "source",
)  # fmt: skip


def tweet(record: Record, _: Record) -> Record:
    if isinstance(record.get("tweet"), dict):
        record = record["tweet"]
    # A retweet's own text is cut short, whatever its field is called.
    original = record["retweeted_status"] if isinstance(record.get("retweeted_status"), dict) else record
    paths = ("note_tweet", "text"), ("extended_tweet", "full_text"), ("full_text",), ("text",)
    text = unescape(next(filter(None, (string_at(original, *path) for path in paths)), ""))
    if not text:
        return record
    tweet_id = string_at(record, "id_str") or string_at(record, "id")
    author = string_at(record, "user", "screen_name") or string_at(record, "author", "username")
    return merged(
        record,
        _TWEET_COPIES,
        text=text,
        id=tweet_id,
        source=author,
        url=string_at(record, "url") or (tweet_id and f"https://x.com/{author or 'i/web'}/status/{tweet_id}"),
        keyphrases=_hashtags(text),
        # What Twitter calls the source is the program that was posted from.
        client=re.sub(r"<[^<>]*>", "", string_at(record, "source")),
    )


def telegram_message(record: Record, chat: Record) -> Record:
    if "text" not in record or not ("type" in chat or "text_entities" in record or isinstance(record["text"], list)):
        return record  # It only has a column of types.
    if record["type"] == "service":
        raise NotAStoryError("service message")
    parts = record["text"] if isinstance(record["text"], list) else [record["text"]]
    text = "".join(part if isinstance(part, str) else string_at(part, "text") for part in parts)
    if not text.strip():
        raise NotAStoryError("message without text")
    chat_id, number = string_at(chat, "id"), string_at(record, "id")
    has_link = chat_id and number and string_at(chat, "type").endswith(("channel", "supergroup"))
    return merged(
        record,
        ("type", "date", "date_unixtime", "text_entities"),
        text=text,
        id=f"{chat_id}/{number}" if chat_id and number else number,  # Every chat counts from 1.
        published=record.get("date_unixtime") or record["date"],  # `date` is by the exporting computer's clock.
        source=string_at(chat, "name"),
        url=has_link and f"https://t.me/c/{chat_id}/{number}",
        keyphrases=_hashtags(text),
    )


def _hashtags(text: str) -> list[str]:
    tags = re.findall(r"(?<![\w/&])#(\w[\w\u064b-\u0652]*)", text[:100_000])
    return list(dict.fromkeys(tag.replace("_", " ") for tag in tags if not tag.isdigit()))
