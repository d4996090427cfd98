export type ConfigValues = Record<string, string>;
