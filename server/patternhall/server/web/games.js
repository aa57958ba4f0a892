// The games, in the order in which pages list them. Each adds itself to the catalogue.

import "./hidden-patterns/index.js";
import "./pattern-king/index.js";
