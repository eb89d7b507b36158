// One collection's records, to browse, filter and change.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { Listing, Resource } from "../lib/resource.js";
import { go } from "../lib/router.js";
import { button, iconButton, sectionHead, table } from "../ui/controls.js";
import { confirmDeletion, openForm } from "../ui/dialogs.js";
import { CODE, textarea } from "../ui/fields.js";
import { loaded, moreButton } from "../ui/states.js";
import { records } from "./collections.js";
import { filterForm, noMatch } from "./filter.js";
import { display, parseExactly } from "./json.js";

/** @param {string} name @param {{ number?: number, json: string }} record With no number, a new one. @param {() => unknown} changed */
function editRecord(name, { number, json: before }, changed) {
  const remove = () => call("DELETE /v1/collections/{name}/records/{number}", { name, number }).then(changed);
  openForm({
    title: number ? t(`Record ${number}`, `第 ${number} 条记录`) : t("A new record", "新记录"),
    fields: () => textarea("JSON", { name: "json", value: before, rows: 10, required: true, ...CODE }),
    submit: ({ json }) =>
      (number
        ? call("PUT /v1/collections/{name}/records/{number}", { name, number, json })
        : call("POST /v1/collections/{name}/records", { name, json })
      ).then(changed),
    other: Boolean(number) && [t("Delete", "删除"), remove],
  });
}

/** @param {string} name */
function deleteCollection(name) {
  confirmDeletion(
    name,
    t("Its records go for good. Runs keep their snapshots.", "其中的记录会被永久删除，已有运行的快照不受影响。"),
    async () => {
      await call("DELETE /v1/collections/{name}", { name });
      go("reasoning", "collections");
    },
  );
}

/** @param {string} name */
export function recordsPage(name) {
  const query = { filter: "" };
  const collection = new Resource(() => call("GET /v1/collections/{name}", { name }));
  const listing = new Listing(async (pageToken) => {
    const page = await call("GET /v1/collections/{name}/records", { name, ...query, pageToken });
    return [page.records, page.nextPageToken];
  });
  const changed = () => Promise.all([collection.reload(), listing.reload()]);
  /** @param {Api.Record} record @param {string[]} fields */
  function row(record, fields) {
    const values = new Map(Object.entries(parseExactly(record.json)));
    const edit = iconButton("edit", t(`Edit record ${record.number}`, `编辑第 ${record.number} 条记录`), () =>
      editRecord(name, record, changed),
    );
    const cells = fields.map((field) => h("td", h("div.cell", display(values.get(field)))));
    return h("tr", { key: record.number }, h("td.record-number", edit, String(record.number)), cells);
  }
  /** @param {Api.Collection} found */
  function sheet({ fields, recordCount }) {
    const blank = JSON.stringify(Object.fromEntries(fields.map((field) => [field, ""])), null, 2);
    return [
      sectionHead(
        name,
        h("span.quiet", records(recordCount)),
        button(t("Add a record", "添加记录"), () => editRecord(name, { json: blank }, changed), { icon: "plus" }),
        iconButton("trash", t("Delete the collection", "删除数据集"), () => deleteCollection(name)),
      ),
      filterForm(query, `${fields[0] ?? "status"} == "…"`),
      loaded(listing.follow(query), (found) =>
        found.length
          ? table(
              name,
              ["#", ...fields],
              found.map((record) => row(record, fields)),
            )
          : noMatch(),
      ),
      moreButton(listing),
    ];
  }
  return () => loaded(collection.follow(), sheet);
}
