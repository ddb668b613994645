// Untrusted text is only read from the DOM, and only written back through textContent.
document.querySelectorAll(".personcoref:not([data-ready])").forEach((root, reportIndex) => {
  const BIN_COUNT = 48, QUOTE_PAGE_SIZE = 30, MAX_QUOTE_LENGTH = 160, DOUBLE_CLICK_INTERVAL = 600;
  const findElement = (selector) => root.querySelector(selector);
  const sidebar = findElement("aside"), main = findElement("main"), tooltip = findElement(".tip");
  const searchInput = findElement("[type=search]"), rowList = findElement(".rows");
  const slider = findElement(".where input"), toggleButton = findElement(".toggle");
  const rowsById = new Map([...rowList.querySelectorAll("[data-row]")].map((row) => [row.dataset.row, row]));
  const isStandalone = document.documentElement.classList.contains("personcoref-page");
  const reportId = `${reportIndex}-${Math.random().toString(36).slice(2)}`;
  // The selected person's mentions, the histogram bin of each mention, and the person's quotes.
  let selectedRowId = null, mentions = [], mentionBins = [], quotes = [];
  let currentIndex = -1, outlinedElement = null, tooltipTarget = null, pointerY = 0, lastRowClick = null;

  root.dataset.ready = reportId;
  root.classList.add("live");
  tooltip.id = `tip-${reportId}`;
  slider.max = BIN_COUNT - 1;

  const blockOffsets = new Map();
  let textLength = 0;
  for (const block of main.querySelectorAll(".block")) {
    blockOffsets.set(block, textLength);
    textLength += Number(block.style.getPropertyValue("--size"));
  }

  const blocks = [...blockOffsets.keys()];
  const pushHistoryEntry = isStandalone ? trackReadingPosition(blocks) : () => {};

  const mentionsByRowId = new Map(), quoteFragmentsByRowId = new Map();
  for (const element of main.querySelectorAll("mark, [data-by]")) {
    const [index, attribute] = element.localName === "mark" ? [mentionsByRowId, "data-p"] : [quoteFragmentsByRowId, "data-by"];
    const rowId = element.getAttribute(attribute);
    (index.get(rowId) ?? index.set(rowId, []).get(rowId)).push(element);
  }

  function createElement(tag, text = "") {
    return Object.assign(document.createElement(tag), { textContent: text });
  }

  const getLabel = (rowId) => rowsById.get(rowId)?.querySelector("b").textContent;

  // Tooltip

  function describeQuote(quote) {
    const speaker = getLabel(quote.dataset.by) ?? "Someone", addressee = getLabel(quote.dataset.to);
    return addressee ? `${speaker} speaks to ${addressee}` : `${speaker} speaks`;
  }

  function showTooltip(target) {
    if (target === tooltipTarget) return;
    tooltipTarget?.removeAttribute("aria-describedby");
    tooltipTarget = target;
    tooltip.hidden = !target;
    if (!target) return;
    const rowId = target.dataset.p, quote = target.closest("[data-q]");
    const description = rowsById.get(rowId)?.querySelector("small")?.textContent;
    const lines = [rowId && getLabel(rowId), description, quote && describeQuote(quote)].filter(Boolean);
    tooltip.replaceChildren(...lines.map((line, index) => createElement(index ? "small" : "b", line)));
    target.setAttribute("aria-describedby", tooltip.id);
    positionTooltip();
  }

  function positionTooltip() {
    if (!tooltipTarget) return;
    const lineRects = [...tooltipTarget.getClientRects()], rootRect = root.getBoundingClientRect();
    // For a multiline quote, use the line under the pointer, or else the first line that is not above the viewport.
    const lineRect = lineRects.find((rect) => rect.top <= pointerY && pointerY <= rect.bottom)
      ?? lineRects.find((rect) => rect.top >= 0);
    if (!lineRect) return showTooltip(null);
    const topIfAbove = lineRect.top - tooltip.offsetHeight - 6;
    const top = topIfAbove >= Math.max(0, rootRect.top) ? topIfAbove : lineRect.bottom + 6;
    const maxLeft = rootRect.width - tooltip.offsetWidth - 4;
    tooltip.style.top = `${top - rootRect.top}px`;
    tooltip.style.left = `${Math.max(4, Math.min(lineRect.left - rootRect.left, maxLeft))}px`;
  }

  // Selection. No function in this section scrolls the text.

  function selectRow(rowId) {
    if (rowId === selectedRowId) return;
    setHighlight(selectedRowId, false);
    setHighlight(rowId, true);
    selectedRowId = rowId;
    sidebar.classList.toggle("has-choice", rowId !== null);
    findElement(".who").textContent = getLabel(rowId) ?? "";
    main.classList.toggle("has-choice", rowId !== null);
    mentions = mentionsByRowId.get(rowId) ?? [];
    renderHistogram();
    copyRowList(".texts", rowsById.get(rowId)?.querySelector(".articles"));
    renderRelations(rowsById.get(rowId)?.querySelector(".relations"));
    renderQuotes(quoteFragmentsByRowId.get(rowId) ?? []);
    findElement(".about").scrollTop = 0;
    setCurrentMention(-1);
    if (rowId !== null) scrollRowIntoView(rowsById.get(rowId));
  }

  function setHighlight(rowId, isHighlighted) {
    // Set an attribute on each element: a new style rule would trigger a style recalculation of the whole document.
    rowsById.get(rowId)?.firstElementChild.setAttribute("aria-pressed", isHighlighted);
    for (const index of [mentionsByRowId, quoteFragmentsByRowId]) {
      index.get(rowId)?.forEach((element) => element.toggleAttribute("data-picked", isHighlighted));
    }
  }

  function scrollRowIntoView(row) {
    if (row.closest("details:not([open])") || row.hidden) return;
    const rowRect = row.getBoundingClientRect(), listRect = rowList.getBoundingClientRect();
    rowList.scrollTop += Math.min(0, rowRect.top - listRect.top) || Math.max(0, rowRect.bottom - listRect.bottom);
  }

  function getTextOffset(mention) {
    const block = mention.closest(".block");
    // With many blocks per bin, the block's offset is precise enough.
    if (blockOffsets.size > 2 * BIN_COUNT) return blockOffsets.get(block);
    const precedingRange = document.createRange();
    precedingRange.setStart(block, 0);
    precedingRange.setEndBefore(mention);
    return blockOffsets.get(block) + precedingRange.toString().length;
  }

  function renderHistogram() {
    mentionBins = mentions.map((mention) => Math.min(BIN_COUNT - 1, Math.floor((getTextOffset(mention) / textLength) * BIN_COUNT)));
    const counts = Array(BIN_COUNT).fill(0);
    mentionBins.forEach((bin) => counts[bin]++);
    const maxCount = Math.max(...counts);
    findElement(".bars").replaceChildren(...counts.map((count) => {
      const bar = createElement("i");
      bar.style.height = count ? `${15 + (85 * count) / maxCount}%` : "0";
      return bar;
    }));
    findElement(".where").hidden = findElement(".steps").hidden = !mentions.length;
  }

  function copyRowList(sectionSelector, list) {
    findElement(sectionSelector).hidden = !list;
    findElement(`${sectionSelector} .count`).textContent = list?.children.length ?? "";
    findElement(`${sectionSelector} ul`).replaceChildren(...(list?.cloneNode(true).children ?? []));
  }

  function renderRelations(list) {
    copyRowList(".facts", list);
    for (const relative of root.querySelectorAll(".facts [data-relative]")) {
      const button = Object.assign(createElement("button", relative.textContent), { type: "button" });
      button.addEventListener("click", () => selectRow(relative.dataset.relative));
      relative.replaceWith(button);
    }
  }

  function renderQuotes(fragments) {
    const fragmentsByQuoteId = new Map();  // a reporting clause splits a quote into fragments
    for (const fragment of fragments) {
      const quoteId = `${fragment.closest("section").id} ${fragment.dataset.q}`;
      fragmentsByQuoteId.set(quoteId, [...(fragmentsByQuoteId.get(quoteId) ?? []), fragment]);
    }
    quotes = [...fragmentsByQuoteId.values()];
    findElement(".quotes").hidden = !quotes.length;
    findElement(".quotes .count").textContent = quotes.length;
    findElement(".quotes ul").replaceChildren();
    renderNextQuotePage();
  }

  function renderNextQuotePage() {
    const quoteList = findElement(".quotes ul"), start = quoteList.children.length;
    for (const fragments of quotes.slice(start, start + QUOTE_PAGE_SIZE)) {
      const text = fragments.map((fragment) => fragment.textContent + (fragment.querySelector("[data-ending]")?.dataset.ending ?? "")).join(" ");
      const button = createElement("button", text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text);
      button.type = "button";
      button.addEventListener("click", () => {
        setCurrentMention(-1);
        revealElement(fragments[0]);
      });
      quoteList.appendChild(createElement("li")).append(button);
    }
    findElement(".more").hidden = quoteList.children.length >= quotes.length;
  }

  function setCurrentMention(index) {
    currentIndex = index;
    setOutline(mentions[index]);
    findElement(".counter").textContent = `${index < 0 ? "–" : index + 1} / ${mentions.length}`;
    [...findElement(".bars").children].forEach((bar, bin) => bar.classList.toggle("current", bin === mentionBins[index]));
    slider.value = mentionBins[index] ?? 0;
    slider.setAttribute("aria-valuetext", `${Math.round((100 * slider.value) / BIN_COUNT)}% of the text`);
  }

  function setOutline(target) {
    outlinedElement?.classList.remove("current");
    outlinedElement = target;
    target?.classList.add("current");
  }

  // Navigation. The text scrolls only on an explicit user action.

  // Return -1 if `target` is above the viewport, 1 if it is below, and 0 if it is visible.
  function compareToViewport(target) {
    // Test the block first: measuring an off-screen mention would force the layout of its block.
    const blockRect = target.closest(".block").getBoundingClientRect();
    if (blockRect.bottom < 0 || blockRect.top > innerHeight) return Math.sign(blockRect.top);
    const targetRect = target.getBoundingClientRect();
    const viewportTop = Math.max(0, target.closest("section").querySelector("h2")?.getBoundingClientRect().bottom ?? 0);
    return targetRect.top < viewportTop ? -1 : targetRect.bottom > getViewportBottom() ? 1 : 0;
  }

  function getViewportBottom() {
    const isSidebarOverlaid = getComputedStyle(sidebar).position === "fixed";
    return isSidebarOverlaid ? innerHeight - findElement(".chosen").offsetHeight : innerHeight;
  }

  const countMentionsAboveViewport = () => findFirstIndex(mentions.length, (index) => compareToViewport(mentions[index]) >= 0);

  function revealElement(target) {
    setSidebarOpen(false);
    setOutline(target);
    if (compareToViewport(target)) {
      pushHistoryEntry();
      layOutNearbyBlocks(blocks, target.closest(".block"));
      target.scrollIntoView({ block: target.offsetHeight > innerHeight / 2 ? "start" : "center", behavior: "instant" });
    }
    pointerY = -1;
    showTooltip(target);
  }

  function goToMention(index) {
    if (!mentions.length) return;
    setCurrentMention((index + mentions.length) % mentions.length);
    revealElement(mentions[currentIndex]);
  }

  function goToAdjacentMention(direction) {
    // Start from the current mention while it is visible, and otherwise from the scroll position.
    if (currentIndex >= 0 && !compareToViewport(mentions[currentIndex])) goToMention(currentIndex + direction);
    else goToMention(countMentionsAboveViewport() - (direction < 0 ? 1 : 0));
  }

  function goToSliderPosition() {
    const requestedBin = Number(slider.value), isBackward = requestedBin < (mentionBins[currentIndex] ?? 0);
    const nonEmptyBin = isBackward
      ? mentionBins.findLast((bin) => bin <= requestedBin) ?? mentionBins[0]
      : mentionBins.find((bin) => bin >= requestedBin) ?? mentionBins.at(-1);
    goToMention(mentionBins.indexOf(nonEmptyBin));
  }

  function goToPointerPosition(event) {
    const barsRect = findElement(".bars").getBoundingClientRect();
    const pointerBin = Math.floor(((event.clientX - barsRect.left) / barsRect.width) * BIN_COUNT);
    const nearestBin = mentionBins.reduce((best, bin) => (Math.abs(bin - pointerBin) < Math.abs(best - pointerBin) ? bin : best));
    if (event.type === "click" || nearestBin !== mentionBins[currentIndex]) goToMention(mentionBins.indexOf(nearestBin));
  }

  function setSidebarOpen(isOpen) {
    sidebar.classList.toggle("open", isOpen);
    toggleButton.setAttribute("aria-expanded", isOpen);
  }

  // Search

  const tokenizeText = (text) => text.toLowerCase().replaceAll("ё", "е").match(/[\p{L}\p{N}]+/gu) ?? [];
  const searchTextByRow = new Map();

  function getSearchText(row) {
    if (!searchTextByRow.has(row)) searchTextByRow.set(row, ` ${tokenizeText(row.dataset.words).join(" ")}`);
    return searchTextByRow.get(row);
  }

  function filterRows() {
    const queryTerms = tokenizeText(searchInput.value);
    let namedMatchCount = 0, matchCount = 0;
    const isMatch = (row, prefix) => queryTerms.every((term) => getSearchText(row).includes(prefix + term));
    // Matches inside a word count only if no word starts with the query: «Илья» is not «Василья».
    const prefix = [...rowsById.values()].some((row) => isMatch(row, " ")) ? " " : "";
    for (const row of rowsById.values()) {
      row.hidden = !isMatch(row, prefix);
      if (!row.hidden) matchCount++;
      if (!row.hidden && !row.closest("details")) namedMatchCount++;
    }
    for (const group of rowList.querySelectorAll("details")) {
      const groupMatchCount = group.querySelectorAll("[data-row]:not([hidden])").length;
      group.querySelector("summary .count").textContent = groupMatchCount;
      group.hidden = !groupMatchCount;
      group.open = queryTerms.length > 0 && !namedMatchCount;
    }
    findElement(".nobody").hidden = matchCount > 0;
    rowList.scrollTop = 0;
  }

  // Event handlers

  const findMentionOrQuote = (event) => event.target.closest("mark, [data-q]");

  function activateElement(target) {
    showTooltip(target);
    if (!target?.dataset.p) return;
    selectRow(target.dataset.p);
    setCurrentMention(mentions.indexOf(target));
    // On a phone, the selection makes the bar taller.
    const coveredHeight = target.getBoundingClientRect().bottom - getViewportBottom();
    if (coveredHeight > 0 && getViewportBottom() < innerHeight) scrollBy({ top: coveredHeight + 8, behavior: "instant" });
  }

  // The first click on a row opens the panel, which may then be under the pointer.
  function ignoreSecondClick(event) {
    const isRepeat = lastRowClick && event.timeStamp - lastRowClick.timeStamp < DOUBLE_CLICK_INTERVAL
      && Math.hypot(event.clientX - lastRowClick.clientX, event.clientY - lastRowClick.clientY) < 8;
    if (!isRepeat || event.detail < 2) return;
    event.stopPropagation();
    event.preventDefault();
  }

  function handleKeyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") {
      if (tooltipTarget) showTooltip(null);
      else if (sidebar.classList.contains("open")) setSidebarOpen(false);
      else if (event.target !== searchInput) selectRow(null);
      return;
    }
    if (event.target === searchInput) {
      const firstMatch = rowList.querySelector("[data-row]:not([hidden]) > button");
      if (event.key !== "Enter" || !firstMatch) return;
      event.preventDefault();
      firstMatch.focus({ preventScroll: true });
      return firstMatch.click();
    }
    // Keyed by event.code, the physical key, so that the shortcuts also work in a Russian layout.
    const shortcuts = { KeyN: () => goToAdjacentMention(1), KeyP: () => goToAdjacentMention(-1), KeyF: () => goToMention(0) };
    if (shortcuts[event.code] && mentions.length) {
      shortcuts[event.code]();
      outlinedElement.focus({ preventScroll: true });
    } else if (event.code === "Slash" || event.key === "/") {
      setSidebarOpen(true);
      searchInput.focus({ preventScroll: true });
      searchInput.select();
    } else if (["Enter", " "].includes(event.key) && main.contains(event.target) && findMentionOrQuote(event)) {
      activateElement(findMentionOrQuote(event));
    } else return;
    event.preventDefault();
  }

  main.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    pointerY = event.clientY;
    showTooltip(findMentionOrQuote(event));
  });
  main.addEventListener("pointerdown", (event) => (pointerY = event.clientY));
  main.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && showTooltip(null));
  main.addEventListener("focusin", (event) => showTooltip(findMentionOrQuote(event)));
  main.addEventListener("focusout", () => showTooltip(null));
  main.addEventListener("click", (event) => {
    setSidebarOpen(false);
    activateElement(findMentionOrQuote(event));
  });
  rowList.addEventListener("click", (event) => {
    const rowId = event.target.closest("[data-row]")?.dataset.row;
    lastRowClick = event;
    if (rowId) selectRow(rowId === selectedRowId && event.isTrusted ? null : rowId);
  });
  findElement(".texts").addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    goToMention(mentions.findIndex((mention) => `#${mention.closest("section").id}` === link.getAttribute("href")));
  });
  findElement(".first").addEventListener("click", () => goToMention(0));
  findElement(".previous").addEventListener("click", () => goToAdjacentMention(-1));
  findElement(".next").addEventListener("click", () => goToAdjacentMention(1));
  findElement(".clear").addEventListener("click", () => selectRow(null));
  findElement(".more").addEventListener("click", renderNextQuotePage);
  toggleButton.addEventListener("click", () => setSidebarOpen(!sidebar.classList.contains("open")));
  sidebar.addEventListener("click", ignoreSecondClick, { capture: true });
  // The slider serves the keyboard only: its thumb's positions do not match the bars.
  findElement(".where").addEventListener("click", goToPointerPosition);
  findElement(".where").addEventListener("mousemove", (event) => event.buttons === 1 && event.movementX && goToPointerPosition(event));
  slider.addEventListener("input", goToSliderPosition);
  searchInput.addEventListener("input", filterRows);
  addEventListener("resize", positionTooltip);
  addEventListener("scroll", positionTooltip, { passive: true });
  (isStandalone ? document : root).addEventListener("keydown", handleKeyDown);
});
