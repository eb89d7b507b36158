// The first page: say where to, or start from an example.
import { h, inputOf } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { href } from "../lib/router.js";
import { stored } from "../lib/storage.js";
import { composer } from "../trip/composer.js";
import { icon } from "../ui/icons.js";
import { examples } from "./examples.js";
import { importTrip, startTrip } from "./library.js";
import { pageHead } from "./sidebar.js";

const draft = stored("draft", "");

/** @param {string} text */
async function start(text) {
  await startTrip([text]);
  draft.set("");
}

/** @param {Event} event */
async function importChosen(event) {
  const chooser = inputOf(event);
  const [file] = chooser.files ?? [];
  if (file) await importTrip(file).finally(() => (chooser.value = ""));
}

/** @param {ReturnType<typeof examples>[number]} example */
const exampleCard = ({ title, about, messages }) =>
  h(
    "button.example",
    { onclick: () => startTrip(messages) },
    h("strong", title),
    h("span", about),
    h("q", messages.at(-1)),
  );

const route = () =>
  h(
    "svg.route-art",
    { viewBox: "0 0 240 56", "aria-hidden": true },
    h("path", { d: "M8 42C44 42 48 12 84 14s40 32 76 28 44-28 72-30" }),
    [
      [8, 42],
      [84, 14],
      [160, 42],
      [232, 12],
    ].map(([cx, cy]) => h("circle", { cx, cy, r: 5 })),
  );

export const welcomePage = () => () => [
  pageHead(""),
  h(
    "div.page-body",
    h(
      "div.welcome",
      route(),
      h("h1", t("Where to?", "这次想去哪儿？")),
      h(
        "p.lead",
        t(
          "Say it as you would to a friend. Tripgraph keeps track of the places, days, money and limits, shows the words that each came from, and plans around them.",
          "像和朋友聊天一样说就行。去哪、几天、花了多少、有什么顾虑，Tripgraph 都会记下并注明出处，再据此排好日程。",
        ),
      ),
      composer(draft, start, t("Five days in Kyoto for two…", "两个人去京都玩五天……")),
      h("h2.eyebrow", t("Or start from an example", "或者从示例开始")),
      h("div.examples", examples().map(exampleCard)),
      h(
        "div.welcome-foot",
        h(
          "label.text-link",
          icon("upload"),
          t("Import a trip", "导入行程"),
          h("input.unseen", { type: "file", accept: ".json", onchange: importChosen }),
        ),
        h("a.text-link", { href: href("api") }, icon("code"), t("Build on the API", "使用 API 开发")),
      ),
    ),
  ),
];
