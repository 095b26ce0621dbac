"use strict";

const PAUSE = 250; // milliseconds without typing, after which the text is tagged
let timer, latest;

async function tag() {
  const text = (latest = $("#text").value.toWellFormed());
  const records = await api("tag", { text, top: 20, offsets: "utf16" });
  if (text !== latest) return;
  complain("");
  const lang = /[ぁ-ヿ]/.test(text) ? "ja" : "";
  const words = innermost(records, text.length);
  const marks = words.map((word) => markOf(word, records, lang));
  const before = (place) => text.slice(words[place - 1]?.end ?? 0, words[place]?.start);
  fill($("#tagged"), marks.map((mark, place) => [before(place), mark]), before(words.length));
  Object.assign($("#tagged"), { lang, hidden: !marks.length });

  const unsure = records.filter((record) => record.status === "unsure").length;
  const summary = marks.length
    ? t("{0} {0|word|words} tagged, {1} unsure (dotted). ← and → move between them.", records.length, unsure)
    : t("No word of the dictionary is in this text.");
  fill($("#summary"), text.trim() && summary);
  fill($("#senses"));
  marks[Math.max(0, words.findIndex((word) => word.candidates.length > 1))]?.onfocus();
}

/** Return records that do not overlap, in order. An idiom gives way to its words, and is shown with them. */
function innermost(records, length) {
  const taken = new Uint8Array(length);
  return records
    .toSorted((a, b) => a.end - a.start - (b.end - b.start))
    .filter(({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end))
    .sort((a, b) => a.start - b.start);
}

function markOf(word, records, lang) {
  const mark = el(`mark.${word.status}`, { tabIndex: 0, role: "button" }, word.surface);
  mark.onfocus = () => {
    $("#tagged [aria-current]")?.removeAttribute("aria-current");
    mark.ariaCurrent = "true";
    const overlapping = records.filter(({ start, end }) => start < word.end && end > word.start);
    fill($("#senses"), overlapping.map((record) => ranking(record, lang)));
  };
  mark.onkeydown = ({ key }) => {
    ({ ArrowLeft: mark.previousElementSibling, ArrowRight: mark.nextElementSibling })[key]?.focus();
  };
  return mark;
}

function ranking(record, lang) {
  const entry = [record.word !== record.surface && record.word, record.reading].filter(Boolean).join(" · ");
  const senses = record.candidates.map(({ sense, probability, definition }) =>
    el("li", null,
      el("span", null, definition || sense),
      bar(probability),
      el("span.figure", null, percent(probability)),
      definition && el("span.muted", null, sense)));
  return el("section.card", null,
    el("div.heading", null,
      el("h2.quote", { lang }, record.surface),
      el("span.muted", { lang }, entry),
      record.status === "unsure" && el("span.muted.unsure.push", null, t("unsure"))),
    el("ol", { lang }, senses));
}

$("#text").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(tag, PAUSE);
};
openPage().then(() => $("#text").value && tag());
