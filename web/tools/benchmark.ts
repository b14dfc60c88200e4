// Prints how quickly the single file starts and answers. Nothing here passes or fails by a time.

import { expect, test, type Browser, type Page } from "@playwright/test";
import { cpus } from "node:os";
import { ONE_FILE, Table } from "../tests/table.ts";

const STARTS = 7;
const CLICKS = 60;
// By the first count the log is full, and from then on each new entry pushes one out.
const [FEW_LINES, MANY_LINES] = [100, 2000];
// Nobody can drop, so that the fight is the same size at the end.
const TWELVE_FIGHTERS = `edition 4e
character hero "Hero" { dex = 7; str = 6; attack = 11; damage = 6; pd = 9; armor = 30; wt = 90; uncon = 90000; player = "Ann" }
character ork "Ork" { dex = 5; str = 7; attack = 8; damage = 6; pd = 7; armor = 30; wt = 90; uncon = 90000 }
fight 4 heroes vs 8 orks; next`;

/** Gives the median. */
function print(label: string, times: number[]): number {
  const sorted = times.toSorted((one, other) => one - other);
  const at = (share: number) => Math.round(sorted[Math.floor(share * (sorted.length - 1))] ?? 0);
  console.log(`${label}: median ${at(0.5)} ms, 9 in 10 within ${at(0.9)} ms, worst ${at(1)} ms`);
  return at(0.5);
}

/** From the beginning of the navigation, in a fresh profile, to the frame that shows a first sentence's answer. */
async function timeStart(browser: Browser, line: string): Promise<number> {
  const page = await browser.newPage();
  await page.goto(ONE_FILE);
  await new Table(page).type(line);
  const shown = await page.waitForFunction(() => document.querySelector("#log .entry") && performance.now());
  const time = Number(await shown.jsonValue());
  await page.close();
  return time;
}

/** From a click to the frame after its answer is drawn, by the page's own clock. */
function timeClick(page: Page, selector: string): Promise<number> {
  return page.locator(selector).evaluate(async (button: HTMLElement) => {
    const start = performance.now();
    const log = document.getElementById("log") as HTMLElement;
    const answered = new Promise((done) => new MutationObserver(done).observe(log, { attributes: true }));
    button.click();
    await answered;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
  });
}

async function fightAfter(browser: Browser, lines: number) {
  const table = new Table(await browser.newPage());
  await table.open();
  await table.say(TWELVE_FIGHTERS);
  for (let line = 0; line < lines; line++) {
    if (line % 4) await timeClick(table.page, ".turn-bar .primary");
    else await table.say("hero 1 attacks ork 1");
  }
  return { table, turns: [] as number[], attacks: [] as number[] };
}

async function timeTurn({ table, turns, attacks }: Awaited<ReturnType<typeof fightAfter>>): Promise<void> {
  turns.push(await timeClick(table.page, ".turn-bar .primary"));
  if (!(await table.button("Attack").isVisible())) return;
  await table.button("Attack").click();
  await expect(table.dialog.locator(".preview")).toContainText("%");
  attacks.push(await timeClick(table.page, "dialog .primary"));
}

test.describe.configure({ mode: "serial", timeout: 900_000 });

test("the first answer", async ({ browser }) => {
  console.log(`Chromium ${browser.version()} on ${cpus().length} cores of ${cpus()[0]?.model}`);
  const lines = {
    "a test": "test step 12 vs 10",
    "an attack": "character hero { attack = 9; damage = 9 }; character ork { pd = 7 }; hero attacks ork",
  };
  for (const [label, line] of Object.entries(lines)) {
    const times = [];
    while (times.length < STARTS) times.push(await timeStart(browser, line));
    print(`From opening the file to the answer of ${label}`, times);
  }
});

test("clicks, early and late in a game", async ({ browser }) => {
  const [early, late] = [await fightAfter(browser, FEW_LINES), await fightAfter(browser, MANY_LINES)];
  // The two games take turns, so that a busy machine slows both alike. Each goes first as often as the other.
  for (let click = 0; click < CLICKS; click++) {
    for (const game of click % 2 ? [early, late] : [late, early]) await timeTurn(game);
  }
  for (const kind of ["turns", "attacks"] as const) {
    const first = print(`Clicked ${kind} among twelve, after ${FEW_LINES} lines`, early[kind]);
    const later = print(`Clicked ${kind} among twelve, after ${MANY_LINES} lines`, late[kind]);
    console.log(`Later, they take ${(later / first).toFixed(2)} times as long.`);
  }
});

test("how deadly", async ({ page }) => {
  const table = new Table(page);
  await table.open();
  await table.playSample();
  await table.type("how deadly party vs 6 raiders");
  const { first, time, gaps } = await page.evaluate(async () => {
    const frames = [performance.now()];
    async function timeUntil(selector: string): Promise<string> {
      while (!document.querySelector(selector)) frames.push(await new Promise<number>(requestAnimationFrame));
      return ((performance.now() - (frames[0] ?? 0)) / 1000).toFixed(1);
    }
    const [first, time] = [await timeUntil(".danger"), await timeUntil("#log .danger")];
    const gaps = frames.slice(1).map((frame, at) => frame - (frames[at] ?? 0));
    return { first, time, gaps };
  });
  console.log(`How deadly, four against six: first figures after ${first} s, and the last after ${time} s`);
  print("Between two frames meanwhile", gaps);
});
