// Shows which model is set, and on a local server lets the user set one.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { messageOf } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { button } from "../ui/controls.js";
import { openDialog, openForm } from "../ui/dialogs.js";
import { bound, input, refusal } from "../ui/fields.js";
import { icon } from "../ui/icons.js";

const PRESETS = {
  OpenAI: { model: "gpt-4o-mini", baseUrl: "https://api.openai.com/v1" },
  DeepSeek: { model: "deepseek-chat", baseUrl: "https://api.deepseek.com/v1" },
  Qwen: { model: "qwen-plus", baseUrl: "https://dashscope.aliyuncs.com/compatible-mode/v1" },
  Ollama: { model: "qwen2.5:7b", baseUrl: "http://localhost:11434/v1" },
};

export const modelSetup = new Resource(() => call("GET /v1/model", {}));

/** @param {string} recipient */
const whatIsSent = (recipient) =>
  t(
    `With a model set, your messages, the trip's details (health limits too), guide passages and reasoning prompts are sent to ${recipient}.`,
    `设置模型后，你的消息、行程信息（包括健康方面的限制）、攻略片段和推理提示词会发送给 ${recipient}。`,
  );

/** @param {Api.ModelSetup} setup */
function showFixedModel({ model }) {
  const none = t("No model is set, and nothing leaves the server.", "未设置模型，任何内容都不会离开服务器。");
  const how = t("Whoever runs this server sets the model, with ", "模型由服务器的管理者通过环境变量设置：");
  openDialog(t("Model", "模型"), () =>
    h("div.stack", h("p", model ? whatIsSent(model) : none), h("p.quiet", how, h("code", "TRIPGRAPH_MODEL"))),
  );
}

/** @param {Api.Input<Api.UpdateModelSetupRequest>} wanted */
async function save(wanted) {
  modelSetup.value = await call("PUT /v1/model", wanted);
}

/** @param {Api.ModelSetup} setup */
function editModel(setup) {
  const wanted = { model: setup.model, baseUrl: setup.baseUrl, apiKey: "" };
  let tested = { of: "", ok: false, reason: "" };
  async function test() {
    const of = JSON.stringify(wanted);
    const outcome = await call("POST /v1/model:test", wanted).catch((error) => ({
      ok: false,
      reason: messageOf(error),
    }));
    tested = { of, ...outcome };
  }
  // A key that was typed for one provider must not follow the form to another.
  const presets = () =>
    Object.entries(PRESETS).map(([name, preset]) =>
      button(name, () => Object.assign(wanted, preset, { apiKey: "" }), {
        "aria-pressed": preset.baseUrl === wanted.baseUrl,
      }),
    );
  const keyHint = () =>
    setup.hasApiKey && wanted.baseUrl === setup.baseUrl
      ? t("A key is saved. Leave this empty to keep it.", "已保存密钥，留空则沿用。")
      : t("Saved privately in the data folder, for this address only.", "仅保存在本机数据目录中，只用于这个地址。");
  const outcome = () =>
    tested.ok
      ? h("p.success", { role: "status" }, icon("check"), t("The model answered.", "模型已响应。"))
      : refusal(tested.reason);
  openForm({
    title: t("Model", "模型"),
    fields: () => [
      h(
        "p.quiet",
        t(
          "Trips work without a model. One writes richer replies, and reasoning runs need it.",
          "不设置模型也能规划行程。模型能写出更丰富的回复，推理任务也需要它。",
        ),
      ),
      h("div.presets", { role: "group", "aria-label": t("Presets", "预设") }, presets()),
      input(t("Address", "地址"), { ...bound(wanted, "baseUrl"), type: "url", required: true }),
      input(t("Model name", "模型名称"), { ...bound(wanted, "model"), required: true }),
      input(t("API key", "API 密钥"), { ...bound(wanted, "apiKey"), type: "password" }, keyHint()),
      h("p.callout", whatIsSent(URL.parse(wanted.baseUrl)?.host || t("that address", "上面的地址"))),
      h(
        "div.row",
        button(t("Test", "测试连接"), test, { icon: "play" }),
        tested.of === JSON.stringify(wanted) && outcome(),
      ),
    ],
    submit: () => save(wanted),
    other: Boolean(setup.model) && [t("Turn off", "停用"), () => save({ model: "" })],
  });
}

export async function openModelSetup() {
  const setup = (modelSetup.value = await call("GET /v1/model", {}));
  (setup.editable ? editModel : showFixedModel)(setup);
}
