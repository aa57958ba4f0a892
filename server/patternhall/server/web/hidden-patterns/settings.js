// Whether the target's other three turns are drawn (H22).

import { gameSetting } from "../preferences.js";
import { toggle } from "../ui/controls.js";

export const turnedTargets = gameSetting("turns", true);

export const turnedTargetsToggle = () =>
  toggle("Show turned targets", turnedTargets.isOn(), turnedTargets.set);
