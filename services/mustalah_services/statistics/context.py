"""What operations and chores work with."""

from mustalah.corpus.cache import AnswerCache
from mustalah.store.store import Store
from mustalah.watchlists.streams import EventStreams
from mustalah.watchlists.watching import Watchlists
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.runtime.data_folder import DataFolder
from mustalah_services.runtime.outbound import Outbound
from mustalah_services.runtime.settings import Settings
from mustalah_services.statistics.publishing import Publisher
from mustalah_services.statistics.redis_log import LogRewriter
from mustalah_services.statistics.reindexing import Reindexer
from mustalah_services.statistics.webhooks import WebhookSender

_ANSWER_REUSE_SECONDS = 5.0


class Context:
    """Made once the store is open and before anything is committed, as most of its parts listen to the store."""

    def __init__(self, store: Store, ledger: Ledger, settings: Settings, folder: DataFolder) -> None:
        self.store, self.ledger, self.settings, self.folder = store, ledger, settings, folder
        self.answers = AnswerCache(store, _ANSWER_REUSE_SECONDS)
        self.watchlists, self.streams = Watchlists(store), EventStreams(store)
        self.webhooks = WebhookSender(store, self.watchlists, Outbound(settings.feed_allow_hosts))
        self.reindexer, self.log_rewriter = Reindexer(store, ledger), LogRewriter(store, ledger)
        # The last listener, since it raises while Redis is down.
        self.publisher = Publisher(store, ledger.redis)
