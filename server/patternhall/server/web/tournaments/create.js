// `#/new-tournament`, and with a code the next event of that one's series.

/** @import { Screen } from "../registry/routes.js" */
/** @import { Values } from "./form.js" */
import { isKnown } from "../registry/catalogue.js";
import { addScreen, redirect, to } from "../registry/routes.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { report } from "../ui/notices.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { request } from "../wire/connection.js";
import { newKey } from "../wire/rooms.js";
import { drawOpened, reword, tidyCode } from "./follow.js";
import { openForm, valuesOf } from "./form.js";
import { weekOn } from "./times.js";

/** @param {Values} values @param {string | null} after @param {AbortSignal} signal */
function openNew(values, after, signal) {
  const key = newKey();
  const form = openForm(values, { may: "all", label: "Create and get a link", send });

  async function send() {
    const fields = { ...form.fields(), after, key };
    const { tournament } = await request("create_tournament", fields, signal);
    if (form.isPlaying()) await request("enter", { tournament }, signal).catch(report);
    redirect(to("tournament", tournament));
  }
  return form;
}

/** Fills the form from the last event of a series. @param {string} code @param {AbortSignal} signal */
async function openRepeat(code, signal) {
  const { events } = await request("series", { tournament: code }, signal).catch(reword);
  const tournament = events.at(-1) ?? code;
  const { about, standings } = await request("tournament", { tournament }, signal);
  if (!isKnown(about)) return { about };
  const values = valuesOf(about);
  const start = about.starts_at ?? about.began_at;
  if (start) Object.assign(values, { timed: true, time: weekOn(start) });
  values.playing = standings.some(({ player }) => player.id === about.organiser.id);
  return { about, form: openNew(values, tournament, signal) };
}

/** @param {AbortSignal} signal @returns {Screen} */
function openCreate(signal, typed = "") {
  if (!typed) {
    const form = openNew(valuesOf(), null, signal);
    const title = "New tournament";
    return { title: () => title, draw: () => h("div.narrow", h("h1", title), form.draw()) };
  }
  const repeat = new Expected(openRepeat(tidyCode(typed), signal));
  const title = "Next in the series";
  const text = "It is filled in from the last event. Their points add up on the series’ page.";
  return {
    title: () => title,
    draw: () =>
      drawOpened(repeat, ({ form }) =>
        h("div.narrow", h("h1", title), h("p.aside", text), form?.draw()),
      ),
  };
}

addStylesheet(import.meta.resolve("./form.css"));
addScreen("new-tournament", openCreate);
