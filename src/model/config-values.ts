/** The type of topic and client settings once their values have been converted to strings. */

export type ConfigValues = Record<string, string>;
