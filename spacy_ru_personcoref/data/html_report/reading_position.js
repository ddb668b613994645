"use strict";
// Off-screen blocks have estimated heights, so a scroll offset does not identify a passage. The reading position is
// therefore a block and a character in it. It is restored after a change of width, a reload, and Back or Forward.

// Lay out the blocks around `block`, or their actual heights would shift it after scrolling.
function layOutNearbyBlocks(blocks, block) {
  const blockIndex = blocks.indexOf(block);
  blocks.slice(Math.max(0, blockIndex - 2), blockIndex + 3).forEach((near) => (near.style.contentVisibility = "visible"));
}

// Return the first index below `length` for which `predicate` is true, or `length`. `predicate` must be monotonic.
function findFirstIndex(length, predicate) {
  let low = 0, high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (predicate(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

// Start tracking, and return the function to call before a jump, which makes Back return to the current position.
function trackReadingPosition(blocks) {
  const SAVE_DELAY = 200;  // milliseconds; browsers limit the rate of history updates
  let position = history.state?.readingPosition, width = innerWidth, saveTimer = 0;

  function getCharacterRect(block, offset) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT), range = document.createRange();
    while (walker.nextNode() && offset >= walker.currentNode.length) offset -= walker.currentNode.length;
    if (!(offset < walker.currentNode.length)) return block.getBoundingClientRect();
    range.setStart(walker.currentNode, offset);
    range.setEnd(walker.currentNode, offset + 1);
    return range.getClientRects()[0] ?? block.getBoundingClientRect();
  }

  function measurePosition() {
    const blockIndex = findFirstIndex(blocks.length - 1, (index) => blocks[index].getBoundingClientRect().bottom > 0);
    const block = blocks[blockIndex];
    const offset = findFirstIndex(block.textContent.length - 1, (index) => getCharacterRect(block, index).top >= 0);
    return scrollY ? { blockIndex, offset, top: getCharacterRect(block, offset).top } : null;
  }

  function restorePosition() {
    const block = blocks[position?.blockIndex];
    if (block) layOutNearbyBlocks(blocks, block);
    scrollBy({ top: block ? getCharacterRect(block, position.offset).top - position.top : -scrollY, behavior: "instant" });
  }

  function savePosition() {
    clearTimeout(saveTimer);
    position = measurePosition();
    history.replaceState({ readingPosition: position }, "");
  }

  if (!blocks.length) return () => {};
  history.scrollRestoration = "manual";
  if (position) restorePosition();
  addEventListener("scroll", () => {
    if (width !== innerWidth) return;  // caused by the new layout
    position = measurePosition();
    clearTimeout(saveTimer);
    saveTimer = setTimeout(savePosition, SAVE_DELAY);
  }, { passive: true });
  addEventListener("resize", () => {
    if (width !== innerWidth) restorePosition();
    width = innerWidth;
  });
  addEventListener("popstate", (event) => {
    clearTimeout(saveTimer);
    position = event.state?.readingPosition;
    if (event.state) restorePosition();
  });
  addEventListener("beforeunload", savePosition);
  return () => {
    savePosition();
    history.pushState({ readingPosition: position }, "");
  };
}
