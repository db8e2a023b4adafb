// What must hold on every screen of a page. check_browser.py runs these inside it.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  /** It does not wait for the browser to paint, but for the treemap, which needs its size. */
  async function follow(hash) {
    history.replaceState(null, "", hash || "#");
    dispatchEvent(new Event("hashchange"));
    while (all(".treemap:empty").length) await drawn();
  }

  /** The amounts in a link's row, or in the link itself. */
  const beside = (link) =>
    all(".amount", link.closest("tr, .evidence") ?? link).map((each) => each.textContent);

  /** The amounts of what is selected. */
  function selected() {
    const [zoom] = all("[data-start], .treemap > :first-child");
    const amounts = all(".amount", zoom ?? all(".details")[0] ?? all("main")[0]);
    return amounts
      .filter((each) => !each.closest(".line:not(.marked), a.total:not([aria-current])"))
      .map((each) => each.textContent);
  }

  function kindOf(link) {
    const table = link.closest("table")?.dataset.table.replace(/^top-.*/, "top");
    const holder = link.closest(".evidence") ?? link;
    return `${document.body.dataset.view} ${table ?? holder.classList[0] ?? "link"}`;
  }

  /** What is wrong at a link's target. */
  async function check(link) {
    const [from, wanted] = [location.hash, beside(link)];
    await follow(link.hash);
    const found = selected();
    const faults = wanted.filter((amount) => !found.includes(amount));
    faults.push(...(all("main")[0].textContent.match(/NaN|undefined|\[object/) ?? []));
    return faults.map((fault) => `${fault}, from ${from} to ${location.hash}`);
  }

  /** Goes from view to view with what it has selected, chooses a measure, a layout and an entry at
   * random, and checks a link of each kind that has an amount. It ends once each of the `wanted`
   * kinds has been checked so many `times`, or else names those that have not. */
  async function walk(seed, wanted, times) {
    const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const [counts, faults] = [{}, []];
    const isDone = (kind) => counts[kind] >= times;
    const missing = () => wanted.filter((kind) => !isDone(kind));
    for (let step = 0; step < 4 * times * wanted.length && missing().length; step++) {
      const [view] = pick(missing()).split(" ");
      await follow(all(`.tabs [data-key=${view}]`)[0].hash);
      for (const name of ["analysis", "metric"])
        for (const select of all(`select[name=${name}]`)) {
          select.value = pick(select.options).value;
          select.dispatchEvent(new Event("change"));
        }
      for (const selector of [".toggle a", ".list [data-step]"])
        await follow(pick(all(selector))?.hash ?? location.hash);
      const from = location.hash;
      const linksOf = () =>
        Map.groupBy(
          all("main a[href]").filter((a) => beside(a).length),
          kindOf,
        );
      for (const kind of [...linksOf().keys()].filter((each) => !isDone(each))) {
        await follow(from);
        faults.push(...(await check(pick(linksOf().get(kind)))));
        counts[kind] = (counts[kind] ?? 0) + 1;
      }
    }
    return { faults, missing: missing() };
  }

  /** What can be seen of a box, through the elements that clip it. */
  function clipped({ left, top, right, bottom }, element) {
    for (let at = element; at; at = at.parentElement) {
      const { overflowX, display } = getComputedStyle(at);
      if (overflowX === "visible" || display === "inline") continue;
      const box = at.getBoundingClientRect();
      [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
      [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
    }
    return { left, top, right, bottom };
  }

  /** Texts that lie on each other, and what is wider than its place. Headings that stick do cover
   * what scrolls under them. */
  function overlaps() {
    const [walker, range] = [
      document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT),
      new Range(),
    ];
    const boxes = [];
    while (walker.nextNode()) {
      const { parentElement, data } = walker.currentNode;
      if (
        !data.trim() ||
        !parentElement.checkVisibility() ||
        parentElement.closest("th, .heading, .tip")
      )
        continue;
      range.selectNode(walker.currentNode);
      for (const box of range.getClientRects())
        boxes.push({ ...clipped(box, parentElement), data, parentElement });
    }
    const seen = boxes.filter((box) => box.right > box.left && box.bottom > box.top);
    const meet = (a, b) =>
      a.parentElement !== b.parentElement &&
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    const wide = all("html, main, .card, .details").filter(
      (at) => at.scrollWidth > at.clientWidth + 1,
    );
    return [
      ...seen.flatMap((a, i) =>
        seen
          .slice(0, i)
          .filter((b) => meet(a, b))
          .map((b) => `${a.data} on ${b.data}`),
      ),
      ...wide.map(
        (at) => `too wide: ${at.localName}.${at.className} ${at.textContent.slice(0, 40)}`,
      ),
    ];
  }

  window.properties = { check, walk, overlaps };
})();
