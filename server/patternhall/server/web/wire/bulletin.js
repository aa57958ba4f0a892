// The server's bulletin: who moderates, what is pinned, and whether new guests may come.

/** @import * as P from "../protocol.js" */
import { connection, listen } from "./connection.js";

/** @type {Omit<P.Bulletin, "type">} */
const EMPTY = { moderators: [], pinned: null, guests_paused_until: null };

export const bulletin = { ...EMPTY };

export const isModerator = (id = connection.player?.id ?? "") => bulletin.moderators.includes(id);

listen("welcome", () => Object.assign(bulletin, EMPTY));
listen("bulletin", (news) => Object.assign(bulletin, news));
