addEventListener("DOMContentLoaded", () => {
  const ROWS_AT_A_TIME = 50;
  const INDEXING_MS = 12;
  const form = document.querySelector(".search");
  const [box, status] = form.children;
  const standings = document.getElementById("standings");
  const found = document.getElementById("found");
  const more = document.getElementById("more");

  // What an English keyboard types for the letters that are not a plain one with an accent.
  const plain = {
    ß: "ss", æ: "ae", œ: "oe", þ: "th", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ŋ: "n",
    ŧ: "t", ə: "e", ɛ: "e", ɔ: "o", ɓ: "b", ɗ: "d", ƙ: "k", ς: "σ",
  };
  // These have a second usual spelling, as in Mueller.
  const spelledOut = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa", đ: "dj", ð: "dh" };
  const NOT_ASCII = /[^\0-\x7f]/g;
  const UNTYPED = /['`\u02b9-\u02bf\u2018\u2019\u201b\u2032\u0300-\u036f\u00ad\u200b-\u200f\u2060]/g;
  const BETWEEN_WORDS = /[\s,\-\u2010-\u2015\u2212]+/g;
  const respelled = (text, letters) => text.replace(NOT_ASCII, (letter) => letters[letter] ?? letter);
  const folded = (text) => {
    const letters = text.replaceAll("\u00b4", "").normalize("NFKD").toLowerCase().replace(/([a-z])\./g, "$1");
    return ` ${respelled(letters.replace(UNTYPED, ""), plain)} `.replace(BETWEEN_WORDS, " ");
  };
  const searchable = (text) => {
    const other = /[äöüøåđð]/i.test(text) ? respelled(text.toLowerCase(), spelledOut) : "";
    return folded(`${text} ${other}`);
  };

  // The rows are read a few at a time from the start, so that no key has to wait for all of them.
  const groups = [];
  // The words that come before a group's letter or number, as "group" does in "group c".
  const kindsOfGroup = new Set();
  let rowCount = 0;
  let isIndexed = false;
  function* readRows() {
    for (const section of standings.children) {
      const heading = section.querySelector("h2");
      const parts = [...(heading?.childNodes ?? [])];
      const textOf = (nodes) => searchable(nodes.map((node) => node.textContent).join(""));
      // Its name is "class 7B", and its values are just "7B".
      const [name, values] = [parts, parts.filter((part) => part.localName !== "small")].map(textOf);
      const group = { section, heading, name, values, rows: [], texts: [] };
      groups.push(group);
      for (const [, kind] of name.matchAll(/ (\p{L}+)(?= \S\S? )/gu)) kindsOfGroup.add(kind);
      for (const body of section.querySelector("table")?.tBodies ?? []) {
        for (let row = body.firstElementChild; row; row = row.nextElementSibling) {
          if (row.className === "note") continue;
          let text = "";
          for (let cell = row.firstChild; cell; cell = cell.nextSibling) text += `${cell.textContent} `;
          group.rows.push(row);
          group.texts.push(searchable(text));
          rowCount += 1;
        }
        yield;
      }
    }
    isIndexed = true;
  }
  const reader = readRows();
  const nextTurn = new MessageChannel();
  const index = () => {
    for (const end = performance.now() + INDEXING_MS; !isIndexed && performance.now() < end; ) reader.next();
    if (!isIndexed) nextTurn.port2.postMessage(0);
    else if (box.value) search();
  };
  nextTurn.port1.onmessage = index;

  // The words of a group's name count whole, so that the c of "group c" does not find Croatia.
  const matching = (typed) => {
    const words = typed.trim().split(" ");
    const hasWhole = (group, word) => group.name.includes(` ${word} `);
    const within = (some, parts) =>
      some.flatMap((group) => {
        const needed = parts.filter((part) => !hasWhole(group, part.trim()) && !group.values.includes(part));
        const rows = group.rows.filter((_, at) => needed.every((part) => group.texts[at].includes(part)));
        return rows.length > 0 ? [{ group, rows }] : [];
      });
    // "1970 group 1" is not group 2 of stage 1, and "group d" is no other group.
    const pairs = words.slice(1).map((word, at) => [words[at], word]);
    const labels = pairs.filter(([kind, word]) => kindsOfGroup.has(kind) && word.length <= 2);
    const some = groups.filter((group) => labels.every((pair) => hasWhole(group, pair.join(" "))));
    if (words.length > 1) {
      const fit = (group) => pairs.filter((pair) => hasWhole(group, pair.join(" "))).length;
      const named = some.filter((group) => words.every((word) => hasWhole(group, word)));
      const best = named.reduce((best, group) => Math.max(best, fit(group)), 0);
      if (named.length > 0) return within(named.filter((group) => fit(group) === best), []);
    }
    const parts = words.map((word) => (some.some((group) => hasWhole(group, word)) ? ` ${word} ` : word));
    const strictly = within(some, parts);
    return strictly.length > 0 || parts.every((part, at) => part === words[at]) ? strictly : within(some, words);
  };

  // The standings are hidden as a whole, and copies of the rows found are added as they come into view.
  function* copyRows(matches) {
    for (const { group, rows } of matches) {
      const section = found.appendChild(document.createElement("section"));
      if (group.heading) section.append(group.heading.cloneNode(true));
      const source = group.section.querySelector("table");
      const table = section.appendChild(source.cloneNode());
      table.append(source.tHead.cloneNode(true));
      const body = table.createTBody();
      section.append(group.section.querySelector(".legend")?.cloneNode(true) ?? "");
      for (const row of rows) {
        body.append(row.cloneNode(true));
        const next = row.nextElementSibling;
        if (next?.className === "note") body.append(next.cloneNode(true));
        yield;
      }
    }
  }
  let copier;
  let uncopied = 0;
  const watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && showMore(ROWS_AT_A_TIME), {
    rootMargin: "0px 0px 400px",
  });
  const showMore = (count) => {
    for (; count > 0 && uncopied > 0; count -= 1, uncopied -= 1) copier.next();
    more.hidden = uncopied === 0;
    watcher.disconnect();
    if (uncopied > 0) watcher.observe(more);
  };

  const search = () => {
    const typed = folded(box.value);
    const isSearching = typed.trim() !== "";
    const matches = isSearching ? matching(typed) : [];
    const count = matches.reduce((sum, { rows }) => sum + rows.length, 0);
    standings.hidden = isSearching;
    document.querySelector("nav")?.toggleAttribute("hidden", isSearching);
    found.replaceChildren();
    [copier, uncopied] = [copyRows(matches), count];
    showMore(ROWS_AT_A_TIME);
    const [some, all] = [count, rowCount].map((number) => number.toLocaleString("en"));
    const cut = count === 0 && form.dataset.cut ? ` ${form.dataset.cut}` : "";
    const outcome = isIndexed ? `Rows with “${box.value.trim()}”: ${some} of ${all}.${cut}` : "Searching…";
    status.textContent = isSearching ? outcome : "";
  };
  box.addEventListener("input", search);
  more.addEventListener("click", () => showMore(10 * ROWS_AT_A_TIME));
  addEventListener("beforeprint", () => {
    if (standings.hidden) {
      while (!isIndexed) reader.next();
      search();
      showMore(Infinity);
    }
  });
  form.hidden = false;
  nextTurn.port2.postMessage(0);
});
