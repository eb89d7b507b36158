// The API's reference, drawn from the OpenAPI document that this server gives.
import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { pageHead } from "../shell/sidebar.js";
import { snippet } from "../ui/controls.js";
import { searchBox } from "../ui/fields.js";
import { loaded } from "../ui/states.js";
import { curl } from "./curl.js";
import { Outline, prose, typeName } from "./schema.js";

/** @import { Schema } from "./schema.js" */
/**
 * @typedef {{ description?: string, content: Record<string, { schema: Schema }> }} Body
 * @typedef {{ name: string, in: string, description: string, schema: Schema }} Parameter
 * @typedef {{ operationId: string, summary: string, tags: string[], parameters: Parameter[], requestBody?: Body, responses: { 200: Body } }} Operation
 * @typedef {{ tags: Array<{ name: string, description: string }>, paths: Record<string, Record<string, Operation>>, components: { schemas: Record<string, Schema> } }} OpenApi
 */

/** @param {string} path */
const withVariables = (path) => path.replace(/\{(\w+)\}/g, (_, name) => `\${${name.toUpperCase()}}`);

/** A field with a value of its type, to fill in. @param {[string, Schema]} field */
const blank = ([name, { type = "" }]) => [name, { string: "…", array: [], integer: 0, boolean: false }[type] ?? {}];

/** @param {Outline} outline @param {string} method @param {string} path @param {Operation} operation */
function details(outline, method, path, { operationId, parameters, requestBody, responses }) {
  /** @param {string} title @param {Record<string, Schema>} properties */
  const part = (title, properties) => [
    h("h3.eyebrow", title),
    Object.keys(properties).length > 0 && outline.fields(properties, `${operationId} ${title}`),
  ];
  const named = Object.fromEntries(
    parameters.map(({ name, schema, description }) => [name, { ...schema, description }]),
  );
  const [[mediaType, answer]] = Object.entries(responses[200].content);
  const sent = requestBody && outline.resolve(requestBody.content["application/json"].schema).properties;
  const body = Object.entries(sent ?? {}).filter(([name]) => !(name in named));
  return h(
    "div.stack",
    snippet(curl(method, withVariables(path), requestBody && Object.fromEntries(body.slice(0, 1).map(blank)))),
    parameters.length > 0 && part(t("Parameters", "参数"), named),
    body.length > 0 && part(t("Body", "请求体"), Object.fromEntries(body)),
    part(
      `${t("Answer", "响应")} · ${answer.schema.$ref ? `${typeName(answer.schema)} · ` : ""}${mediaType}`,
      outline.resolve(answer.schema).properties ?? {},
    ),
  );
}

/** @param {OpenApi} api @param {Outline} outline @param {string} query */
function services({ tags, paths }, outline, query) {
  const all = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), operation })),
  );
  const found = all.filter(({ method, path, operation }) =>
    `${method} ${path} ${operation.operationId} ${operation.summary}`
      .toLowerCase()
      .includes(query.trim().toLowerCase()),
  );
  if (!found.length) return h("p.quiet", t("No method matches.", "没有匹配的接口。"));
  return tags.map(({ name, description }) => {
    const rows = found
      .filter(({ operation }) => operation.tags.includes(name))
      .map(({ method, path, operation }) => {
        const line = [
          h("span.method", { "data-method": method }, method),
          h("code.name", path),
          h("span.type", operation.operationId),
          h("span.about", prose(operation.summary)),
        ];
        return outline.folded("details.operation", operation.operationId, line, () =>
          details(outline, method, path, operation),
        );
      });
    return (
      rows.length > 0 &&
      h(
        "section.stack",
        { key: name, lang: "en" },
        h("div", h("h2", name), h("p.quiet", prose(description))),
        h("div.list", rows),
      )
    );
  });
}

const firstSteps = () =>
  h(
    "section.stack",
    h("h2", t("Two calls to a trip's state", "两次调用，得到行程状态")),
    h(
      "p.quiet",
      t(
        "Start a conversation, then send it what your user says. Each answer has the reply, what changed, the state and the graph. Every method is served over gRPC too.",
        "先创建会话，再把用户说的话发给它。每次响应都包含回复、变更、状态和意图图。所有接口同样提供 gRPC。",
      ),
    ),
    snippet(
      `ID=$(${curl("POST", "/v1/conversations", {})} | jq -r .id)\n\n` +
        curl("POST", "/v1/conversations/$ID/turns", {
          text: t("Five days in Kyoto for two, budget $4,000", "两个人去京都玩五天，预算两万"),
        }),
    ),
  );

export function referencePage() {
  let query = "";
  const described = new Resource(async () => {
    /** @type {OpenApi} */
    const api = await (await send("GET /openapi.json", {})).json();
    return { api, outline: new Outline(api.components.schemas) };
  });
  return () => [
    pageHead(t("API reference", "API 参考"), h("a.text-link", { href: "/openapi.json" }, "openapi.json")),
    h(
      "div.page-body",
      h(
        "div.sheet.reference",
        firstSteps(),
        searchBox(t("Search the methods", "搜索接口"), query, (typed) => (query = typed)),
        loaded(described.follow(), ({ api, outline }) => services(api, outline, query)),
      ),
    ),
  ];
}
