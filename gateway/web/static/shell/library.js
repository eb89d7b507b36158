// The user's trips: finding, starting, importing, renaming and deleting them.
import { apiKey, call, RequestIds, uniqueId } from "../lib/api.js";
import { t } from "../lib/language.js";
import { Listing } from "../lib/resource.js";
import { go } from "../lib/router.js";
import { forget, stored } from "../lib/storage.js";
import { enqueue } from "../trip/outbox.js";
import { confirmDeletion, openForm } from "../ui/dialogs.js";
import { input } from "../ui/fields.js";

export const search = { query: "" };

export const trips = new Listing(async (pageToken) => {
  const page = await call("GET /v1/conversations", { query: search.query, pageToken });
  return [page.conversations, page.nextPageToken];
});

// Trips are also made in other tabs and through the API.
for (const event of ["focus", "online"]) addEventListener(event, () => trips.reload());

const requests = new RequestIds();

/** @param {Api.Conversation} trip */
export const titleOf = (trip) => trip.title || t("New trip", "新行程");

/** Several people may share a key, so under one, health limits carry over only within a browser. */
function userId() {
  if (!apiKey()) return "";
  const saved = stored("user", "");
  saved.set(saved.get() || `page-${uniqueId()}`);
  return saved.get();
}

/** @param {Api.Conversation} trip */
function open(trip) {
  trips.reload();
  go("trips", trip.id);
}

/** @param {string[]} messages What to say first. */
export async function startTrip(messages) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const trip = await requests.once(messages, (requestId) =>
    call("POST /v1/conversations", { timeZone, userId: userId(), requestId }),
  );
  enqueue(trip.id, messages);
  open(trip);
}

/** @param {File} file */
export async function importTrip(file) {
  const archive = await new Response(file).json().catch(() => undefined);
  if (!archive?.conversation) {
    throw new RangeError(t(`${file.name} is not a trip's JSON export.`, `${file.name} 不是行程的 JSON 导出文件。`));
  }
  open(await call("POST /v1/conversations:import", archive));
}

/** @param {Api.Conversation} trip @param {(title: string) => void} renamed */
export function renameTrip({ id, title }, renamed) {
  const hint = t("Leave it empty to name the trip after its destinations.", "留空则以目的地命名。");
  openForm({
    title: t("Rename the trip", "重命名行程"),
    fields: () => input(t("Name", "名称"), { name: "name", value: title, maxlength: 200 }, hint),
    async submit({ name }) {
      renamed((await call("PATCH /v1/conversations/{id}", { id, title: name })).title);
      await trips.reload();
    },
  });
}

/** @param {Api.Conversation} trip */
export function deleteTrip(trip) {
  const consequence = t("Its chat, ledger and plan go for good.", "对话、账本和日程都会被永久删除。");
  confirmDeletion(titleOf(trip), consequence, async () => {
    await call("DELETE /v1/conversations/{id}", { id: trip.id });
    forget(trip.id);
    await trips.reload();
    go();
  });
}
