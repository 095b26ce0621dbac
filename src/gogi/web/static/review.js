// The review page. It shows only what the server has confirmed, and takes no key until it has.
"use strict";

const KEYS = "123456789abcdefghijklmnopqrstuvwxy";
const REST = 1200; // milliseconds after a decision before missing senses are sought
let state, timer;
let busy = false;

const lang = () => languageTag(state.language);
const listed = () => state.senses.filter(({ sense }) => sense !== "U");
const colourOf = (name) => (name === "U" ? COLOURS - 1 : listed().findIndex(({ sense }) => sense === name));
const named = (name) => senseName(name, colourOf(name));
const wanted = () => new URLSearchParams(location.hash.slice(1)).get("word");
const address = (word) => `#${new URLSearchParams({ word })}`;

/** Cut a long line down to what stands near its word. */
function clipped([left, word, right]) {
  const reach = state.language === "ja" ? 40 : 90;
  return [left.length > reach ? `…${left.slice(-reach)}` : left, word, right.length > reach ? `${right.slice(0, reach)}…` : right];
}

/** Make one call at a time, and show the state that it returns. */
async function exchange(path, body, done = "") {
  if (busy) return;
  const asked = location.hash;
  $("main").ariaBusy = busy = true;
  clearTimeout(timer);
  try {
    const answer = await api(`review${path}`, body);
    if (answer.word !== state?.word || $("dialog").open) fill($("#proposals"));
    state = answer;
  } finally {
    $("main").ariaBusy = busy = false;
  }
  if (location.hash !== asked) return openWord();
  history.replaceState(null, "", address(state.word));
  $("dialog").close();
  complain("");
  fill($("#status"), done || t("Every decision is saved at once in {0}", state.folder));
  show();
  timer = setTimeout(showProposals, REST);
}

const openWord = () => exchange(wanted() ? `?${new URLSearchParams({ word: wanted() })}` : "");
const change = (path, fields, done) => exchange(path, { word: state.word, ...fields }, done);
const undo = () => state.undo && exchange("/undo", {}, t("Undone."));

function label(sense, lines = state.line && [state.line.line]) {
  if (!lines) return;
  const done = sense === null ? t("Skipped.") : t("Saved as “{0}”.", sense === "U" ? t("None of these") : sense);
  change("/label", { lines, sense }, done);
}

async function save() {
  const { model } = await api("review/save", {});
  state.saved = true;
  fill($("#status"), t("The tagger is saved as {0}", model));
  show();
}

function show() {
  fill($("#words"), state.words.map(({ word, labels }) =>
    el("a", { href: address(word), ariaCurrent: word === state.word ? "page" : null },
      el("span", { lang: lang() }, word), el("span.muted", null, labels))));
  fill($("#word"), state.word).lang = lang();
  showProgress();
  showLine();
  showLabels();
  $("#undo").disabled = !state.undo;
  fill($("#save"), state.saved ? t("Tagger saved") : t("Save the tagger")).disabled = state.saved;
  $("#review").hidden = false;
}

function showProgress() {
  const { labels, right, sure, unlabelled } = state;
  const figure = (name, value, title) => el("div", { title }, el("dt.muted", null, name), el("dd", null, value));
  fill($("#progress"),
    figure(t("labels"), number(labels.length), ""),
    figure(t("cross-validated accuracy"), labels.length ? percent(right / labels.length) : "–",
      t("{0} of {1} labels are predicted from the others. Review picks hard lines, so the corpus is easier.", right, labels.length)),
    figure(t("corpus lines it is sure of"), unlabelled ? percent(sure / unlabelled) : "–",
      t("The tagger is sure of {0} of {1} unlabelled lines.", sure, unlabelled)));
}

function showLine() {
  const { line } = state;
  fill($("#line"), line
    ? [quote(line.context, lang()), el("span.muted", { title: line.source }, line.genre)]
    : el("p.muted", null, t("No line of this word is left to review.")));
  const none = state.senses.find(({ sense }) => sense === "U") ?? { sense: "U", labels: 0 };
  fill($("#choices"), listed().map((each, place) => choice(each, KEYS[place])), choice(none, "0"));
  $("#skip").disabled = !line;
}

function choice(each, key) {
  const { sense, definition, labels } = each;
  const column = state.senses.indexOf(each);
  const probability = state.line?.probabilities[column];
  const ariaPressed = String(Boolean(state.line?.senses.includes(sense)));
  return el("li", null,
    el("button.choice", { disabled: !state.line, ariaPressed, onclick: () => label(sense) },
      key ? el("kbd", null, key) : el("span"),
      el("span", { lang: lang() }, named(sense), sense !== "U" && definition),
      bar(probability ?? 0, colourOf(sense)),
      el("span.figure", null, probability >= 0 && percent(probability)),
      el("span.muted.figure", null, t("{0} {0|label|labels}", labels))),
    el("button.link", { disabled: column < 0, onclick: () => editSense(each) }, t("Edit")));
}

function showLabels() {
  function reopen(line) {
    state.line = line;
    showLine();
    fill($("#status"), t("Choose this line’s sense again. Skip takes its label away."));
    scrollTo({ top: 0 });
  }
  const rows = state.labels.map((line) =>
    el("li", null, el("button", { onclick: () => reopen(line) },
      el("span.row", null, line.senses.map(named)),
      el("span", colour(colourOf(line.senses[0])), quote(clipped(line.context), lang())),
      !line.senses.includes(line.held_out) && el("span.muted.doubt", null, t("predicted: {0}", line.held_out)))));
  fill($("#labels"), heading(t("Labels"), t("The newest first. Choose one to change it.")), el("ol", null, rows));
  $("#labels").hidden = !rows.length;
}

function press(event) {
  if (!state || $("dialog").open || event.repeat || event.altKey || event.isComposing) return;
  // A digit is known by its place, since some keyboards need Shift for it.
  const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
  if (key === "z") undo();
  else if (event.ctrlKey || event.metaKey) return;
  else if (key === " ") label(null);
  else if (key === "0") label("U");
  else if (key.length === 1 && listed()[KEYS.indexOf(key)]) label(listed()[KEYS.indexOf(key)].sense);
  else return;
  event.preventDefault();
  document.activeElement.blur(); // or Space would press the last button too
}

openPage().then((info) => {
  $("#no-corpus").hidden = info.review;
  if (!info.review) return;
  $("#skip").onclick = () => label(null);
  $("#undo").onclick = undo;
  $("#add").onclick = () => addSense(state.line ? [state.line] : []);
  $("#save").onclick = save;
  addEventListener("keydown", press);
  addEventListener("hashchange", openWord);
  return openWord().catch(() => exchange("")); // the address may name a word of another model
});
