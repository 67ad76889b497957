// Each cause and what to do about it, in English, with the same names as causes-ar.js.

export default {
  // What stops a request, by the problem's `code`. The first two are the page's own.
  "error.unreachable": "The server can't be reached. Check the network and that it is running, then try again.",
  "error.no_answer":
    "The server took too long to answer. Try again; if you were saving something, first see whether it was saved.",
  "error.internal": "Something unexpected went wrong. Try again, and tell the server's operator if it goes on.",
  "error.unauthorized": "This server needs its key. Ask its operator for it, and enter it.",
  "error.key_required":
    "The server refused. Open the page on the machine that runs it, or ask its operator to set a key.",
  "error.malformed_body": "The request arrived cut short or damaged. Try again.",
  "error.method_not_allowed": "The server doesn't take this request, and may have been upgraded. Reload the page.",
  "error.unknown_parameter": "The server doesn't know one of the options, and may have been upgraded. Reload the page.",
  "error.upload_timeout": "The upload stalled. Check the network, and try again.",
  "error.too_large": "That is over the size limit. Send it in smaller parts.",
  "error.backlog_full": "The server is busy with earlier documents. Wait a little and try again.",
  "error.gateway_busy": "The server is receiving other large files. Wait a little and try again.",
  "error.unavailable": "One of the services is down for now. Try again in a moment.",
  "error.disk_full": "The server's disk is full. Ask its operator to free some space.",
  "error.redis_full": "The queue's memory is full. Wait a little, and tell the server's operator if it goes on.",
  "error.store": "The database can't be opened. Tell the server's operator.",
  "error.damaged_store": "The database is damaged. Ask the server's operator to restore a backup.",

  // What isn't there
  "error.not_found": "That wasn't found, and may have been deleted. Reload the page.",
  "error.corpus_not_found": "This corpus doesn't exist, and may have been deleted. Choose another.",
  "error.document_not_found": "This document is no longer in the corpus. Reload the page to renew the list.",
  "error.entity_not_found": "This name isn't in the corpus. Try searching for another form of it.",
  "error.story_not_found": "This story is no longer in the corpus: its articles may have been deleted. Go back to the list.",
  "error.feed_not_found": "This feed has been removed. Follow it again if you want it.",
  "error.watchlist_not_found": "This watchlist has been removed. Choose another, or make it again.",
  "error.correction_not_found": "This correction is no longer kept. Reload the page.",
  "error.job_not_found": "This job is no longer on record. Look for its documents in the corpus.",
  "error.job_expired": "These results are no longer kept. Upload the files again if you need them.",
  "error.unknown_topic": "The corpus has no such topic. Choose another.",

  // What doesn't fit
  "error.conflict": "That conflicts with what is stored. Reload the page to see the latest changes.",
  "error.sync_not_found": "No index is kept in step under this name. Check the list of syncs.",
  "error.sync_taken_over": "A later run of this sync has started. Leave only one running.",
  "error.name_taken": "Another watchlist has this name. Choose a different one.",
  "error.feed_exists": "Another feed of this corpus has that address. Remove one of them, or give another address.",
  "error.fingerprint":
    "The documents were analysed by another model than the corpus. Ask the server's operator to reindex it.",
  "error.workers_disagree": "The workers run different models. Ask the server's operator to give them the same one.",

  // What was typed
  "error.invalid_input": "One of the values can't be used. Check what you entered, and try again.",
  "error.too_long": "That is longer than the limit of {limit} characters. Shorten it.",
  "error.invalid_query.not": "To leave a word out, write NOT before it.",
  "error.invalid_query.or": "Write OR between alternatives.",
  "error.invalid_query.and": "Write AND between words that must occur together.",
  "error.invalid_query.wildcard": "The only wildcard is a star at the end of a word, after its first few letters.",
  "error.invalid_query.tilde": "Put ~ before a word for its inflections. For words close together, write NEAR/5 between them.",
  "error.invalid_query.signs": "Use round brackets and double quotes.",
  "error.invalid_query.unclosed": "Each bracket and quote needs its pair. Close or remove it.",
  "error.invalid_query.missing": "A word is missing. Put one on each side of AND and OR, and after NOT or a colon.",
  "error.invalid_query.near": "NEAR needs a word or a phrase on each side, and a small distance, as in NEAR/5.",
  "error.invalid_query.field": "What comes before the colon isn't a field. To find a word with a colon, put it in quotes.",
  "error.invalid_query.operator": "The operators are AND, OR, NOT and NEAR/5. To find a word that looks like one, put it in quotes.",
  "error.invalid_query":
    "The query can't be understood. Shorten or simplify it: words, quoted phrases, AND, OR and NOT.",
  "error.invalid_url":
    "That isn't a web address. Give one that starts with https:// or http://, with no user name or password.",
  "error.private_address": "That address is on a private network. Ask the server's operator to allow it.",
  "error.too_many_points": "That is too long a time to draw in such detail. Choose a longer period, or fewer dates.",
  "error.undo_conflict": "That entry has changed since, so nothing was undone. Change it yourself.",
  "error.change_not_found": "That change is too old to undo. Change the entry yourself.",
  "error.merge_into_rejected": "That term is hidden. Show it again first, or choose another.",
  "error.merge_into_unknown": "That term isn't in the documents. Check its spelling.",
  "error.shared_key": "Two different terms would become one entry. Delete or reword one of them.",
  "error.same_term": "The two are one term already. Choose another to merge into.",
  "error.glossary_limit": "The glossary, or this term, has as many spellings as it can. Remove some first.",
  "error.detail_too_long": "The definition, note or equivalent is too long. Shorten it.",
  "error.language_tag": "That isn't a language's code. Write one such as en or fr.",
  "error.unmatchable_phrase": "One of the phrases can match nothing. Remove it, or write it as a noun phrase.",
  "error.unusable_name": "One of the listed names can't be used. Check its spelling and its type.",
  "error.ambiguous_tag": "That name fits more than one tag. Give the tag's id instead.",
  "error.unusable_model": "The model is damaged, or of another version. Train it again with this one.",

  // What can't be read
  "error.unsupported_format": "This kind of file can't be read. Save it as docx, PDF, xlsx, CSV or plain text.",
  "error.damaged_file":
    "The file is damaged or cut short. Open it in the program that made it and save it again, or download it again.",
  "error.damaged_row": "This row is damaged, or its cells don't fit the columns. Check its separators and quotes.",
  "error.wrong_encoding": "The letters are in an unknown encoding. Save the file as UTF-8.",
  "error.scanned_pdf": "This PDF is a scan, with no text in it. Put it through an OCR program first.",
  "error.encrypted_pdf": "This PDF has a password. Save a copy without one.",
  "error.unmappable_font":
    "This PDF's fonts don't say which letters they draw. Use the original Word file, or an OCR program.",
  "error.missing_field":
    "A column or field that is needed, such as the text's, wasn't found. Choose it, or correct its name in the file.",
  "error.no_header": "The table has no header. Add a first row that names its columns.",
  "error.unknown_field": "Documents have no such field. Choose one such as the text, the title or the date.",
  "error.empty_document": "There is neither a title nor a text. Add the text, or remove the empty row.",
  "error.no_documents": "No documents were found in what you chose. Check that it is the right file, and not empty.",
  "error.not_a_story": "This is a draft, a picture or the like. Export only published stories.",
  "error.not_an_article":
    "The page holds no article, and may be a paywall or a list. Open the article itself and save that.",
  "error.not_a_feed": "That isn't a feed. Use the site's RSS or Atom address.",
  "error.not_opml": "That isn't an OPML file. Export your subscriptions from your feed reader as OPML.",
  "error.over_limit": "That holds more than the limit. Split it into smaller parts.",
  "error.file_too_large": "The file is over the size limit. Split it into smaller ones.",
  "error.record_too_large": "This document is over the size limit. Split it into smaller ones.",

  // What a job refuses, beyond that
  "error.id_clash": "Another article in the corpus has this id, and was kept. Change the id, or replace that article.",
  "error.row_id_clash":
    "Another article has this id, which is only a row's number. Give each article its own id, or none.",
  "error.document_deleted": "The document was deleted after it was sent. Upload it again if you want it.",
  "error.analysis_failed":
    "The document could not be analysed. Try it again, and tell the server's operator if that fails too.",

  // What was read only in part
  "warning.unreadable_date": "The date can't be read, so the document has none. Write it as 2026-11-18.",
  "warning.contradicting_date":
    "The day and month are in another order than the rest of the column. Check the dates, and write them as 2026-11-18.",
  "warning.ambiguous_dates":
    "Dates were read day first, although another file has the month first. Write them as 2026-11-18.",
  "warning.unread_dates": "A column holds dates but wasn't read as the date, so these articles count as today's news. If it is their date, head it “date” and upload the file again.",
  "warning.undated_rows": "Some rows have no date, and count from when they arrived. Add their dates if they matter.",
  "warning.metadata_dropped":
    "There was no room for some of the extra columns, and the rest was read. Remove those that you don't need.",
  "warning.field_not_found": "No row has one of the columns that were chosen. Check its name.",
  "warning.not_stories": "Drafts, pictures and the like were left out, and only published stories were read.",
  "warning.no_documents": "The file holds no documents. Check that it is the right one.",
  "warning.dialect":
    "Most of the text is in a dialect, and the analysis is made for Standard Arabic. Check the results.",
  "warning.unreadable_pages": "Some pages can't be read, and may be scans. Put them through an OCR program.",

  // Why a feed fails, by its `error_code`
  "feedError.not_found":
    "Nothing is at this address. Check it, or give the site's own address so that its feed is looked for.",
  "feedError.forbidden": "The site doesn't let this server read the feed. Ask its publisher for access.",
  "feedError.throttled": "The site asks for fewer requests. Check it less often.",
  "feedError.site_down": "The site is down for now. There is nothing to do: it will be tried again.",
  "feedError.gone":
    "The site says that this feed is gone, so it is no longer checked. Change its address, or remove it.",
  "feedError.bad_status": "The site refused the request. Open the address in a browser to check it.",
  "feedError.timeout": "The site didn't answer in time. There is nothing to do: it will be tried again.",
  "feedError.network": "The site can't be reached. Check how its name is spelt, and that it is up.",
  "feedError.refused":
    "The address leads where this server may not go, such as a private network. Ask the server's operator.",
  "feedError.too_large": "The feed is over the size limit. Follow the feeds of the site's sections instead.",
  "feedError.not_a_feed": "There is no feed at this address. Find the site's RSS address, and give that.",
  "feedError.unreadable": "The feed is damaged. Tell its publisher if that goes on.",
  "feedError.entries_missed": "Some articles may have been missed during an outage. Upload them if you need them.",
  "feedError.entry_skipped": "One entry can't be read and was skipped. The rest arrived, so there is nothing to do.",
  "feedError.waiting": "Articles are waiting for this server to take them. Tell its operator if that goes on.",
  "feedError.internal": "The check failed unexpectedly. Tell the server's operator if it goes on.",
};
