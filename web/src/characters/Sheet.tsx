// A character's figures, and a way to change one.

import { useState } from "preact/hooks";
import type { Character } from "../engine/data.ts";
import { SentenceForm } from "../tracker/forms/SentenceForm.tsx";
import { Tags } from "../tracker/Tags.tsx";
import { Menu, NumberField } from "../widgets/fields.tsx";

const ATTRIBUTE_VALUE = /^(dex|str|tou|per|wil|cha)_value$/;
const GROUPS: Record<string, RegExp> = {
  Attributes: /^(dex|str|tou|per|wil|cha)$/,
  "Defense and armor": /_(defense|armor)$/,
  Health: /_(rating|threshold|taken)$|^(wounds|knockdown|recovery)/,
  "Money and legend": /^(gold|silver|copper)$|legend_points$/,
  Other: /./,
};
const TEXTS = "Texts";

const inWords = (field: string) => field.replaceAll("_", " ");

function valueText(value: unknown): string {
  if (Array.isArray(value)) return value.map(valueText).join(", ");
  if (typeof value === "string") return value;
  return value === true ? "yes" : JSON.stringify(value ?? "none").replaceAll('"', "");
}

function groupOf(field: string, value: unknown): string | undefined {
  // A condition that is off would only be noise, and an attribute's value stands beside its step.
  if (value === false || ATTRIBUTE_VALUE.test(field)) return undefined;
  if (typeof value === "string" || Array.isArray(value)) return TEXTS;
  return Object.keys(GROUPS).find((title) => GROUPS[title]?.test(field));
}

function Figure({ character: { fields, changed }, field }: { character: Character; field: string }) {
  const ofValue = `${field}_value`;
  return (
    <div>
      <dt>{inWords(field)}</dt>
      <dd>
        {valueText(fields[field])}
        {changed?.[field] !== undefined && <span class="is-warn"> → {changed[field]}</span>}
        {ATTRIBUTE_VALUE.test(ofValue) && ofValue in fields && <small> (value {valueText(fields[ofValue])})</small>}
      </dd>
    </div>
  );
}

export function SheetFigures({ character }: { character: Character }) {
  const fieldsOf = (title: string) =>
    Object.keys(character.fields).filter((field) => groupOf(field, character.fields[field]) === title);
  return (
    <div class="sheet">
      {[...Object.keys(GROUPS), TEXTS]
        .filter((title) => fieldsOf(title).length)
        .map((title) => (
          <dl aria-label={title} class={title === TEXTS ? "texts" : "numbers"}>
            {fieldsOf(title).map((field) => (
              <Figure character={character} field={field} />
            ))}
          </dl>
        ))}
    </div>
  );
}

export function Sheet({ actor }: { actor: Character }) {
  const [field, setField] = useState("");
  const [number, setNumber] = useState("");
  const numbers = Object.keys(actor.fields).filter((name) => typeof actor.fields[name] === "number");
  return (
    <SentenceForm
      sentence={field && number && `set ${actor.handle}'s ${field} to ${number}`}
      button="Change it"
      onDone={() => setNumber("")}
    >
      <div class="fields">
        <Menu
          label="Change a figure"
          none="choose…"
          options={numbers.sort().map((name) => ({ value: name, label: inWords(name) }))}
          value={field}
          set={setField}
        />
        <NumberField label="To" value={number} set={setNumber} />
      </div>
      <Tags character={actor} />
      <SheetFigures character={actor} />
    </SentenceForm>
  );
}
