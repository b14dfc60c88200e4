// The engine's JSON, as far as the page reads it. docs/embedding.md describes it.

export type Part = [style: string, text: string];
export type Line = Part[];

export function isA(type: string, value: unknown): boolean {
  return (value as { type?: unknown } | null)?.type === type;
}

export interface Character {
  name: string;
  /** The words by which a sentence names it. */
  handle: string;
  fields: Record<string, unknown>;
  /** The fields that effects move, as they count now. */
  changed?: Record<string, number>;
  effects?: string[];
  powers?: string[];
  /** "unconscious", "dead" or nothing. */
  state?: string;
}

export interface Status {
  round: number;
  turn: Character | null;
  order: Character[];
  initiative: (number | null)[];
  allies: Character[];
  foes: Character[];
}

export interface Odds {
  type: "odds";
  outcomes: [value: unknown, chance: number][];
  chance: number | null;
  margin: number;
}

export interface Danger {
  type: "danger";
  win: Odds;
  death: Odds;
  down: Odds[];
  heroes: string[];
  careless?: Danger;
}

export interface GameEvent {
  type: string;
  text?: string;
  hit?: boolean;
  stopped?: boolean;
  damage?: GameEvent | null;
  targets?: { wound?: boolean; conscious?: boolean; dead?: boolean }[];
}

export interface Answer {
  value: unknown;
  events: GameEvent[];
  lines: Line[];
  markdown: string;
  /** What a line that printed nothing has changed. */
  changes: string;
}

export interface Headway {
  /** How much is done, from 0 to 1. */
  share: number;
  soFar: Answer | null;
}

/** Lines and columns count from 1, and columns count code points, as Python does. */
export interface Problem {
  message: string;
  hint?: string | null;
  file?: string | null;
  line?: number | null;
  column?: number | null;
  end_line?: number | null;
  end_column?: number | null;
}

export interface Suggestion {
  text: string;
  start: number;
  help: string;
}

export interface View {
  edition: string;
  status?: Status;
  playersStatus?: Status;
  /** Why there is no status. */
  problem?: Problem;
}

export interface Played {
  answer: Answer;
  said: Line;
  playersLines: Line[];
  state: string;
  view: View;
}

/** A game's scripts and house rules, by name. */
export type GameFiles = Record<string, string>;

/** Each operation of bridge.py: what it takes, and what it gives. */
export interface Operations {
  open: [{ state: string | null; files: GameFiles }, { state: string; view: View }];
  run: [{ source: string; width: number; files: GameFiles }, Played];
  load: [{ name: string; width: number }, Played];
  ask: [{ source: string; width: number }, Answer];
  everyone: [object, Character[]];
  try: [{ source: string; width: number; state?: string | null; files?: GameFiles }, Answer];
  complete: [{ source: string }, Suggestion[]];
  choices: [{ source: string }, string[]];
  texts: [{ sources: string[] }, string[]];
  preview: [{ source: string }, string];
  check: [{ source: string; files: GameFiles }, Problem[]];
  highlight: [{ source: string }, Line];
}
