// Whether the target's other three turns are drawn (H22).

import { toggle } from "../ui/controls.js";
import { gameSetting } from "../ui/preferences.js";

export const turnedTargets = gameSetting("turns", true);

export const turnedTargetsToggle = () =>
  toggle("Show turned targets", turnedTargets.isOn(), turnedTargets.set);
