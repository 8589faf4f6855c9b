// Paths are relative to the repository's root, so that the browser tests are covered too.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  js.configs.recommended,
  {
    files: ["web/{src,preload}/**/*.{ts,tsx}", "sdk/opencode/{src,bench}/*.ts"],
    extends: typescript.configs.strictTypeChecked,
    languageOptions: {
      parserOptions: {
        project: ["web/tsconfig.json", "web/preload/tsconfig.json", "sdk/opencode/tsconfig.json"],
      },
    },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["tests/browser/**", "web/build.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
);
