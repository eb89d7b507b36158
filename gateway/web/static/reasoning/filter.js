// A box for a CEL filter. It is applied on Enter, since half an expression is an error.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { CODE, form, submitButton } from "../ui/fields.js";

/** @param {{ filter: string }} query @param {string} placeholder */
export const filterForm = (query, placeholder) =>
  form(
    "form.filter",
    ({ filter }) => (query.filter = filter),
    h("input", {
      name: "filter",
      value: query.filter,
      placeholder,
      ...CODE,
      autocomplete: "off",
      "aria-label": t("Filter", "筛选条件"),
    }),
    submitButton(t("Filter", "筛选")),
  );

export const noMatch = () => h("p.quiet", t("Nothing matches.", "没有符合条件的内容。"));
