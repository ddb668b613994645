"""Group a stream into batches that are bounded in item count and in total size."""

from collections.abc import Callable, Iterable, Iterator


def batch_by_size[Item](
    items: Iterable[Item], max_items: int, size_threshold: int, get_size: Callable[[Item], int]
) -> Iterator[list[Item]]:
    """Group `items` into batches, in order.

    max_items: A batch is closed when it has this many items.
    size_threshold: A batch is closed when the sum of `get_size` reaches this value.
    YIELDS: Non-empty lists of items.
    """
    batch: list[Item] = []
    batch_size = 0
    for item in items:
        batch.append(item)
        batch_size += get_size(item)
        if len(batch) >= max_items or batch_size >= size_threshold:
            yield batch
            batch, batch_size = [], 0
    if batch:
        yield batch
