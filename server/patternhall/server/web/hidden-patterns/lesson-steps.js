// The positions and words of the lesson. tests/web/learning checks every answer against the engine.

/**
 * `matches` are all that the board holds, and `found` those that are framed at the start. `faded`
 * names thirds of the board. The step ends with a find, unless it `asks` for a call.
 * @typedef {{
 *   title: string, task: string, praise: string,
 *   board: string, matches: string[], found?: string[], faded: string, asks?: "pass" | "end",
 * }} Position
 */

export const TARGET = ["NN", "EN"];

const LAST_BOARD = {
  board: "WSEENSWSNS WEEWSWNNWN SSEEENENSW NSEWWENEWN SWEWNEESNS SWENNWWWWE EEENSNNEEE ENNNNENSWE",
  matches: ["A2", "B7", "D4", "G6"],
  found: ["A2", "B7", "D4"],
};

/** @type {Position[]} */
export const POSITIONS = [
  {
    title: "Find the target",
    task: "The gold block is hidden in rows A to C. Pick its top-left square, and answer with it.",
    praise: "A match is named by its top-left square, so this one is A4. Each is worth a point.",
    board:
      "ESENNSSESE ENWENEESWN EEWWNEWNWE SESESNNEWW NWSWWSWWWW NNSWWNSNSW WSSNENWEWN WNESWENSWE",
    matches: ["A4"],
    faded: "middle bottom",
  },
  {
    title: "It may be rotated",
    task: "A match can be rotated as one piece, like the three small blocks. Find one in rows D to F.",
    praise: "That is the target, rotated a quarter. Each arrow has moved on and points a new way.",
    board:
      "WSSWEESSEE NNNSNWWNEW WNSSWWSSSS ESEEWESEEE WSEENWEESW SWWENENNES SNWSNWESNS WSEWWEWESE",
    matches: ["D7"],
    faded: "top bottom",
  },
  {
    title: "Beware of mirror images",
    task: "Rows G and H hold one match, and one mirror image that does not count. Find the match.",
    praise: "That one is rotated by half. The block at G2 looks closer, but it is a mirror image.",
    board:
      "NESWENSNEW SWNSEWWNES WNSEWNSWES ESEWWESNEW WSEENWESSW SWWENENNES SNNSNWSWNS WNWWWESSSE",
    matches: ["G7"],
    faded: "top middle",
  },
  {
    title: "Matches can overlap",
    task: "D4 has been found. Another match shares an arrow with it. Find that one.",
    praise: "Overlaps are the easiest to miss. Look round each frame before you call End.",
    board:
      "WESSSNWNES SSESSESWWE EWWSNWEENN WSENNESNSN NNNENNSSSW SSNEENNEEN NSSNSNNWSE EWSWWSEWSE",
    matches: ["D4", "E5"],
    found: ["D4"],
    faded: "top bottom",
  },
  {
    title: "Pass or End?",
    task: "End claims that every match is found. You have not searched rows G and H, and your turn is running out. Pass, or End?",
    praise:
      "A pass is free, and you can go on searching in your rival’s turn. A wrong End costs 2.",
    ...LAST_BOARD,
    faded: "bottom",
    asks: "pass",
  },
  {
    title: "Call End",
    task: "Your turn again. Only rows G and H are left. Find their one match, and then call End.",
    praise: "Every match was found, so End earns 3 points and brings the next target.",
    ...LAST_BOARD,
    faded: "top middle",
    asks: "end",
  },
];

export const CLOSING = [
  "A real board holds 3 to 8 matches of each target, and nobody is told how many.",
  `In Practice, the Daily and races there is no Pass. Find every match and call End, for three
  targets. A wrong answer adds 10 seconds to your time, and an early End adds 20.`,
];
