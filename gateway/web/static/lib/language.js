// The language of the page's own words. A trip keeps the language of its first message.
import { stored } from "./storage.js";

const chosen = stored("language", "");
let chinese = (chosen.get() || navigator.language).startsWith("zh");

/** @param {string} english @param {string} simplified */
export const t = (english, simplified) => (chinese ? simplified : english);

export const locale = () => t(navigator.language.startsWith("en") ? navigator.language : "en", "zh-CN");

/** The tag for a trip's language, which picks the right glyphs and voice. @param {string} code */
export const languageTag = (code) => (code === "zh" ? "zh-CN" : code || undefined);

export function switchLanguage() {
  chinese = !chinese;
  chosen.set(t("en", "zh"));
  document.documentElement.lang = locale();
}

document.documentElement.lang = locale();
