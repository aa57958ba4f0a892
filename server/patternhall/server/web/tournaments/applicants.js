// Those who wait for the organiser's approval.

/** @import * as P from "../protocol.js" */
/** @import { Shown } from "./follow.js" */
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { nameTag } from "../ui/names.js";
import { askToRemove } from "./organiser.js";
import { entrantLink } from "./words.js";

/** @param {Shown} shown */
export function drawApplicants(shown) {
  const { about, applicants, organising, send } = shown;
  if (!organising || !applicants.length || about.status === "over") return null;

  /** @param {P.Applicant} applicant */
  function drawApplicant({ player, new: isNew }) {
    const text = [nameTag(player), " does not play, and cannot ask again."];
    return h(
      "li",
      { key: player.id },
      h(
        "div",
        entrantLink({ player }),
        h("small", { class: { new: isNew } }, isNew ? "New to this series" : "Has entered before"),
      ),
      button("Admit", () => send("approve", { player: player.id }), { look: ".small.primary" }),
      iconButton("cross", `Refuse ${player.name}`, () =>
        askToRemove(shown, player, "Refuse this applicant?", text, "Refuse"),
      ),
    );
  }

  return h(
    "section.card",
    { "aria-label": "Applicants" },
    h("h2", `Waiting to be admitted: ${applicants.length}`),
    h("ul.applicants", applicants.map(drawApplicant)),
    h(
      "p.aside",
      "Anyone can take any name. Those whom you admit stay admitted for the whole series.",
    ),
  );
}
