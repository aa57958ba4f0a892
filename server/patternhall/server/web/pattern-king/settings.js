// Whether each colour carries its letter.

import { toggle } from "../ui/controls.js";
import { gameSetting } from "../ui/preferences.js";

const marks = gameSetting("marks", false);

export const marksToggle = (label = "Colour marks") => toggle(label, marks.isOn(), marks.set);
