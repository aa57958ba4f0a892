// The moderators' tab of figures: players and games by day, and how many came back.

/** @import * as P from "../protocol.js" */
import { button, card } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Expected } from "../ui/expected.js";
import { request } from "../wire/connection.js";

const COLUMNS = ["Day", "Games", "Players", "Came back"];
const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: "UTC" });

/** @param {P.DayOfPlay} figures */
function drawDay({ day, games, players, came_back }) {
  return h(
    "tr",
    { key: day },
    h("th", { scope: "row" }, DAY.format(new Date(day))),
    [games, players, came_back].map((figure) => h("td", figure.toLocaleString())),
  );
}

/** @param {AbortSignal} signal */
export function openActivity(signal) {
  /** @type {Expected<P.ActivityPage>} */
  const page = new Expected();
  const load = () => page.expect(request("activity", {}, signal));
  void load();
  return () =>
    card(
      "The last two weeks",
      page.draw(({ days }) =>
        h(
          "table.activity",
          h(
            "thead",
            h(
              "tr",
              COLUMNS.map((name) => h("th", { scope: "col" }, name)),
            ),
          ),
          h("tbody", days.map(drawDay)),
        ),
      ),
      h(
        "p.aside",
        "Players are the people who finished a game that day. Those who came back had first " +
          "visited on an earlier day. Days are in UTC.",
      ),
      h("div.buttons", button("Refresh", load, { look: ".small", icon: "again" })),
    );
}
