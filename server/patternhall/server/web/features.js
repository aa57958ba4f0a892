// Each file here adds its own screens, sections, stylesheets and push handlers as it loads.
// The first load has a budget: only what the home page or every page needs is imported outright.

import "./moderation/index.js";
import { BOARD_SCREENS, onDemand } from "./registry/on-demand.js";
import "./agenda/arrivals.js";
import "./agenda/prompts.js";
import "./agenda/lists.js";
import "./account/offer.js";
import "./push/index.js";
import "./site/announcement.js";
import "./screens/home.js";
import "./site/welcome.js";
import "./tournaments/list.js";

onDemand(["me"], () => import("./account/card.js"));
onDemand(["about"], () => import("./site/about.js"));
onDemand(["create"], () => import("./screens/create.js"));
onDemand(["help"], () => import("./screens/help.js"));
onDemand(["learn"], () => import("./learning/page.js"));
onDemand(["link"], () => import("./account/sign-in.js"));
onDemand(["me"], () => import("./screens/profile.js"));
onDemand(["me"], () => import("./moderation/blocked.js"));
onDemand(BOARD_SCREENS, () => import("./moderation/flag.js"));
onDemand(["moderate"], () => import("./moderation/page.js"));
onDemand(["play"], () => import("./screens/quickstart.js"));
onDemand(["rankings"], () => import("./rankings/page.js"));
onDemand(["replay", "review"], () => import("./screens/replay.js"));
onDemand(["me"], () => import("./screens/settings.js"));
onDemand(["me"], () => import("./push/controls.js"));
onDemand(["room", "watch"], () => import("./screens/room.js"));
onDemand(["lobby"], () => import("./lobby/page.js"));
onDemand(["queue"], () => import("./lobby/queue.js"));
onDemand(["player", "players", "me"], () => import("./lobby/player.js"));
onDemand(["new-tournament"], () => import("./tournaments/create.js"));
onDemand(["me"], () => import("./tournaments/history.js"));
onDemand(["tournament"], () => import("./tournaments/page.js"));
onDemand(["edit-tournament"], () => import("./tournaments/edit.js"));
onDemand(["display"], () => import("./tournaments/display.js"));
onDemand(["series"], () => import("./tournaments/series.js"));
onDemand(["tournaments"], () => import("./tournaments/past.js"));
