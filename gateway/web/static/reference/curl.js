// A call as a shell command. It names the key's variable, and never the key.
import { apiKey } from "../lib/api.js";

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {string} method @param {string} path @param {object} [body] */
export function curl(method, path, body) {
  const implied = method === (body ? "POST" : "GET");
  const lines = [
    `curl ${implied ? "" : `-X ${method} `}"${location.origin}${path}"`,
    apiKey() && `-H "Authorization: Bearer $KEY"`,
    body && `--json ${quoted(JSON.stringify(body))}`,
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}
