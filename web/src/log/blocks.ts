// Tells the engine's tables from its prose.

import type { Line } from "../engine/data.ts";

export interface Block {
  isTable: boolean;
  lines: Line[];
}

export function textOf(line: Line): string {
  return line.map(([, text]) => text).join("");
}

function isTableRow(text: string): boolean {
  return /\S {2,}\S|[█░]/.test(text);
}

export function blocksOf(lines: Line[]): Block[] {
  const blocks: Block[] = [];
  for (const [at, line] of lines.entries()) {
    const last = blocks.at(-1);
    // A line that is indented far continues the row above, or heads the columns below.
    const isBesideTable = last?.isTable || isTableRow(textOf(lines[at + 1] ?? []));
    const isTable = isTableRow(textOf(line)) || (isBesideTable && /^ {5}/.test(textOf(line)));
    if (last?.isTable === isTable) last.lines.push(line);
    else blocks.push({ isTable, lines: [line] });
  }
  return blocks;
}
