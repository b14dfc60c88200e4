import { Dialog } from "../widgets/Dialog.tsx";
import { SHORTCUTS } from "./keys.ts";

export function HelpDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Help" onClose={onClose}>
      <p>
        Click a fighter for all that it can do or suffer. Every click says a sentence, which you see in the log and can
        type next time. <code>help</code> gives a tour, and <code>help sentences</code> lists them all.
      </p>
      <p>
        To mend an earlier line, say <code>history</code> for its number and then <code>undo line 12</code>. Or say how
        things are: <code>thag has 5 damage</code>.
      </p>
      <p>
        Life between fights is typed. <code>help talking</code>, <code>help money</code>, <code>help training</code> and{" "}
        <code>help notes</code> list the sentences, and <code>{'character trader "Trader" { sd = 7; per = 6 }'}</code>{" "}
        makes someone to talk to.
      </p>
      <p>At the command line, Tab completes a word, ↑ brings back a line, and Shift+Enter begins a second line.</p>
      <dl class="keys">
        {Object.entries(SHORTCUTS).map(([letter, [meaning]]) => (
          <div>
            <dt>
              <kbd>Alt+{letter}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <p class="note">
        edscript is unofficial, and you need the rulebook to play. Earthdawn is a trademark of FASA Corporation.
      </p>
      <details>
        <summary>Notices of the software in this page</summary>
        <pre class="notices">{document.getElementById("notices")?.textContent}</pre>
      </details>
    </Dialog>
  );
}
