"""LRU cache decorators of three sizes. Most caches fill within 100,000 sentences, so memory use is bounded."""

from functools import lru_cache

# For functions that are called on every token. It holds the vocabulary of a long novel.
large_lru_cache = lru_cache(maxsize=60_000)
# For functions that are called on names, their neighbors and the heads of mentions.
medium_lru_cache = lru_cache(maxsize=20_000)
# For functions that return large results or are rarely called.
small_lru_cache = lru_cache(maxsize=5_000)
