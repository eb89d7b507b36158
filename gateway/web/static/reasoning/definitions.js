// The user's definitions, and ready-made ones to start from.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Listing, Resource } from "../lib/resource.js";
import { go, href } from "../lib/router.js";
import { button, sectionHead } from "../ui/controls.js";
import { empty, loaded, moreButton } from "../ui/states.js";

/** @param {Api.Definition} definition */
const sources = ({ queries }) => queries.map((query) => query.collection).join(" × ");

/** @param {Api.Definition} definition */
const row = (definition) =>
  h(
    "li",
    { key: definition.name },
    h(
      "a.list-row",
      { href: href("reasoning", "definitions", definition.name) },
      h("span.what", h("strong", definition.name), h("small", definition.description || sources(definition))),
      h("span.amount", `v${definition.version}`, h("small", moment(definition.createTime))),
    ),
  );

/** @param {Api.Definition} example */
function exampleCard(example) {
  async function install() {
    const { name } = await call("POST /v1/examples/{name}:install", { name: example.name });
    go("reasoning", "definitions", name);
  }
  return h(
    "button.example",
    { onclick: install },
    h("strong", example.name),
    h("span", example.description),
    h("code", sources(example)),
  );
}

const none = () =>
  empty(
    "layers",
    t("One prompt, every combination", "一条提示词，跑遍所有组合"),
    t(
      "A definition picks records, crosses them and fills a prompt for each pair. Its run survives a restart and stops at your cost cap.",
      "定义负责挑选记录、交叉组合，并为每个组合填好提示词。运行不怕重启，到了费用上限会自动暂停。",
    ),
  );

export function definitionsPage() {
  const examples = new Resource(() => call("GET /v1/examples", {}));
  const listing = new Listing(async (pageToken) => {
    const page = await call("GET /v1/definitions", { pageToken });
    return [page.definitions, page.nextPageToken];
  });
  return () => [
    sectionHead(
      t("Definitions", "定义"),
      button(t("New definition", "新建定义"), () => go("reasoning", "new"), { icon: "plus", look: "primary" }),
    ),
    loaded(listing.follow(), (found) => (found.length ? h("ul.list", found.map(row)) : none())),
    moreButton(listing),
    h("h2.eyebrow", t("Start from an example, with sample records", "从示例开始（附带样例数据）")),
    loaded(examples.follow(), ({ definitions }) => h("div.examples", definitions.map(exampleCard))),
  ];
}
