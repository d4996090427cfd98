import { execa } from 'execa';

export interface ToolOptions {
  input?: string;
  /** False gives the result of a failed command instead of throwing it. */
  reject?: boolean;
}

/** Runs a short-lived command to its end. */
export function runTool(file: string, args: string[], options: ToolOptions = {}, env: Record<string, string> = {}) {
  return execa(file, args, { input: options.input ?? '', reject: options.reject ?? true, env });
}

export type ToolResult = ReturnType<typeof runTool>;
export type Tool = (args: string[], options?: ToolOptions) => ToolResult;
