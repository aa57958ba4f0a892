// The host's welcome on the home page, and the footer.

import { to } from "../registry/routes.js";
import { addSection, addToShell } from "../registry/sections.js";
import { h } from "../ui/dom.js";
import { addStylesheet } from "../ui/stylesheets.js";
import { site } from "../wire/site.js";
import { withLinks } from "./links.js";

addSection(
  "home",
  0,
  () => () => site.welcome && h("p.welcome", { dir: "auto" }, withLinks(site.welcome)),
);
addToShell("footer", () =>
  h(
    "p.site-links",
    h("a", { href: to("about") }, "About"),
    h("a", { href: to("link") }, "Been here before?"),
    site.contact && h("span", "Contact: ", h("bdi", withLinks(site.contact))),
  ),
);

addStylesheet(import.meta.resolve("./welcome.css"));
