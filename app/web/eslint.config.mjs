import tseslint from "typescript-eslint";

export default tseslint.config(
  {
    files: ["src/**"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
  { files: ["test/**"], extends: [tseslint.configs.strict], languageOptions: { sourceType: "script" } },
);
