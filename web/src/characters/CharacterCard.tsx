import { useEffect, useState } from "preact/hooks";
import { sayByClick } from "../editor/command.ts";
import type { Character } from "../engine/data.ts";
import { acting } from "../tracker/acting.ts";
import { playerOf } from "../tracker/figures.ts";
import { quoted } from "../tracker/forms/words.ts";
import { Health } from "../tracker/Health.tsx";
import { Tags } from "../tracker/Tags.tsx";
import { SheetFigures } from "./Sheet.tsx";

function PlayerField({ character }: { character: Character }) {
  const player = playerOf(character);
  const [typed, setTyped] = useState(player);
  useEffect(() => setTyped(player), [player]);
  const set = (name: string) => sayByClick(`set ${character.handle}'s player to ${name ? quoted(name) : "none"}`);
  return (
    <input
      type="text"
      class="player"
      aria-label={`Player of ${character.name}`}
      placeholder="no player"
      autocomplete="off"
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={(event) => set(event.currentTarget.value.trim())}
    />
  );
}

/** The figures of a character that has just been read are shown, so that they can be checked against its file. */
export function CharacterCard({ character, isOpen }: { character: Character; isOpen: boolean }) {
  const { handle, name, fields } = character;
  return (
    <section class="card character" aria-label={name}>
      <header>
        <h3>
          {name} {typeof fields.attitude === "string" && <span class="tag attitude">{fields.attitude}</span>}
        </h3>
        <Health character={character} />
        <PlayerField character={character} />
        <button aria-label={`Actions of ${name}`} onClick={() => (acting.value = { actor: handle, form: "Test" })}>
          Actions
        </button>
      </header>
      <Tags character={character} />
      <details open={isOpen}>
        <summary>Figures</summary>
        <SheetFigures character={character} />
        <button class="quiet forget" aria-label={`Forget ${name}`} onClick={() => sayByClick(`forget ${handle}`)}>
          Forget
        </button>
      </details>
    </section>
  );
}
