// The OpenAPI description, set out with a form to try each call that changes nothing.
"use strict";

const nameOf = (reference) => reference.split("/").pop();

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.items) return `${typeOf(schema.items)}[]`;
  return schema.$ref ? nameOf(schema.$ref) : schema.type;
}

function fields(properties, required = []) {
  const ordered = Object.entries(properties).sort(([a], [b]) => required.includes(b) - required.includes(a));
  return el("table", null, ordered.map(([name, schema]) =>
    el("tr", null,
      el("td", null, el("code", null, name)),
      el("td.muted", null, typeOf(schema)),
      el("td.muted", null, required.includes(name) ? t("required") : JSON.stringify(schema.default ?? null)),
      el("td", null, schema.description))));
}

function form(path, body) {
  const example = Object.fromEntries(body.required.map((name) => [name, body.properties[name].examples[0]]));
  const request = el("textarea", { value: JSON.stringify(example), rows: 2, spellcheck: false, ariaLabel: path });
  const output = el("pre");
  async function send() {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body: request.value });
    fill(output, `${response.status}\n${JSON.stringify(await response.json(), null, 2)}`);
  }
  return [request, el("div", null, el("button.primary", { onclick: send }, t("Send"))), output];
}

function operation(path, method, { description, requestBody, parameters = [], tags = [] }, schemas) {
  const body = requestBody && schemas[nameOf(requestBody.content["application/json"].schema.$ref)];
  const query = Object.fromEntries(parameters.map(({ name, schema }) => [name, schema]));
  const required = body?.required ?? parameters.filter((each) => each.required).map((each) => each.name);
  return el("details.card", { open: path === "/api/tag" },
    el("summary", null, el("code", null, `${method.toUpperCase()} ${path}`), el("span.muted", null, description)),
    el("div.stack", null, fields(body?.properties ?? query, required), tags.includes("tagging") && form(path, body)));
}

openPage().then(async () => {
  const { paths, components } = await (await fetch("/openapi.json")).json();
  fill($("#operations"), Object.entries(paths).map(([path, methods]) =>
    Object.entries(methods).map(([method, details]) => operation(path, method, details, components.schemas))));
});
