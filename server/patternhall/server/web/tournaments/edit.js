// `#/edit-tournament/CODE`, for its organiser and moderators.

/** @import * as P from "../protocol.js" */
/** @import { Screen } from "../registry/routes.js" */
import { isKnown } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { request } from "../wire/connection.js";
import { drawOpened, reword, tidyCode } from "./follow.js";
import { openForm, valuesOf } from "./form.js";

/** @param {P.TournamentListing} about @param {AbortSignal} signal */
function openChanges(about, signal) {
  const { tournament } = about;
  const may = about.status === "waiting" ? "plan" : "notes";
  const form = openForm(valuesOf(about), { may, label: "Save the changes", send });
  /** @type {Record<string, unknown>} */
  const before = form.fields();

  /** Sends only what was changed, so that it undoes nobody else's edit. */
  async function send() {
    const now = form.fields();
    const changed = Object.entries(now).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    );
    const clear = /** @type {const} */ (["rounds", "starts_at"]).filter(
      (name) => before[name] && !now[name],
    );
    if (changed.length)
      await request(
        "edit_tournament",
        { ...Object.fromEntries(changed), tournament, clear },
        signal,
      );
    redirect(to("tournament", tournament));
  }
  return form;
}

/** @param {AbortSignal} signal @returns {Screen} */
function openEdit(signal, typed = "") {
  const page = new Expected(
    request("tournament", { tournament: tidyCode(typed) }, signal).then(
      ({ about }) => ({ about, form: isKnown(about) ? openChanges(about, signal) : null }),
      reword,
    ),
  );
  return {
    title: () => "Edit the tournament",
    draw: () =>
      drawOpened(page, ({ about, form }) =>
        h(
          "div.narrow",
          h("h1", "Edit ", h("bdi", about.title)),
          about.status !== "waiting" && h("p.aside", "Only these can change after the start."),
          form?.draw(),
        ),
      ),
  };
}

addStylesheet(import.meta.resolve("./form.css"));
addScreen("edit-tournament", openEdit);
