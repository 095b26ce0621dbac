// The review page's dialogs, which add, rename and merge senses, and the senses that it proposes.
"use strict";

function field(title, value, required) {
  const input = el("input", { type: "text", value, required, lang: lang() });
  return { label: el("label", null, el("span.muted", null, title), input), value: () => input.value.trim() };
}

function ask(title, parts, action, submit, after) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const buttons = el("div.row", null,
    el("button.push", { type: "button", onclick: () => $("dialog").close() }, t("Cancel")),
    el("button.primary", null, action));
  const problem = el("p.problem", { role: "alert" });
  fill($("dialog"), el("form.stack", { onsubmit }, el("h2", null, title), parts, problem, buttons, after)).showModal();
}

/** Ask for a new sense. Of `lines`, those that stay ticked become its labels. */
function addSense(lines, checked) {
  const [name, definition] = [field(t("Name"), "", true), field(t("Definition"), "", false)];
  const boxes = lines.map(({ line }) => el("input", { type: "checkbox", checked, value: line }));
  const choices = lines.length > 0 && el("div.lines", null,
    el("p.muted", null, t("The ticked lines become its labels.")),
    lines.map((line, place) => el("label", null, boxes[place], quote(line.context, lang()))));
  ask(t("Add a sense"), [name.label, definition.label, choices], t("Add"), () => {
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
    change("/add", { sense: name.value(), definition: definition.value(), lines: ticked }, t("Added “{0}”.", name.value()));
  });
}

function editSense({ sense, definition: meaning }) {
  const unlisted = sense === "U";
  const name = field(t("Name"), unlisted ? "" : sense, true);
  const definition = field(t("Definition"), unlisted ? "" : meaning, false);
  const others = listed().filter((each) => each.sense !== sense);
  const into = el("select", { ariaLabel: t("Merge") }, others.map((each) => new Option(each.sense, each.sense)));
  const merge = () => change("/merge", { sense, into: into.value }, t("Merged “{0}” into “{1}”.", sense, into.value));
  const merger = others.length > 0 && el("div.row.merge", null,
    el("span", null, t("Or merge it, with its labels and examples, into")),
    into,
    el("button", { type: "button", onclick: merge }, t("Merge")));
  const rename = () => change("/rename", { sense, name: name.value(), definition: definition.value() }, t("Saved."));
  const title = unlisted ? t("Make a sense of the lines that fit none") : t("Edit “{0}”", sense);
  ask(title, [name.label, definition.label], t("Save"), rename, merger);
}

async function showProposals() {
  const asked = state;
  const proposals = await api(`review/proposals?${new URLSearchParams({ word: state.word })}`);
  if (asked !== state) return;
  fill($("#proposals"), proposals.slice(0, 3).map(({ size, cues, nearest, lines }) =>
    el("section.card.stack", null,
      el("div.heading", null,
        el("h2", null, t("A missing sense?")),
        el("span.muted", null, t("{0} lines, nearest to “{1}”", size, nearest)),
        el("button.push", { onclick: () => addSense(lines, true) }, t("Add as a sense"))),
      el("div.row", { lang: lang() }, cues.map((cue) => el("span.chip", null, cue))),
      el("ul", null, lines.slice(0, 3).map((line) => el("li", null, quote(line.context, lang())))))));
}
