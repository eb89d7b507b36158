// One run as it goes: progress, cost, errors, and the controls that steer it.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dollars, duration, moment, number, parseAmount } from "../lib/format.js";
import { t } from "../lib/language.js";
import { go, href } from "../lib/router.js";
import { button, figures, iconButton, sectionHead, table } from "../ui/controls.js";
import { confirmDeletion, openForm } from "../ui/dialogs.js";
import { fieldRow, input, refusal } from "../ui/fields.js";
import { failure, skeleton } from "../ui/states.js";
import { resultsSection } from "./results.js";
import { isGoing, progressBar, sampled, stateBadge } from "./runs.js";
import { Watch } from "./watch.js";

/** A run that stopped at a limit goes on only under a higher one. @param {Watch} watch @param {Api.Run} run */
function resume(watch, { id, limits }) {
  openForm({
    title: t("Resume the run", "继续运行"),
    action: t("Resume", "继续"),
    fields: () =>
      fieldRow(
        input(t("Cost cap, $", "费用上限（美元）"), {
          name: "cap",
          value: limits?.maxCostUsd,
          inputmode: "decimal",
          required: true,
        }),
        input(t("Minutes", "时长（分钟）"), {
          name: "minutes",
          value: limits?.maxMinutes,
          type: "number",
          step: "any",
          required: true,
        }),
      ),
    submit: ({ cap, minutes }) =>
      watch.steer(
        call("POST /v1/runs/{id}:resume", {
          id,
          limits: { maxCostUsd: parseAmount(cap), maxMinutes: Number(minutes) },
        }),
      ),
  });
}

/** @param {Watch} watch @param {Api.Run} run */
function controls(watch, run) {
  const { id, state } = run;
  const going = isGoing(run);
  const cancel = () =>
    openForm({
      title: t("End this run for good?", "彻底结束这次运行？"),
      fields: () => h("p", t("Its results stay, but it can't be resumed.", "已有结果会保留，但不能再继续。")),
      submit: () => watch.steer(call("POST /v1/runs/{id}:cancel", { id })),
      action: t("End the run", "结束运行"),
      danger: true,
    });
  const remove = () =>
    confirmDeletion(
      run.definition,
      t("This run and its results go for good. The definition stays.", "这次运行及其结果会被永久删除，定义不受影响。"),
      () => call("DELETE /v1/runs/{id}", { id }).then(() => go("reasoning", "runs")),
    );
  const { failed = 0, processed = 0, total = 0 } = run.metrics ?? {};
  const resumable = state === "RUN_STATE_PAUSED" || (state === "RUN_STATE_FAILED" && processed < total);
  return [
    going && button(t("Pause", "暂停"), () => watch.steer(call("POST /v1/runs/{id}:pause", { id })), { icon: "pause" }),
    resumable && button(t("Resume", "继续"), () => resume(watch, run), { icon: "play", look: "primary" }),
    !going &&
      failed > 0 &&
      state !== "RUN_STATE_CANCELLED" &&
      button(t("Retry the failed", "重试失败项"), () => watch.steer(call("POST /v1/runs/{id}:retry", { id })), {
        icon: "retry",
      }),
    (going || resumable) && button(t("End", "结束"), cancel, { look: "quiet" }),
    iconButton("trash", t("Delete the run", "删除运行"), remove),
  ];
}

/** @param {Api.Run} run @param {Api.RunMetrics} metrics */
function standing(
  run,
  { processed, total, failed, reused, costUsd, unconfirmedCostUsd, elapsedSeconds, remainingSeconds },
) {
  const definition = h(
    "a.text-link",
    { href: href("reasoning", "definitions", run.definition) },
    t(`Version ${run.version}`, `第 ${run.version} 版`),
  );
  return h(
    "section.card.stack",
    h(
      "div.row",
      h("span", { role: "status" }, stateBadge(run)),
      definition,
      h("span.quiet", [run.model, sampled(run), moment(run.createTime)].filter(Boolean).join(" · ")),
    ),
    progressBar(run),
    figures([
      [t("Done", "已完成"), `${number(processed)} / ${number(total)}`],
      failed > 0 && [t("Failed", "失败"), number(failed), "over"],
      reused > 0 && [t("Reused", "复用"), number(reused)],
      [t("Cost", "费用"), dollars(costUsd)],
      Number(unconfirmedCostUsd) > 0 && [t("Unconfirmed", "未确认费用"), dollars(unconfirmedCostUsd)],
      [t("Cap", "上限"), dollars(run.limits?.maxCostUsd ?? "")],
      [t("Time", "用时"), duration(elapsedSeconds)],
      isGoing(run) && remainingSeconds !== undefined && [t("Left", "剩余"), duration(remainingSeconds)],
    ]),
    run.reason && h("p.callout", run.reason),
  );
}

/** @param {Api.ErrorRecord[]} errors */
function errorLog(errors) {
  const title = t("Latest errors", "最近的错误");
  const rows = errors.map(({ time, item, type, message }) =>
    h("tr", h("td", moment(time)), h("td", item ? `#${item}` : ""), h("td", h("code", type)), h("td", message)),
  );
  const headings = [t("When", "时间"), t("Item", "条目"), t("Type", "类型"), t("What happened", "详情")];
  return errors.length > 0 && h("details", h("summary", `${title} (${errors.length})`), table(title, headings, rows));
}

/** @param {string} id @param {AbortSignal} left */
export function monitorPage(id, left) {
  const watch = new Watch(id, left);
  const results = resultsSection(watch);
  return () => {
    const { run, error } = watch;
    if (!run?.metrics) return error ? failure(error, () => void watch.restart()) : skeleton();
    return [
      sectionHead(run.definition, controls(watch, run)),
      refusal(error),
      standing(run, run.metrics),
      errorLog(run.errors),
      results(run),
    ];
  };
}
