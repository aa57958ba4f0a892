// The host's welcome on the home page, and the footer.

import { to } from "../routes.js";
import { addSection, addToShell } from "../sections.js";
import { site } from "../site.js";
import { h } from "../ui/dom.js";

addSection("home", 0, () => () => site.welcome && h("p.welcome", { dir: "auto" }, site.welcome));
addToShell("footer", () =>
  h(
    "p.site-links",
    h("a", { href: to("about") }, "About"),
    h("a", { href: to("link") }, "Been here before?"),
    site.contact && h("span", "Contact: ", h("bdi", site.contact)),
  ),
);
