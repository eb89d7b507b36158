// What the graph's enums are called on the page.
import { t } from "../lib/language.js";

/** @template {string} E @typedef {Record<Exclude<E, `${string}_UNSPECIFIED`>, string> & Partial<Record<E, string>>} Names */

/** @returns {Names<Api.Layer>} */
export const layers = () => ({
  LAYER_INTENT: t("Goal", "目标"),
  LAYER_REQUIREMENT: t("Requirement", "需求"),
  LAYER_PREFERENCE: t("Preference", "偏好"),
  LAYER_RISK: t("Risk", "风险"),
});

/** @returns {Names<Api.NodeStatus>} */
export const statuses = () => ({
  NODE_STATUS_PROPOSED: t("Proposed", "待确认"),
  NODE_STATUS_CONFIRMED: t("Confirmed", "已确认"),
  NODE_STATUS_REJECTED: t("No longer current", "已失效"),
  NODE_STATUS_DISPUTED: t("In conflict", "有冲突"),
});

/** @returns {Names<Api.EdgeType>} */
export const edgeTypes = () => ({
  EDGE_TYPE_ENABLE: t("enables", "支持"),
  EDGE_TYPE_CONSTRAINT: t("constrains", "限制"),
  EDGE_TYPE_DETERMINE: t("determines", "决定"),
  EDGE_TYPE_CONFLICTS_WITH: t("conflicts with", "相冲突"),
});

/** @returns {Names<Api.DropReason>} */
export const dropReasons = () => ({
  DROP_REASON_CUT: t("You removed it.", "已被你移除。"),
  DROP_REASON_CYCLE: t("It would close a circle.", "会形成循环，未生效。"),
  DROP_REASON_SHORTCUT: t("A longer path says the same.", "已有更长的路径表达同样的关系。"),
  DROP_REASON_CROWDED: t("The goal has too many links.", "目标上的连线过多。"),
  DROP_REASON_STALE: t("It no longer follows from the trip.", "已与行程不符。"),
});

/** @returns {Names<Api.MotifStatus>} */
export const motifStatuses = () => ({
  MOTIF_STATUS_ACTIVE: t("Active", "生效中"),
  MOTIF_STATUS_UNCERTAIN: t("Uncertain", "不确定"),
  MOTIF_STATUS_CONFLICTED: t("Conflicted", "有冲突"),
  MOTIF_STATUS_DISABLED: t("Disabled", "已停用"),
});

/** @returns {Names<Api.RevisionKind>} */
export const revisionKinds = () => ({
  REVISION_KIND_ADDED: t("added", "添加"),
  REVISION_KIND_CHANGED: t("changed", "修改"),
  REVISION_KIND_LOCKED: t("locked", "锁定"),
  REVISION_KIND_UNLOCKED: t("unlocked", "解锁"),
  REVISION_KIND_PAUSED: t("paused", "暂停"),
  REVISION_KIND_RESUMED: t("resumed", "恢复"),
  REVISION_KIND_REMOVED: t("removed", "移除"),
  REVISION_KIND_DISPUTED: t("in conflict", "出现冲突"),
  REVISION_KIND_CONFIRMED: t("confirmed", "确认"),
});
