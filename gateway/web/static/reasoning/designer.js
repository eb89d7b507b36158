// The designer: a definition's form beside its live preview. Unsaved work is kept for as long as the tab is open.
import { call, RequestIds } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { go, href } from "../lib/router.js";
import { stored } from "../lib/storage.js";
import { badge, button, iconButton, sectionHead } from "../ui/controls.js";
import { confirmDeletion } from "../ui/dialogs.js";
import { bound, fieldRow, input } from "../ui/fields.js";
import { notify } from "../ui/notices.js";
import { loaded } from "../ui/states.js";
import { listCollections } from "./collections.js";
import { definitionOf, draftOf, keyOf } from "./draft.js";
import { launcherPanel } from "./launcher.js";
import { combinationEditor, limitsEditor, promptEditor } from "./settings-editor.js";
import { viewsEditor } from "./views-editor.js";

/** @import { Draft } from "./draft.js" */

/** @param {string} name */
const unsavedOf = (name) => stored(`definition:${name}`, /** @type {Draft | null} */ (null), sessionStorage);

/** @param {string} title @param {import("../lib/dom.js").Child} content */
const step = (title, content) => h("section.step.stack", h("h3", title), content);

/** @param {string} name */
function deleteDefinition(name) {
  confirmDeletion(
    name,
    t("All its versions, runs and results go for good.", "它的所有版本、运行和结果都会被永久删除。"),
    async () => {
      await call("DELETE /v1/definitions/{name}", { name });
      unsavedOf(name).set(null);
      go("reasoning", "definitions");
    },
  );
}

/** @param {Api.Definition | undefined} saved @param {(name: string) => unknown} reopen */
function designer(saved, reopen) {
  const draft = unsavedOf(saved?.name ?? "").get() ?? draftOf(saved);
  const [collections, launcher, requests] = [listCollections(), launcherPanel(draft, run), new RequestIds()];
  let clean = draftOf(saved);
  const isChanged = () => JSON.stringify(draft) !== JSON.stringify(clean);

  async function save() {
    const [before, definition] = [saved?.name ?? "", definitionOf(draft)];
    saved = await (saved
      ? call("PUT /v1/definitions/{name}", { name: saved.name, definition, version: draft.version })
      : call("POST /v1/definitions", definition));
    clean = structuredClone(Object.assign(draft, { name: saved.name, version: saved.version }));
    unsavedOf(before).set(null);
    history.replaceState(null, "", href("reasoning", "definitions", saved.name));
    return saved;
  }
  /** @param {Api.Input<Api.RunRequest>} given */
  async function run(given) {
    const { name, version } = saved && !isChanged() ? saved : await save();
    const request = { ...given, definition: name, version };
    const started = await requests.once(request, (requestId) => call("POST /v1/runs", { ...request, requestId }));
    go("reasoning", "runs", started.id);
  }
  function discard() {
    clean = draft;
    unsavedOf(saved?.name ?? "").set(null);
    return reopen(saved?.name ?? "");
  }

  return () => {
    const [known, name, changed] = [collections.follow().value ?? [], saved?.name ?? "", isChanged()];
    const announce = () => notify(t(`Saved as version ${saved?.version}.`, `已保存为第 ${saved?.version} 版。`));
    return [
      sectionHead(
        name || t("New definition", "新建定义"),
        saved && (changed ? badge(t("Not saved", "未保存"), "warn") : badge(`v${saved.version}`)),
        changed && button(t("Discard", "放弃修改"), discard, { look: "quiet" }),
        button(t("Save", "保存"), () => save().then(announce), { disabled: !changed }),
        saved && iconButton("trash", t("Delete the definition", "删除定义"), () => deleteDefinition(name)),
      ),
      h(
        "div.designer",
        { key: keyOf(draft), drawn: () => unsavedOf(name).set(changed ? draft : null) },
        h(
          "div.steps",
          fieldRow(
            !saved && input(t("Name", "名称"), bound(draft, "name")),
            input(t("What it is for", "用途说明"), bound(draft, "description")),
          ),
          step(t("Views", "视图"), viewsEditor(draft, known)),
          step(t("Combination", "组合"), combinationEditor(draft)),
          step(t("Prompt", "提示词"), promptEditor(draft, known, launcher.views())),
          step(t("Limits", "限额"), limitsEditor(draft)),
        ),
        launcher.view(),
      ),
    ];
  };
}

/** @param {string} name Empty for a new definition. */
export function designerPage(name) {
  /** @type {Resource<import("../lib/dom.js").View>} */
  const opened = new Resource(async () => {
    const saved = name ? await call("GET /v1/definitions/{name}", { name }) : undefined;
    return designer(saved, (savedName) => {
      name = savedName;
      return opened.reload();
    });
  });
  return () => loaded(opened.follow(), (view) => view());
}
