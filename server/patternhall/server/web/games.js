// The games, in the order in which pages list them. Each adds itself to the catalogue.

import "./arrows/index.js";
import "./king/index.js";
