import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "max-lines": ["error", 250],
      "no-restricted-properties": [
        "error",
        ...MARKUP.map((property) => ({ property, message: "Text must never become markup. Build nodes with h()." })),
      ],
    },
  },
];
