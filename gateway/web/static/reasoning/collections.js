// The list of collections, and the form that uploads one.
import { call } from "../lib/api.js";
import { h, inputOf } from "../lib/dom.js";
import { counted, moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Listing } from "../lib/resource.js";
import { go, href } from "../lib/router.js";
import { button, sectionHead } from "../ui/controls.js";
import { openForm } from "../ui/dialogs.js";
import { bound, fieldRow, input } from "../ui/fields.js";
import { notify } from "../ui/notices.js";
import { empty, loaded, moreButton } from "../ui/states.js";

const MOST_MEGABYTES = 32;

export const listCollections = () =>
  new Listing(async (pageToken) => {
    const page = await call("GET /v1/collections", { pageToken, pageSize: 500 });
    return [page.collections, page.nextPageToken];
  });

/** @param {number} count */
export const records = (count) => counted(count, "record", "records", "条记录");

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    throw new RangeError(
      t(`The file is over the limit of ${MOST_MEGABYTES} MB.`, `文件超过了 ${MOST_MEGABYTES} MB 的上限。`),
    );
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** @param {Api.Collection[]} existing */
function upload(existing) {
  /** @type {{ name: string, file?: File }} */
  const chosen = { name: "" };
  /** @param {Event} event */
  function onchange(event) {
    chosen.file = inputOf(event).files?.[0];
    chosen.name ||=
      chosen.file?.name
        .replace(/\.\w+$/, "")
        .replace(/[^\p{L}\p{N} ._-]+/gu, " ")
        .trim() ?? "";
  }
  const replacing = () => existing.some(({ name }) => name === chosen.name.trim());
  openForm({
    title: t("Upload a collection", "上传数据集"),
    action: t("Upload", "上传"),
    fields: () => [
      input(
        t("File", "文件"),
        { type: "file", accept: ".csv,.tsv,.json,.jsonl,.xlsx,.md", required: true, onchange },
        "CSV, TSV, JSON, JSONL, XLSX, Markdown",
      ),
      input(t("Name", "名称"), { ...bound(chosen, "name"), required: true }),
      fieldRow(
        input(t("Encoding", "编码"), { name: "encoding", placeholder: "UTF-8" }, t("Such as gbk", "例如 gbk")),
        input(t("Sheet", "工作表"), { name: "sheet" }, t("For a workbook with several", "有多个工作表时填写")),
      ),
      replacing() && h("p.refusal", t("This replaces the collection of that name.", "同名数据集将被整体替换。")),
    ],
    async submit({ encoding, sheet }) {
      if (!chosen.file) return;
      const [fileName, content] = [chosen.file.name, await base64Of(chosen.file)];
      const made = await call("POST /v1/collections:import", {
        name: chosen.name.trim(),
        fileName,
        content,
        encoding,
        sheet,
      });
      notify(
        [t(`Loaded ${records(made.recordCount)}.`, `已导入 ${records(made.recordCount)}。`), ...made.notes].join(" "),
      );
      go("reasoning", "collections", made.name);
    },
  });
}

/** @param {Api.Collection} collection */
const row = ({ name, fields, recordCount, updateTime }) =>
  h(
    "li",
    { key: name },
    h(
      "a.list-row",
      { href: href("reasoning", "collections", name) },
      h("span.what", h("strong", name), h("small", fields.join(", "))),
      h("span.amount", records(recordCount), h("small", moment(updateTime))),
    ),
  );

const none = () =>
  empty(
    "table",
    t("No collections yet", "还没有数据集"),
    t(
      "Upload a spreadsheet or JSON file. Each row becomes a record that prompts can draw on.",
      "上传表格或 JSON 文件，每一行都会成为提示词可以引用的记录。",
    ),
  );

export function collectionsPage() {
  const listing = listCollections();
  return () => [
    sectionHead(
      t("Collections", "数据集"),
      button(t("Upload a file", "上传文件"), () => upload(listing.value ?? []), { icon: "upload", look: "primary" }),
    ),
    loaded(listing.follow(), (found) => (found.length ? h("ul.list", found.map(row)) : none())),
    moreButton(listing),
  ];
}
