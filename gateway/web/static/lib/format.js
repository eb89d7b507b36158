// Numbers, money and dates as the reader writes them.
import { locale, t } from "./language.js";

/**
 * An exact amount: the decimal is formatted from its digits, never through a float.
 * @param {string} amount @param {string} currency @param {Intl.NumberFormatOptions} precision
 */
export function money(amount, currency, precision = {}) {
  const decimal = /** @type {`${number}`} */ (amount || "0");
  return new Intl.NumberFormat(locale(), {
    ...(currency && { style: "currency", currency }),
    ...precision,
    trailingZeroDisplay: "stripIfInteger",
  }).format(decimal);
}

/** A model's cost, which is often far below a cent. @param {string} amount */
export function dollars(amount) {
  if (!amount) return "–";
  return money(amount, "USD", Number(amount) < 0.1 ? { maximumSignificantDigits: 2 } : {});
}

/** @param {number | string} value */
export const number = (value) => Number(value).toLocaleString(locale());

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} count @param {string} one @param {string} many @param {string} chinese */
export const counted = (count, one, many, chinese) => `${number(count)} ${t(count === 1 ? one : many, chinese)}`;

/** @param {number} count */
export const days = (count) => counted(count, "day", "days", "天");

/** @param {number} version */
export const turnName = (version) => t(`Turn ${version}`, `第 ${version} 轮`);

/** @param {string} date As YYYY-MM-DD. @param {Intl.DateTimeFormatOptions} more */
export function day(date, more = {}) {
  const year = Math.abs(Date.parse(date) - Date.now()) > 330 * 86_400_000 ? "numeric" : undefined;
  return new Date(date).toLocaleDateString(locale(), {
    year,
    month: "short",
    day: "numeric",
    timeZone: "UTC",
    ...more,
  });
}

/** @param {string | undefined} time */
export function moment(time) {
  if (!time) return "";
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString())
    return date.toLocaleTimeString(locale(), { timeStyle: "short" });
  return date.toLocaleDateString(locale(), { dateStyle: "medium" });
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} ${t("s", "秒")}`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} ${t("min", "分钟")}`;
  return `${(seconds / 3600).toFixed(1)} ${t("h", "小时")}`;
}

/** What was typed as an amount, as a plain decimal. "12,50" is refused, since it has two readings. @param {string} typed */
export function parseAmount(typed) {
  const text = typed.normalize("NFKC").trim().replace("。", ".");
  if (!/^((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?|\.\d+)$/.test(text)) {
    throw new RangeError(
      t("Write the amount in digits, as in 1,200 or 12.50.", "金额请用数字填写，例如 1200 或 12.50。"),
    );
  }
  return text.replaceAll(",", "").replace(/^\./, "0.");
}

/** The last word of an enum's value: "risk" for LAYER_RISK. @param {string} value */
export const lastWord = (value) => value.slice(value.lastIndexOf("_") + 1).toLowerCase();

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
