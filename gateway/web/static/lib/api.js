// The public HTTP API. A route is named as in the OpenAPI document, and its types come from the contracts.
import { t } from "./language.js";
import { stored } from "./storage.js";

/** @template {keyof Api.Routes} R @typedef {Api.Input<Api.Routes[R]["request"]>} Fields */
/** @template {keyof Api.Routes} R @typedef {Api.Routes[R]["response"]} Answer */

export class ApiError extends Error {
  /** @param {string} status The gRPC status. @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {Record<string, string>} */
const STATUSES_IN_CHINESE = {
  INVALID_ARGUMENT: "填写的内容有误",
  NOT_FOUND: "找不到所需的内容",
  ALREADY_EXISTS: "这个名称已被使用",
  FAILED_PRECONDITION: "还不具备所需的条件",
  ABORTED: "内容已在别处被修改",
  PERMISSION_DENIED: "没有权限",
  RESOURCE_EXHAUSTED: "超出了限额",
  DEADLINE_EXCEEDED: "等待超时",
  UNAVAILABLE: "服务暂时不可用",
};

/** The server explains itself in English, and to a programmer. @param {{ status: string, message: string }} error */
function fromServer({ status, message }) {
  const cause = message.replace(/^(signals|operations)\[\d+\][^:]*: /, "");
  return new ApiError(status, t(cause, `${STATUSES_IN_CHINESE[status] ?? "出错了"}：${cause}`));
}

/** Whether the call may have been carried out, so that it must be sent again under the same id. @param {unknown} error */
export const isUncertain = (error) =>
  error instanceof ApiError && ["UNAVAILABLE", "DEADLINE_EXCEEDED"].includes(error.status);

export const disconnected = () =>
  new ApiError("UNAVAILABLE", t("The server can't be reached. Nothing is lost.", "连接不上服务器，内容没有丢失。"));

/** `crypto.randomUUID` is missing on plain HTTP off loopback. */
export const uniqueId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

export const keys = { forTab: stored("key", "", sessionStorage), forDevice: stored("key", "") };
export const apiKey = () => keys.forTab.get() || keys.forDevice.get();

/** @type {(refused: boolean) => Promise<void>} */
let askForKey;

/** @param {typeof askForKey} ask Resolves once a key has been entered. */
export function onKeyWanted(ask) {
  askForKey = ask;
}

/** @param {string} route @param {object} fields @returns {[string, RequestInit]} */
function toRequest(route, fields) {
  const [method, template] = route.split(" ");
  const rest = new Map(Object.entries(fields));
  const path = template.replace(/\{(\w+)\}/g, (_, name) => {
    const field = name.replace("_id", "Id");
    const value = rest.get(field);
    rest.delete(field);
    return encodeURIComponent(value);
  });
  if (!["GET", "DELETE"].includes(method)) return [path, { method, body: JSON.stringify(Object.fromEntries(rest)) }];
  const query = new URLSearchParams([...rest].filter(([, value]) => value !== undefined && value !== ""));
  return [query.size ? `${path}?${query}` : path, { method }];
}

/** @returns {never} */
function lost() {
  throw disconnected();
}

/** @param {string} route @param {object} fields @param {AbortSignal} [signal] @returns {Promise<Response>} */
export async function send(route, fields, signal) {
  const [url, init] = toRequest(route, fields);
  const key = apiKey();
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(url, { ...init, headers, signal }).catch(lost);
  if (response.ok) return response;
  if (response.status === 401) {
    if (key === apiKey()) await askForKey(Boolean(key));
    return send(route, fields, signal);
  }
  // A proxy's error page is not JSON.
  const { error } = await response.json().catch(lost);
  throw error ? fromServer(error) : disconnected();
}

/** @template {keyof Api.Routes} R @param {R} route @param {Fields<R>} fields @returns {Promise<Answer<R>>} */
export async function call(route, fields) {
  return (await send(route, fields ?? {})).json().catch(lost);
}

/**
 * The server-sent events of a streaming route, each as the message that it stands for.
 * @template {keyof Api.Routes} R @param {R} route @param {Fields<R>} fields @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Answer<R>>}
 */
export async function* stream(route, fields, signal) {
  const { body } = await send(route, fields ?? {}, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  while (reader) {
    const { done, value } = await reader.read().catch(lost);
    if (done) return;
    const events = (unread + value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) {
      const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(event) ?? [];
      if (!name) continue;
      const content = JSON.parse(data);
      if (name === "error") throw fromServer(content.error);
      yield name === "message" ? content : { [name]: content };
    }
  }
}

/**
 * Saves a route's file. A plain link could not carry the key.
 * @template {keyof Api.Routes} R @param {R} route @param {Fields<R>} fields @param {string} name Without its ending.
 */
export async function download(route, fields, name) {
  const response = await send(route, fields ?? {});
  const ending = /(\.\w+)"$/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "";
  const href = URL.createObjectURL(await response.blob().catch(lost));
  Object.assign(document.createElement("a"), { href, download: name + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Gives a request the same id for as long as it is sent again unchanged after an uncertain failure. */
export class RequestIds {
  /** @type {Map<string, string>} */
  #unconfirmed = new Map();

  /** @template T @param {unknown} content @param {(requestId: string) => Promise<T>} request */
  async once(content, request) {
    const fingerprint = JSON.stringify(content);
    const requestId = this.#unconfirmed.get(fingerprint) ?? uniqueId();
    this.#unconfirmed.delete(fingerprint);
    try {
      return await request(requestId);
    } catch (error) {
      if (isUncertain(error)) this.#unconfirmed.set(fingerprint, requestId);
      throw error;
    }
  }
}
