// Whether each colour carries its letter.

import { gameSetting } from "../preferences.js";
import { toggle } from "../ui/controls.js";

const marks = gameSetting("marks", false);

export const marksToggle = (label = "Colour marks") => toggle(label, marks.isOn(), marks.set);
