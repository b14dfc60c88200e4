// What the log keeps of a line and its answer.

import { chartOf, type Chart } from "../charts/chart.ts";
import type { Answer, Character, GameEvent, Line, Played } from "../engine/data.ts";

/** The least grave comes first. */
const MARKS = ["hit", "wound", "down", "dead"] as const;
export type Mark = (typeof MARKS)[number];

export interface Shown {
  lines: Line[];
  chart: Chart | null;
}

export interface Entry extends Shown {
  /** What was typed or clicked. For a file that was read, it says which, and `said` is empty. */
  source: string;
  said: Line;
  markdown: string;
  marks: Mark[];
  /** The names of the characters that a file gave. */
  loaded: string[];
  playersLines: Line[];
  /** Whether it undid or redid a line, however that was worded. */
  isUndo: boolean;
}

function marksOf(event: GameEvent): (Mark | false | undefined)[] {
  if (event.stopped) return [];
  const harm = (event.damage ?? event).targets ?? [];
  return [
    event.hit && "hit",
    ...harm.map(({ wound }) => wound && "wound"),
    ...harm.map(({ dead, conscious }) => (dead ? "dead" : conscious === false && "down")),
  ];
}

export function shownOf({ lines, changes, value }: Answer): Shown {
  return { lines: lines.length || !changes ? lines : [[["", changes]]], chart: chartOf(value) };
}

export function entryOf(source: string, { answer, said, playersLines }: Omit<Played, "state" | "view">): Entry {
  const found = answer.events.flatMap(marksOf);
  const marks = MARKS.filter((mark) => found.includes(mark));
  const loaded = said.length ? [] : (answer.value as Character[]).map(({ name }) => name);
  const isUndo = answer.events.some(({ type, text = "" }) => type === "history" && /^(Undid|Redid) /.test(text));
  return { ...shownOf(answer), loaded, source, said, markdown: answer.markdown, marks, playersLines, isUndo };
}
