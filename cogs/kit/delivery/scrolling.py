"""How far a message has scrolled. The bot reads no channel, so it goes by its own messages."""

from cachetools import LRUCache

FAR = 8  # later messages of the bot's; people's own come between them
OLD = 12 * 3600  # seconds, after which a single later one is enough


class Scrolling:
    def __init__(self) -> None:
        self._latest: LRUCache[int, tuple[int, ...]] = LRUCache(5000)  # by channel

    def sent(self, channel_id: int, message_id: int) -> None:
        latest = {*self._latest.get(channel_id, ()), message_id}
        self._latest[channel_id] = tuple(sorted(latest)[-FAR:])

    def is_far(self, channel_id: int, message_id: int) -> bool:
        later = [one for one in self._latest.get(channel_id, ()) if one > message_id]
        milliseconds = (max(later, default=0) - message_id) >> 22  # as Discord's ids count them
        return len(later) == FAR or milliseconds > 1000 * OLD
