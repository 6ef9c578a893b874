import js from "@eslint/js";
import { defineConfig } from "eslint/config";
// It needs the API of TypeScript 6, which package.json installs beside the compiler of TypeScript 7.
import typescript from "typescript-eslint";

export default defineConfig(js.configs.recommended, typescript.configs.strict, {
  rules: {
    eqeqeq: "error",
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
        property,
        message: "Names come from users' files and must stay text. Build elements with shared/dom.ts.",
      })),
    ],
  },
});
