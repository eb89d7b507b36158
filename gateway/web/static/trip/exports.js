// Every file that a trip can be saved as.
import { download } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { titleOf } from "../shell/library.js";
import { openDialog } from "../ui/dialogs.js";
import { boundFlag, checkbox, refusal } from "../ui/fields.js";

const tripFormats = () => [
  ["pdf", "PDF", t("The plan, to print or share", "完整行程，适合打印或分享")],
  ["ics", t("Calendar", "日历"), t("The days, for any calendar app", "导入任意日历应用")],
  ["md", "Markdown", t("The plan, for your notes", "完整行程，放进笔记")],
  ["csv", "CSV", t("The ledger, for a spreadsheet", "账本，用表格软件打开")],
  ["json", "JSON", t("Everything, to import again", "全部数据，可再次导入")],
];

const graphFormats = () => [
  ["svg", "SVG", t("A picture", "图片")],
  ["mermaid", "Mermaid", t("For documents", "嵌入文档")],
  ["graph-json", t("Graph JSON", "图的 JSON"), t("Nodes and edges", "节点和边")],
];

/** @param {import("./session.js").Session} session */
export function openExports({ trip }) {
  /** @type {{ brief: boolean, failure?: unknown }} */
  const chosen = { brief: false };
  /** @param {string} format */
  async function save(format) {
    chosen.failure = undefined;
    const fields = { id: trip.id, format, brief: chosen.brief };
    await download("GET /v1/conversations/{id}/export", fields, titleOf(trip)).catch(
      (error) => (chosen.failure = error),
    );
  }
  /** @param {string[][]} formats */
  const choices = (formats) =>
    h(
      "div.formats",
      formats.map(([format, name, use]) =>
        h("button.format", { onclick: () => save(format) }, h("strong", name), " ", h("small", use)),
      ),
    );
  openDialog(t("Export", "导出"), () =>
    h(
      "div.stack",
      choices(tripFormats()),
      checkbox(t("Short form, for PDF and Markdown", "PDF 和 Markdown 使用简版"), boundFlag(chosen, "brief")),
      h("h3.eyebrow", t("The graph", "意图图")),
      choices(graphFormats()),
      refusal(chosen.failure),
    ),
  );
}
