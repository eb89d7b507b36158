// The list of runs, and how a run's state and progress are shown.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dollars, moment, number } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Listing } from "../lib/resource.js";
import { href } from "../lib/router.js";
import { badge, bar, sectionHead } from "../ui/controls.js";
import { empty, loaded, moreButton } from "../ui/states.js";

const REFRESH_MILLISECONDS = 2000;

/** @returns {Partial<Record<Api.RunState, Parameters<typeof badge>>>} */
const restingStates = () => ({
  RUN_STATE_COMPLETED: [t("Completed", "已完成"), "good"],
  RUN_STATE_FAILED: [t("Failed", "失败"), "bad"],
  RUN_STATE_PAUSED: [t("Paused", "已暂停"), "warn"],
  RUN_STATE_CANCELLED: [t("Cancelled", "已取消")],
});

/** @param {Api.Run} run */
export const isGoing = (run) => !restingStates()[run.state];

/** @param {Api.Run} run */
export const stateBadge = (run) => badge(...(restingStates()[run.state] ?? [t("Running", "运行中")]));

/** @param {Api.Run} run */
export const sampled = ({ sampling }) => sampling && t(`${sampling} sampled`, `抽样 ${sampling.replace("of", "/")}`);

/** @param {Api.Run} run */
export function progressBar({ metrics }) {
  const { total = 0, processed = 0, succeeded = 0, failed = 0 } = metrics ?? {};
  const range = {
    role: "progressbar",
    "aria-label": t("Progress", "进度"),
    "aria-valuemax": total,
    "aria-valuenow": processed,
  };
  return bar({ spent: succeeded, over: failed }, total, range);
}

/** @param {Api.Run} run */
function row(run) {
  const { processed = 0, total = 0, costUsd = "" } = run.metrics ?? {};
  const about = [`v${run.version}`, run.model, moment(run.createTime), sampled(run)].filter(Boolean).join(" · ");
  return h(
    "li",
    { key: run.id },
    h(
      "a.list-row",
      { href: href("reasoning", "runs", run.id) },
      h("span.what", h("strong", run.definition), " ", stateBadge(run), h("small", about)),
      h("span.amount", `${number(processed)} / ${number(total)}`, h("small", dollars(costUsd))),
    ),
  );
}

const none = () =>
  empty(
    "play",
    t("No runs yet", "还没有运行记录"),
    t(
      "Open a definition and press Run. It goes on when you close this page.",
      "打开一个定义并点击“运行”。关闭页面后它也会继续。",
    ),
  );

/** @param {AbortSignal} left */
export function runsPage(left) {
  const listing = new Listing(async (pageToken) => {
    const page = await call("GET /v1/runs", { pageToken });
    return [page.runs, page.nextPageToken];
  });
  const timer = setInterval(
    () => !listing.loading && listing.value?.some(isGoing) && listing.reload(),
    REFRESH_MILLISECONDS,
  );
  left.addEventListener("abort", () => clearInterval(timer));
  return () => [
    sectionHead(t("Runs", "运行")),
    loaded(listing.follow(), (found) => (found.length ? h("ul.list", found.map(row)) : none())),
    moreButton(listing),
  ];
}
