// A word's lines in context, by sense, to search and sort.

const FIRST_LINES = 15; // of each sense, until more are asked for

const folded = (text) => text.normalize("NFKC").toLowerCase();

/** Return the section, and a function that narrows it to some lines under a title. */
function concordance(word, lang, sure) {
  const compare = new Intl.Collator(lang || undefined, { ignorePunctuation: true }).compare;
  const backwards = ([left]) => (lang === "ja" ? [...left] : left.trim().split(/\s+/)).reverse().join("0");
  const orders = {
    "In random order": () => 0,
    "By what follows": (a, b) => compare(a.context[2].replaceAll(" ", "0"), b.context[2].replaceAll(" ", "0")),
    "By what precedes": (a, b) => compare(backwards(a.context), backwards(b.context)),
    "By word form": (a, b) => compare(a.context[1], b.context[1]),
    "Surest first": (a, b) => b.probability - a.probability,
    "Least sure first": (a, b) => a.probability - b.probability,
  };
  const genres = [...new Set(word.lines.map((line) => line.genre))].filter(Boolean).sort(compare);
  const menu = (ariaLabel, options) => el("select", { ariaLabel, onchange: show }, options);
  const search = el("input", { type: "search", placeholder: t("Search"), ariaLabel: t("Search"), oninput: show });
  const sense = menu(t("Sense"), [new Option(t("Every sense"), ""), word.senses.map((s, n) => new Option(s.sense, n))]);
  const genre = menu(t("Genre"), [new Option(t("Every genre"), ""), genres.map((name) => new Option(name, name))]);
  const order = menu(t("Order"), Object.keys(orders).map((name) => new Option(t(name), name)));
  const narrowing = el("button.chip", { hidden: true, onclick: () => narrow(null) });
  const groups = el("div");
  let chosen = word.lines;

  function show() {
    const query = folded(search.value.trim());
    const lines = chosen
      .filter((line) => !genre.value || line.genre === genre.value)
      .filter((line) => !sense.value || line.sense === Number(sense.value))
      .filter((line) => folded(line.context.join("")).includes(query))
      .sort(orders[order.value]);
    const bySense = word.senses.map((_, number) => lines.filter((line) => line.sense === number));
    const first = bySense.filter((own) => own.length).length > 1 ? FIRST_LINES : 20 * FIRST_LINES;
    fill(groups, lines.length
      ? bySense.map((own, number) => own.length > 0 && group(number, own, first))
      : el("p.muted", null, t("No line matches.")));
  }

  function group(number, lines, first) {
    const list = el("div", null, lines.slice(0, first).map(row));
    const more = el("button.link", null, t("Show all {0}", lines.length));
    more.onclick = () => fill(list, lines.map(row)) && more.remove();
    const count = el("span.muted", null, t("{0} {0|line|lines}", lines.length));
    const heading = el("div.heading", null, senseName(word.senses[number].sense, number), count);
    return el("div", colour(number), heading, list, lines.length > first && more);
  }

  /** Return a line, which a click turns into its whole sentence and source, and back. */
  function row(line) {
    const [left, keyword, right] = line.context.map((part) => part.replace(/\s+/g, " "));
    const brief = el("div.line", null,
      el("span.left.quote", { lang }, left),
      el("span.right.quote", { lang }, el("mark", null, keyword), right),
      el("span.muted.genre", null, genres.length > 1 && line.genre),
      el(`span.muted.figure${line.probability < sure ? ".unsure" : ""}`, null,
        line.labelled ? t("label") : percent(line.probability)));
    brief.onclick = () => {
      const whole = el("div.line.whole", null, quote(line.context, lang), el("span.muted", null, line.source));
      whole.onclick = () => getSelection().isCollapsed && whole.replaceWith(brief);
      if (getSelection().isCollapsed) brief.replaceWith(whole);
    };
    return brief;
  }

  function narrow(numbers, title) {
    chosen = numbers?.map((number) => word.lines[number]) ?? word.lines;
    search.value = sense.value = genre.value = "";
    fill(narrowing, `${title} ✕`).hidden = !numbers;
    show();
    section.scrollIntoView();
  }

  const controls = el("div.row", null, narrowing, search, sense, genres.length > 1 && genre, order);
  const section = el("section.card.stack", { id: "concordance" }, el("h2", null, t("Concordance")), controls, groups);
  show();
  return { section, narrow };
}
