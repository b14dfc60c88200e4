import { expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { PHONE, test, WIDE } from "./table.ts";

const TWELVE = `character long "Sir Aurelianus Thundermantle the Thrice-Exiled of Throal" { dex = 7; pd = 9; uncon = 40 }
add long as ally; add 3 ash hounds; long is harried for 2 rounds; long takes 14; raider 1 takes 90`;

/** Wide and light, and on a phone and dark, nothing spills out sideways and axe-core finds nothing serious. */
async function inspect(page: Page, what: string): Promise<void> {
  for (const [size, colorScheme] of [
    [PHONE, "dark"],
    [WIDE, "light"],
  ] as const) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
    const faults = await page.evaluate(async () => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const frames = [...document.querySelectorAll("html, #screen, #log, dialog, .fighter")];
      return [
        ...serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`),
        ...frames.filter((frame) => frame.scrollWidth > frame.clientWidth).map((frame) => frame.outerHTML.slice(0, 60)),
      ];
    });
    expect.soft(faults, `${what}, ${colorScheme}`).toEqual([]);
  }
}

test("the screens of a fight are accessible, and fit a phone", async ({ table, page }) => {
  await table.open();
  await inspect(page, "the welcome");
  await table.playSample();
  await table.say(TWELVE);
  await expect(page.locator(".fighter")).toHaveCount(12);
  await inspect(page, "the tracker");
  await table.button("Attack").click();
  await inspect(page, "an attack");
  await table.button("Sheet").click();
  await inspect(page, "a sheet");
  await page.keyboard.press("Escape");

  const players = await table.openPlayersView();
  await expect(players.page.locator(".fighter")).toHaveCount(12);
  await inspect(players.page, "the players' view");
  await table.sayByClick("End the fight");
  await expect(table.button("Start the fight")).toBeVisible();
  await inspect(page, "the choice of sides");
  await table.goTo("Characters");
  await page.getByLabel("Find a character").fill("aurel");
  await expect(page.locator(".character")).toHaveCount(1);
  await inspect(page, "the characters");
  await table.button("Help").click();
  await inspect(page, "the help");
  await page.keyboard.press("Escape");
  await page.getByTitle("Games").click();
  await inspect(page, "the games");
});

test("the rules are those of the edition in force", async ({ table, page }) => {
  const entry = page.locator(".topics .answer");
  await table.open();
  await table.goTo("Rules");
  await page.getByLabel("Search the rules").fill("knockdown");
  await expect(entry).toContainText("Knockdown (1e)");
  await table.answerTo(() => page.getByLabel("4e").click());
  await expect(entry).toContainText("Knockdown (4e)");
  await expect(entry.locator(".prose").nth(1)).toHaveText(/^\s*\w.{100,}\.$/);
  await inspect(page, "the rules");
});

test("a script is checked as it is typed, charted, and run in the game", async ({ table, page }) => {
  const script = page.getByRole("textbox", { name: "Script" });
  await table.startDuel();
  await table.goTo("Prepare");
  await script.fill("odds hero attacks orc");
  await expect(page.locator(".cm-lintRange-error")).toContainText("orc");

  await script.fill("ork takes 9; odds roll step 4");
  await table.button("Try it").click();
  await page.locator(".column").first().hover();
  await expect(page.locator(".reading")).toHaveText("1: 16.7%");
  await inspect(page, "a chart");

  await table.sayByClick("Run it in the game");
  await table.reload();
  await expect(table.fighter("Ork")).toContainText("7 of 30");
  await table.goTo("Prepare");
  await expect(script).toHaveText("ork takes 9; odds roll step 4");
});

test("play goes on while `how deadly` works, and its chart has the engine's figures", async ({ table, page }) => {
  await table.startDuel();
  await table.say("hero.haggle = 9");
  await table.button("How deadly from here?").click();
  await table.sayByClick("Next turn");
  await expect(table.turn).toContainText("Ork is up");

  const answer = table.entries.filter({ has: page.locator(".danger") });
  await expect(answer).toContainText("Play has gone on", { timeout: 90_000 });
  await expect(answer.getByText(/haggle/)).toBeVisible();
  await answer.getByText("As a table").click();
  const shares = async (selector: string) => (await answer.locator(selector).innerText()).match(/[<>]?\d+%/g) ?? [];
  const charted = await shares(".danger");
  expect(charted).toHaveLength(6);
  expect(await shares("details")).toEqual(charted);
  await inspect(page, "how deadly");

  await table.type("how deadly 9 heroes vs 12 orks");
  await expect(page.getByRole("region", { name: "The figures so far" })).toContainText("The party wins");
  await expect(await table.sayByClick("Stop")).toContainText(/(first guess|so far).*The party wins/);
});
