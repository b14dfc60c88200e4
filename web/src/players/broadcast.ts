// Keeps the players' window up to date.

import { effect } from "@preact/signals";
import type { Line } from "../engine/data.ts";
import { log, view } from "../game/current.ts";
import { listen, PLAYERS_FRAGMENT, send, type Scene } from "./channel.ts";

const MOST_ANSWERS = 6;
const CORRECTED: Line[] = [[["dim", "The gamemaster has made a correction."]]];

function scene(): Scene {
  // What came before an undo may no longer be true.
  const lastUndo = log.value.findLastIndex((entry) => entry.isUndo);
  const answers = log.value
    .slice(Math.max(0, lastUndo))
    .map((entry) => (entry.isUndo ? CORRECTED : entry.playersLines));
  return {
    status: view.value?.playersStatus ?? null,
    answers: answers.filter((lines) => lines.length).slice(-MOST_ANSWERS),
  };
}

export function broadcastToPlayers(): void {
  let playersWindow: Window | undefined;
  function sendScene(): void {
    const now = view.value && scene();
    if (now && playersWindow) send(playersWindow, { type: "scene", scene: now });
  }
  effect(sendScene);
  listen((message, sender) => {
    if (message.type !== "hello" || (sender === playersWindow && message.hasScene)) return;
    playersWindow = sender;
    sendScene();
  });
}

export function openPlayersView(): void {
  const address = location.href.split("#")[0] + PLAYERS_FRAGMENT;
  open(address, "edscript-players", "popup,width=1100,height=720")?.focus();
}
