import { expect } from "@playwright/test";
import { PHONE, test } from "./table.ts";

const CORRECTED = "The gamemaster has made a correction.";

test("a wrong line is mended three lines later, for the players too", async ({ table }) => {
  const [hero, ork] = [table.fighter("Hero"), table.fighter("Ork")];
  await table.startDuel();
  const players = await table.openPlayersView();
  const feed = players.page.getByRole("log");
  await table.say("hero takes 12");
  await table.sayByClick("Next turn");
  await table.say("ork attacks hero, given 10, damage 7");
  await table.say("ork takes 5");
  await expect(hero).toContainText("19 of 40");

  await expect(await table.say("history")).toContainText("2. hero takes 12");
  await expect(feed).toContainText("Hero takes 12");
  await expect(await table.say("undo line 2")).toContainText("may have rested on it: 4");
  await expect(hero).toContainText("7 of 40");
  await expect(ork).toContainText("3 of 30");
  await expect(table.turn).toContainText("Ork is up");
  await expect(players.fighter("Hero")).toContainText("7 of 40");
  await expect(feed).toHaveText(CORRECTED);

  await table.say("hero has 6 damage");
  await expect(feed).toContainText("6 of 40");
  await table.say("scratch that");
  await expect(feed).toHaveText(CORRECTED);

  await table.say("hero has 5 damage");
  await table.reload();
  await expect(hero).toContainText("5 of 40");
  await expect(players.fighter("Hero")).toContainText("5 of 40");
});

test("between fights, the sheets show attitudes and money, and `status` keeps its columns", async ({ table, page }) => {
  const card = (name: string) => page.getByRole("region", { name, exact: true });
  await table.startDuel();
  await table.say("end fight; ork is unfriendly; hero gets 50 silver; hero buys rope for 15 silver");
  await table.say("ork's attitude worsens");
  await table.goTo("Characters");
  await expect(card("Ork").locator(".attitude")).toHaveText("hostile");
  await card("Hero").getByText("Figures").click();
  await expect(card("Hero").getByLabel("Money and legend")).toHaveText(/^silver\s*35$/);

  await expect((await table.say("status")).locator(".columns")).toHaveText(/^\s+damage.*Hero/);
});

test("on a phone, the help opens at its beginning", async ({ table, page }) => {
  await page.setViewportSize(PHONE);
  await table.open();
  await table.button("Help").click();
  await expect(table.dialog.getByRole("heading", { name: "Help" })).toBeInViewport();
});
