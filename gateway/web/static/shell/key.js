// Asks for the API key when the server wants one.
import { keys } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { openForm } from "../ui/dialogs.js";
import { checkbox, input, refusal } from "../ui/fields.js";

/** Calls that are refused together wait for one answer. @type {Promise<void> | undefined} */
let asking;

/** @param {boolean} refused */
const fields = (refused) => [
  h(
    "p",
    t("Whoever runs this server makes one with ", "服务器的管理者可以用这条命令生成密钥："),
    h("code", "tripgraph keys create NAME"),
  ),
  input(t("API key", "API 密钥"), { name: "key", type: "password", required: true }),
  checkbox(t("Remember it on this device", "在这台设备上记住"), { name: "remember" }),
  refusal(refused && t("The server didn't accept that key.", "服务器不接受这个密钥。")),
];

/** @param {boolean} refused True when a key was sent. */
export function askForKey(refused) {
  forgetKey();
  asking ??= new Promise((resolve) => {
    openForm({
      title: t("This server needs a key", "此服务器需要密钥"),
      action: t("Continue", "继续"),
      required: true,
      fields: () => fields(refused),
      submit({ key, remember }) {
        if (!/^[!-~]+$/.test(key)) throw new RangeError(t("No key has such characters.", "密钥中不会有这样的字符。"));
        (remember ? keys.forDevice : keys.forTab).set(key);
        asking = undefined;
        resolve();
      },
    });
  });
  return asking;
}

export function forgetKey() {
  keys.forTab.set("");
  keys.forDevice.set("");
}
