// Made from the protocol's JSON Schema by `make generate`. Do not edit.

/** Each request, by its `type`. */
export interface Requests {
  account: Account;
  act: Act;
  activity: Activity;
  add_passkey: AddPasskey;
  agenda: Agenda;
  allow_challenges: AllowChallenges;
  approve: Approve;
  ban: Ban;
  bans: Bans;
  become_moderator: BecomeModerator;
  block: Block;
  blocks: Blocks;
  challenge: Challenge;
  close_room: CloseRoom;
  create: Create;
  create_tournament: CreateTournament;
  daily: Daily;
  decline: Decline;
  delete_player: DeletePlayer;
  dismiss: Dismiss;
  dismiss_reports: DismissReports;
  edit_tournament: EditTournament;
  end_game: EndGame;
  end_race: EndRace;
  end_tournament: EndTournament;
  enter: Enter;
  find_players: FindPlayers;
  hello: Hello;
  hint: Hint;
  history: History;
  identify: Identify;
  in_view: InView;
  join: Join;
  leaderboard: Leaderboard;
  leave: Leave;
  leave_lobby: LeaveLobby;
  leave_online: LeaveOnline;
  link: Link;
  lobby: Lobby;
  moderation_log: ModerationLog;
  online: Online;
  par: Par;
  passkey_challenge: PasskeyChallenge;
  past_tournaments: PastTournaments;
  pause_guests: PauseGuests;
  pause_tournament: PauseTournament;
  pin: Pin;
  ping: Ping;
  profile: Profile;
  public_profile: PublicProfile;
  push_key: PushKey;
  queue: Queue;
  recent_opponents: RecentOpponents;
  recovery_code: RecoveryCode;
  rematch: Rematch;
  remove_entrant: RemoveEntrant;
  rename: Rename;
  rename_player: RenamePlayer;
  replace_token: ReplaceToken;
  replay: Replay;
  replay_pairing: ReplayPairing;
  report: Report;
  reports: Reports;
  resign: Resign;
  review: Review;
  say: Say;
  series: Series;
  set_result: SetResult;
  start: Start;
  start_tournament: StartTournament;
  subscribe_push: SubscribePush;
  take_down_tournament: TakeDownTournament;
  tournament: Tournament;
  tournament_history: TournamentHistory;
  tournaments: Tournaments;
  unban: Unban;
  unblock: Unblock;
  unfollow_tournaments: UnfollowTournaments;
  unlist: Unlist;
  unqueue: Unqueue;
  unsubscribe_push: UnsubscribePush;
  use_passkey: UsePasskey;
  watch: Watch;
  withdraw: Withdraw;
}

/** The `ok` of each request, by the request's `type`. */
export interface Replies {
  account: AccountPage;
  act: Ok;
  activity: ActivityPage;
  add_passkey: Ok;
  agenda: AgendaPage;
  allow_challenges: Ok;
  approve: Ok;
  ban: Ok;
  bans: BanList;
  become_moderator: Ok;
  block: Ok;
  blocks: BlockList;
  challenge: Created;
  close_room: Ok;
  create: Created;
  create_tournament: TournamentCreated;
  daily: DailyPage;
  decline: Ok;
  delete_player: Ok;
  dismiss: Ok;
  dismiss_reports: Ok;
  edit_tournament: Ok;
  end_game: Ok;
  end_race: Ok;
  end_tournament: Ok;
  enter: Ok;
  find_players: FoundPlayers;
  hello: Welcome;
  hint: HintGiven;
  history: HistoryPage;
  identify: Identified;
  in_view: Ok;
  join: Joined;
  leaderboard: LeaderboardPage;
  leave: Ok;
  leave_lobby: Ok;
  leave_online: Ok;
  link: LinkCode;
  lobby: LobbyPage;
  moderation_log: AuditPage;
  online: OnlinePage;
  par: ParFound;
  passkey_challenge: NewPasskeyChallenge;
  past_tournaments: PastTournamentList;
  pause_guests: Ok;
  pause_tournament: Ok;
  pin: Ok;
  ping: Ok;
  profile: ProfilePage;
  public_profile: PublicProfilePage;
  push_key: ServerPushKey;
  queue: Ok;
  recent_opponents: Opponents;
  recovery_code: NewRecoveryCode;
  rematch: Joined;
  remove_entrant: Ok;
  rename: Renamed;
  rename_player: Renamed;
  replace_token: NewToken;
  replay: ReplayPage;
  replay_pairing: Ok;
  report: Ok;
  reports: ReportList;
  resign: Ok;
  review: Reviewed;
  say: Ok;
  series: SeriesPage;
  set_result: Ok;
  start: Ok;
  start_tournament: Ok;
  subscribe_push: Ok;
  take_down_tournament: Ok;
  tournament: TournamentPage;
  tournament_history: TournamentHistoryPage;
  tournaments: TournamentList;
  unban: Ok;
  unblock: Ok;
  unfollow_tournaments: Ok;
  unlist: Ok;
  unqueue: Ok;
  unsubscribe_push: Ok;
  use_passkey: PasskeyToken;
  watch: Joined;
  withdraw: Ok;
}

/** Ask whether you have a recovery code, and for your passkeys' credential ids. Reply:
 * AccountPage. */
export interface Account {
  type: "account";
  id?: number | null;
}

/** `passkeys` holds credential ids, in base64url. */
export interface AccountPage {
  type: "ok";
  recovery_code: boolean;
  passkeys: string[];
  id: number;
}

/** Answer the prompt with this number. The `ok` means that the action is stored. A refused
 * action costs nothing. Reply: Ok. */
export interface Act {
  type: "act";
  room: string;
  prompt: number;
  action: Action;
  id?: number | null;
}

export type Action =
  | Answer
  | Pass
  | End
  | GiveUp
  | PickGoal
  | DrawGoal
  | Burn
  | DrawTile
  | Place
  | Restart
  | Finish;

/** Moderators: count the games and players of each of the last 14 days. Reply: ActivityPage. */
export interface Activity {
  type: "activity";
  id?: number | null;
}

/** - `days`: Today first. */
export interface ActivityPage {
  type: "ok";
  days: DayOfPlay[];
  id: number;
}

/** Keep the discoverable credential that WebAuthn's `create` made. Send its id, clientDataJSON
 * and attestationObject as base64url without padding. The relying party's id must be the page's
 * host name. You can keep 10. Reply: Ok. */
export interface AddPasskey {
  type: "add_passkey";
  credential: string;
  client_data: string;
  attestation: string;
  id?: number | null;
}

/** A racer moved on to this target. */
export interface Advanced {
  type: "advanced";
  seat: number;
  target_number: number;
}

/** Get all that waits for you. Each list has the newest first. Reply: AgendaPage. */
export interface Agenda {
  type: "agenda";
  follow?: boolean | null;
  id?: number | null;
}

/** Your agenda, as it is now. */
export interface AgendaChanged {
  type: "agenda";
  games: AgendaGame[];
  offers: AgendaOffer[];
  search: AgendaSearch | null;
  tournaments: AgendaTournament[];
  news: News[];
}

/** An unfinished room of yours.
 * - `timed`: It has a clock.
 * - `busy`: No other game with a clock starts for you until it ends.
 * - `done`: Your run in a race is over, and others still run.
 * - `clock_ms`: The real time left in the turn. Nil during a pause. A race and a Daily have no
 * turns.
 * - `waited_ms`: The time since the last move, or else since the room was opened.
 * - `expires_ms`: A waiting room closes after this, if it is due to close. */
export interface AgendaGame {
  room: string;
  status: Status;
  your_turn: boolean;
  game: string;
  mode: string;
  options: Record<string, string | number | null>;
  seat: number | null;
  seats: (Seat | null)[];
  timed: boolean;
  busy: boolean;
  done: boolean;
  clock_ms: number | null;
  waited_ms: number;
  expires_ms: number | null;
  tournament: string | null;
}

/** An open offer between you and `player`. Accept it with `join`, or `decline` it.
 * - `sent`: The offer is yours. Withdraw it with `resign`.
 * - `slow`: The game has no clock. */
export interface AgendaOffer {
  room: string;
  kind: AgendaOfferKind;
  sent: boolean;
  player: Player;
  game: string;
  mode: string;
  options: Record<string, string | number | null>;
  slow: boolean;
  expires_ms: number | null;
}

export type AgendaOfferKind = "challenge" | "rematch";

/** All that waits for you, with the newest first in each list. */
export interface AgendaPage {
  type: "ok";
  games: AgendaGame[];
  offers: AgendaOffer[];
  search: AgendaSearch | null;
  tournaments: AgendaTournament[];
  news: News[];
  id: number;
}

/** Your place in the queue.
 * - `aborts`: The games that you let be aborted in the last 24 hours.
 * - `delay_ms`: How much longer those keep you from a match.
 * - `offer_ms`: The time left to accept an offered match. */
export interface AgendaSearch {
  game: string;
  mixed: boolean;
  ask: boolean;
  waited_ms: number;
  aborts: number;
  delay_ms: number;
  offer_ms: number | null;
}

/** An unfinished tournament that you are in.
 * - `starts_ms`: The wait for its start time, or for the end of a break.
 * - `room`: Your game in it just now. */
export interface AgendaTournament {
  tournament: string;
  title: string;
  status: Status;
  starts_ms: number | null;
  room: string | null;
}

/** Say whether others may challenge you. By default people allow it, and bots do not. Reply: Ok. */
export interface AllowChallenges {
  type: "allow_challenges";
  allow: boolean;
  id?: number | null;
}

/** A word from the host, for people to read. */
export interface Announcement {
  type: "announcement";
  text: string;
}

/** Name a match by its top-left square, such as `C7`. */
export interface Answer {
  type: "answer";
  square: string;
}

/** Someone who waits for the organiser's approval.
 * - `new`: They are in no other event of the series. */
export interface Applicant {
  player: Player;
  new: boolean;
}

/** As its organiser, admit an applicant, to this event and its whole series. Reply: Ok. */
export interface Approve {
  type: "approve";
  tournament: string;
  player: string;
  id?: number | null;
}

/** One operation in the moderation log.
 * - `by`: The moderator, or nil for the host.
 * - `operation`: `grant`, `revoke`, `rename`, `ban`, `unban`, `unlist`, `relist`, `close`,
 * `take_down`, `pin`, `unpin`, `pause_guests`, `admit_guests`, `dismiss_reports` or `link`.
 * - `player`: The subject, if that is a player. */
export interface AuditEntry {
  at: string;
  by: Player | null;
  operation: string;
  subject: string;
  player: Player | null;
  detail: string;
}

export interface AuditPage {
  type: "ok";
  entries: AuditEntry[];
  id: number;
}

/** Moderators: shut out a player's id, an address or a network. Without `minutes`, the ban lasts
 * until it is lifted. Reply: Ok. */
export interface Ban {
  type: "ban";
  subject: string;
  reason?: string | null;
  minutes?: number | null;
  id?: number | null;
}

/** One ban.
 * - `player`: This is nil for an address or a network.
 * - `since`: This is nil if the time was not stored. */
export interface BanInForce {
  subject: string;
  player: Player | null;
  reason: string;
  since: string | null;
  until: string | null;
}

export interface BanList {
  type: "ok";
  bans: BanInForce[];
  id: number;
}

/** Moderators: list the bans in force, newest first. Reply: BanList. */
export interface Bans {
  type: "bans";
  start?: number | null;
  limit?: number | null;
  id?: number | null;
}

/** Become a moderator, with the code from the host's `admin link --moderator`. Reply: Ok. */
export interface BecomeModerator {
  type: "become_moderator";
  link: string;
  id?: number | null;
}

/** Keep this player out of your games, except in tournaments. They are not told. You can block
 * 200 players. Reply: Ok. */
export interface Block {
  type: "block";
  player: string;
  id?: number | null;
}

export interface BlockList {
  type: "ok";
  players: Player[];
  id: number;
}

/** List those whom you have blocked, the latest first. Reply: BlockList. */
export interface Blocks {
  type: "blocks";
  id?: number | null;
}

/** What holds for the whole server. It follows `hello` unless it is empty, and comes again on
 * each change.
 * - `moderators`: Their ids. Show a badge by these, never by a name.
 * - `guests_paused_until`: Until this time, a new guest's `hello` gets `limit`. */
export interface Bulletin {
  type: "bulletin";
  moderators: string[];
  pinned: string | null;
  guests_paused_until: string | null;
}

/** Replace a face-up card: a goal in the solo draft, else a tile. */
export interface Burn {
  type: "burn";
  slot: number;
}

/** Challenge a player to a show or a duel. An update follows. You get `forbidden` if they allow
 * no challenges, or there is a block. Reply: Created.
 * - `options`: A duel has 60 seconds a turn by default.
 * - `slow`: A duel with no clock, which starts even if you are offline. */
export interface Challenge {
  type: "challenge";
  player: string;
  game: string;
  options?: Record<string, unknown> | null;
  key?: string | null;
  slow?: boolean | null;
  id?: number | null;
}

/** A challenge is over. An outage can lose this message, so heed `expires_ms` too.
 * - `reason`: `accepted`, `declined`, `withdrawn` or `expired`. */
export interface ChallengeEnded {
  type: "challenge_ended";
  room: string;
  reason: string;
}

/** A player waits for you to `join` or `decline`. It comes again after each `hello`. */
export interface Challenged {
  type: "challenged";
  room: string;
  game: string;
  mode: string;
  options: Record<string, string | number | null>;
  player: Player;
  expires_ms: number;
  slow?: boolean;
}

export type ClientMessage =
  | Hello
  | Ping
  | Create
  | Join
  | Watch
  | Leave
  | Start
  | Act
  | Resign
  | EndGame
  | EndRace
  | Rematch
  | Lobby
  | LeaveLobby
  | Queue
  | Unqueue
  | Rename
  | Link
  | ReplaceToken
  | DeletePlayer
  | Account
  | Identify
  | RecoveryCode
  | PasskeyChallenge
  | AddPasskey
  | UsePasskey
  | Profile
  | History
  | Leaderboard
  | Daily
  | Replay
  | Hint
  | Review
  | Par
  | CreateTournament
  | EditTournament
  | Approve
  | SetResult
  | ReplayPairing
  | Enter
  | Withdraw
  | StartTournament
  | PauseTournament
  | RemoveEntrant
  | EndTournament
  | Tournament
  | Tournaments
  | PastTournaments
  | Series
  | UnfollowTournaments
  | TournamentHistory
  | Online
  | LeaveOnline
  | PublicProfile
  | RecentOpponents
  | Challenge
  | Decline
  | AllowChallenges
  | Say
  | Report
  | Block
  | Unblock
  | Blocks
  | FindPlayers
  | RenamePlayer
  | Ban
  | Unban
  | Bans
  | Unlist
  | CloseRoom
  | TakeDownTournament
  | Pin
  | PauseGuests
  | Reports
  | DismissReports
  | ModerationLog
  | BecomeModerator
  | Activity
  | Agenda
  | Dismiss
  | PushKey
  | SubscribePush
  | UnsubscribePush
  | InView;

/** Moderators: end a room, with no winner and no change of rating. Reply: Ok. */
export interface CloseRoom {
  type: "close_room";
  room: string;
  id?: number | null;
}

/** A goal was completed. `seat` owns the goal, whoever placed the tile, and `goal` is the card's
 * id. */
export interface Completed {
  type: "completed";
  seat: number;
  goal: number;
  points: number;
  cells: number[];
}

/** What the organiser or a moderator put right. An `edit` has no round, room or players. */
export interface Correction {
  kind: CorrectionKind;
  by: Player;
  at: string;
  round: number | null;
  room: string | null;
  players: string[];
  winner: string | null;
}

export type CorrectionKind = "edit" | "replay" | "result";

/** Open a room. An update follows. Reply: Created.
 * - `seats`: `me`, `open` or `ai:LEVEL` for each seat. The default is you and, unless the mode
 * is for one, an open seat. Without `me`, you watch.
 * - `public`: The lobby lists the room, unless it is a Daily.
 * - `key`: The same key gives the same room, so use a new one for each game. */
export interface Create {
  type: "create";
  game: string;
  mode: string;
  seats?: string[] | null;
  options?: Record<string, unknown> | null;
  public?: boolean | null;
  key?: string | null;
  id?: number | null;
}

/** Organise a tournament, without entering it. Reply: TournamentCreated.
 * - `title`: 1 to 60 characters.
 * - `rounds`: For `swiss`. By default it follows from the number of entrants.
 * - `games`: Each pairing is the best of this many.
 * - `options`: The mode's options. There is always a clock.
 * - `starts_at`: A time with a zone, within a year.
 * - `key`: The same key gives the same tournament.
 * - `description`: Up to 1,000 characters.
 * - `approval`: An entrant plays only once you `approve`.
 * - `after`: An event of yours, whose series this one continues. */
export interface CreateTournament {
  type: "create_tournament";
  title: string;
  game: string;
  format: CreateTournamentFormat;
  rounds?: number | null;
  games?: number | null;
  options?: Record<string, unknown> | null;
  admits?: CreateTournamentAdmits | null;
  listed?: boolean | null;
  rated?: boolean | null;
  starts_at?: string | null;
  break_seconds?: number | null;
  key?: string | null;
  description?: string | null;
  approval?: boolean | null;
  after?: string | null;
  id?: number | null;
}

export type CreateTournamentAdmits = "both" | "bots" | "people";

export type CreateTournamentFormat = "race" | "round-robin" | "swiss";

export interface Created {
  type: "ok";
  room: string;
  id: number;
}

/** Get the Daily's ranking of people, or of bots. Only a first attempt is ranked. A time under
 * 12 seconds is left out of the people's ranking. Reply: DailyPage.
 * - `day`: YYYY-MM-DD in UTC. The default is today. */
export interface Daily {
  type: "daily";
  day?: string | null;
  bots?: boolean | null;
  limit?: number | null;
  start?: number | null;
  id?: number | null;
}

/** Your ranked attempt. `time_ms` is nil unless you finished, and `rank` unless it is listed.
 * - `streak`: Your streak as of that day.
 * - `ending`: How a run without a time ended, as in a result's `endings`. */
export interface DailyAttempt {
  room: string;
  over: boolean;
  time_ms: number | null;
  rank: number | null;
  streak?: number;
  ending?: string | null;
}

/** One day's ranking of the Daily.
 * - `next_ms`: The wait for the next board. */
export interface DailyPage {
  type: "ok";
  day: string;
  ranking: DailyTime[];
  total: number;
  attempt: DailyAttempt | null;
  streak: number;
  next_ms: number;
  id: number;
}

export interface DailyTime {
  rank: number;
  player: Player;
  time_ms: number;
}

/** The games that ended on one day (UTC), and the people in them. `came_back` counts those of
 * `players` who first visited on an earlier day. */
export interface DayOfPlay {
  day: string;
  games: number;
  players: number;
  came_back: number;
}

/** Turn down a challenge or a rematch. A room for two closes. Reply: Ok. */
export interface Decline {
  type: "decline";
  room: string;
  id?: number | null;
}

/** Resign your games, and erase your name, tokens and rankings for good. Your connections then
 * close with 4001. Reply: Ok.
 * - `games`: Also delete your games and their records, except those of a tournament or of a
 * player who remains. A game that someone is looking at goes when they leave. */
export interface DeletePlayer {
  type: "delete_player";
  games?: boolean | null;
  id?: number | null;
}

/** Take the piece of news with this id off your agenda. Reply: Ok. */
export interface Dismiss {
  type: "dismiss";
  news: string;
  id?: number | null;
}

/** Moderators: delete all reports of a player. Reply: Ok. */
export interface DismissReports {
  type: "dismiss_reports";
  player: string;
  id?: number | null;
}

/** Take a goal face down. */
export interface DrawGoal {
  type: "draw_goal";
}

/** Take a tile face down. It must then be placed. */
export interface DrawTile {
  type: "draw_tile";
}

/** As its organiser or a moderator, change the fields that you give. After the start, only
 * `description` and `approval` can change. Reply: Ok.
 * - `clear`: The fields to do without. */
export interface EditTournament {
  type: "edit_tournament";
  tournament: string;
  title?: string | null;
  description?: string | null;
  rounds?: number | null;
  games?: number | null;
  options?: Record<string, unknown> | null;
  listed?: boolean | null;
  rated?: boolean | null;
  starts_at?: string | null;
  break_seconds?: number | null;
  approval?: boolean | null;
  clear?: ("rounds" | "starts_at")[] | null;
  id?: number | null;
}

/** Claim that every match has been found. */
export interface End {
  type: "end";
}

/** End a game with no clock, after 14 days without a move from your opponent. Nobody wins.
 * Reply: Ok. */
export interface EndGame {
  type: "end_game";
  room: string;
  id?: number | null;
}

/** End a race that you created, once someone has finished. Players who still run are `stopped`.
 * Reply: Ok. */
export interface EndRace {
  type: "end_race";
  room: string;
  id?: number | null;
}

/** As its organiser, end it with the standings as they are. Reply: Ok. */
export interface EndTournament {
  type: "end_tournament";
  tournament: string;
  id?: number | null;
}

/** Enter a tournament, or apply if it needs approval. You get `illegal` if it is too late, and
 * `forbidden` if it does not admit you. Reply: Ok.
 * - `level`: As its organiser, enter the AI at this level instead. */
export interface Enter {
  type: "enter";
  tournament: string;
  level?: string | null;
  id?: number | null;
}

/** A request was refused.
 * - `message`: The cause and the fix, for people.
 * - `id`: The request's, if it could be read.
 * - `limit`: With the code `limit`, the name of the limit.
 * - `applied`: With `stale`, true if your last action answered that prompt.
 * - `reason`: With `limit`, a sentence to show to a player. */
export interface Error {
  type: "error";
  code: ErrorCode;
  message: string;
  id?: number | null;
  retry_ms?: number | null;
  limit?: string | null;
  applied?: boolean | null;
  reason?: string | null;
}

export type ErrorCode =
  | "bad_token"
  | "forbidden"
  | "illegal"
  | "limit"
  | "malformed"
  | "no_hello"
  | "no_player"
  | "no_room"
  | "not_seated"
  | "room_full"
  | "stale"
  | "unavailable"
  | "unknown_type";

/** One report of a player. `name` is what the reported player was called at the time. */
export interface FiledReport {
  reporter: Player;
  reason: ReportReason;
  name: string;
  room: string | null;
  at: string;
}

export interface Find {
  square: string;
  seat: number;
}

/** Find up to 20 players whom you can challenge, by part of a name or by an id. Reply:
 * FoundPlayers. */
export interface FindPlayers {
  type: "find_players";
  name: string;
  id?: number | null;
}

/** High Score: end the game with the best score so far. */
export interface Finish {
  type: "finish";
}

/** A seat is out, for one of a result's reasons. A run sends `run_over` instead. */
export interface Forfeited {
  type: "forfeited";
  seat: number;
  reason: string;
}

/** A player whom a search found, as a moderator sees them. `addresses` are those of the player's
 * open connections. They are not stored. */
export interface FoundPlayer {
  player: Player;
  seen_at: string;
  name_locked: boolean;
  banned: boolean;
  addresses: string[];
}

/** The players whom a search found.
 * - `found`: For moderators only, up to 100 of all players. */
export interface FoundPlayers {
  type: "ok";
  players: Player[];
  found: FoundPlayer[];
  id: number;
}

/** The update has the result. */
export interface GameOver {
  type: "game_over";
}

/** Stop a run against the clock. */
export interface GiveUp {
  type: "give_up";
}

/** A goal card. `hexes` holds [q, r, symbol]. Once the goal is complete, `cells` has a cell for
 * each. */
export interface Goal {
  id: number;
  points: number;
  hexes: [number, number, number][];
  cells: number[] | null;
}

/** The seat replaced a face-up goal. `goal` is the card's id. */
export interface GoalBurned {
  type: "goal_burned";
  seat: number;
  slot: number;
  goal: number;
}

/** The seat took a goal face down. It is the last of that seat's `goals`. */
export interface GoalDrawn {
  type: "goal_drawn";
  seat: number;
}

/** The seat took a face-up goal. `goal` is the card's id. */
export interface GoalPicked {
  type: "goal_picked";
  seat: number;
  slot: number;
  goal: number;
}

/** Say who you are, once on each connection. Without `token` or `link` you become a new guest.
 * After `bad_token` you may try again on the same socket. Reply: Welcome.
 * - `name`: The server makes one up by default, and in place of a reserved or blocked one.
 * - `bot`: True for a program. Bots are labelled, matched and ranked apart from people, for
 * good.
 * - `token`: You are that player again, and the other fields are ignored.
 * - `link`: A code from `link` or `recovery_code`. You become that player, with a token of your
 * own.
 * - `key`: With `link`, 32 to 128 random letters, digits, `-` or `_`. After a lost reply, send
 * both again to get the same token. */
export interface Hello {
  type: "hello";
  name?: string | null;
  bot?: boolean | null;
  token?: string | null;
  link?: string | null;
  key?: string | null;
  id?: number | null;
}

/** Ask what the hard AI would do, in High Score or a duel against the AI. The game becomes
 * `assisted`. You get `stale` if the game moves on meanwhile. Reply: HintGiven. */
export interface Hint {
  type: "hint";
  room: string;
  id?: number | null;
}

/** What the AI would answer to the prompt with this number. */
export interface HintGiven {
  type: "ok";
  prompt: number;
  action: Action;
  id: number;
}

/** List your finished games, newest first. Reply: HistoryPage. */
export interface History {
  type: "history";
  before?: string | null;
  limit?: number | null;
  id?: number | null;
}

export interface HistoryPage {
  type: "ok";
  games: PastGame[];
  next: string | null;
  id: number;
}

/** - `played`: Whether they have a game, rating, tournament or role. */
export interface Identified {
  type: "ok";
  player: Player;
  played: boolean;
  id: number;
}

/** Ask whom a token, link or recovery code signs in. This uses nothing up. Reply: Identified. */
export interface Identify {
  type: "identify";
  code: string;
  id?: number | null;
}

/** Say whether the player can see this connection's page. A page in view holds back
 * notifications, and each connection starts as one. Reply: Ok. */
export interface InView {
  type: "in_view";
  visible: boolean;
  id?: number | null;
}

/** Take the first open seat, or return to your own. An update follows. Another player's Daily,
 * or a block, gets `forbidden`. Reply: Joined. */
export interface Join {
  type: "join";
  room: string;
  id?: number | null;
}

export interface Joined {
  type: "ok";
  room: string;
  seat: number | null;
  id: number;
}

/** One placement. `step` is the replay step that shows the position before it. */
export interface Judgement {
  step: number;
  seat: number;
  played: Action;
  best: Action;
  points_lost: number;
}

export type KingAction = PickGoal | DrawGoal | Burn | DrawTile | Place | Restart | Finish;

export type KingEvent =
  | Started
  | Resumed
  | Forfeited
  | GameOver
  | GoalPicked
  | GoalDrawn
  | GoalBurned
  | TileBurned
  | TileDrawn
  | Placed
  | Completed
  | TimedOut
  | Restarted;

/** A decision that is yours to make: quote `number` in `act`. */
export interface KingPrompt {
  number: number;
  actions: KingPromptActions[];
}

export type KingPromptActions =
  | "pick_goal"
  | "draw_goal"
  | "burn"
  | "draw_tile"
  | "place"
  | "restart"
  | "finish";

/** Step 0 is the start of the game, and each move adds one. */
export interface KingStep {
  at_ms: number;
  view: KingView;
  events: KingEvent[];
}

/** Pattern King, for two or alone.
 * - `seq`: Counts the changes that all viewers can see. It never goes down, but it may repeat.
 * - `seat`: Yours, counted from 0. A spectator has nil.
 * - `seats`: An open seat is nil.
 * - `view`: A ShowView, RunView or KingView. It is nil until the game starts.
 * - `events`: What has just happened, oldest first. Events that you miss are not sent again.
 * - `deal_hash`: The salted hash of the deal, which the game's record lets you check.
 * - `creator`: While the room waits: the id of the player who may start or close it.
 * - `public`: The lobby lists the room.
 * - `rated`: The result will change ratings.
 * - `unrated`: Why the game is not rated after all: `daily_limit` or `unplayed`.
 * - `assisted`: A player has seen a hint, or par's line.
 * - `paused`: After an outage, the clock stands still until the players are back.
 * - `day`: The Daily's date.
 * - `rematch`: The room of the rematch, once a player has offered one.
 * - `aborts`: If your prompt lapses, the game is aborted.
 * - `idle_ms`: In a race that someone has finished: the real time left to act, or you are out
 * as idle.
 * - `ending`: How your own run has ended, as in a result's `endings`.
 * - `ender`: The id of the race's creator, while they may send `end_race`.
 * - `reserved`: In a room that has not started: the id of the only player who may take each
 * seat.
 * - `expires_ms`: The time until a waiting challenge or slow room closes.
 * - `end_ms`: The time until you may send `end_game`.
 * - `last_turn`: In a game with no clock, if `events` is empty: those of your opponent's latest
 * turn. */
export interface KingUpdate {
  type: "update";
  room: string;
  game: "pattern-king";
  mode: KingUpdateMode;
  options: Record<string, string | number | null>;
  seq: number;
  status: Status;
  seat: number | null;
  seats: (Seat | null)[];
  view: KingView | null;
  events: KingEvent[];
  clock_ms: number | null;
  prompt: KingPrompt | null;
  result: Result | null;
  deal_hash: string;
  creator?: string | null;
  public?: boolean;
  rated?: boolean;
  unrated?: string | null;
  assisted?: boolean;
  paused?: boolean;
  day?: string | null;
  rematch?: string | null;
  tournament?: string | null;
  aborts?: boolean;
  idle_ms?: number | null;
  ending?: string | null;
  ender?: string | null;
  reserved?: (string | null)[] | null;
  challenge?: boolean;
  expires_ms?: number | null;
  end_ms?: number | null;
  last_turn?: (Started | Resumed | Forfeited | GameOver | GoalPicked | GoalDrawn | GoalBurned | TileBurned | TileDrawn | Placed | Completed | TimedOut | Restarted)[] | null;
}

export type KingUpdateMode = "duel" | "high-score";

/** What you see of a duel or of High Score.
 * - `turn`: The seat that is to act.
 * - `drawn`: The face-down tile, if you drew it.
 * - `decks`: The name of the decks that were dealt from.
 * - `best`: High Score's best score of any attempt.
 * - `secret`: For each seat, the indexes in its `goals` that only it sees.
 * - `has_burned`: The seat on turn has burned in this turn. `has_drawn` is alike.
 * - `last`: The newest tile on the board.
 * - `extra_wild`: The centre began with a wild from outside the deck.
 * - `timeouts`: Each seat's timeouts in a row.
 * - `phase_ms`: The full length of a turn, if there is a clock.
 * - `par_open`: High Score's board has been filled once. */
export interface KingView {
  phase: KingViewPhase;
  turn: number | null;
  board: number[];
  goal_row: Goal[];
  tile_row: number[];
  drawn: number | null;
  burned: number[];
  decks: string;
  scores: number[];
  best: number | null;
  goals: ((Goal | null)[])[];
  secret: number[][];
  has_burned: boolean;
  has_drawn: boolean;
  last: Placement | null;
  burned_goals: Goal[];
  goals_left: number;
  tiles_left: number;
  extra_wild: boolean;
  timeouts: number[];
  phase_ms: number | null;
  restarts: number;
  par_open: boolean;
}

export type KingViewPhase = "draft" | "full" | "over" | "place";

/** List the best rated people, or bots, of a game. Provisional ratings come last. Reply:
 * LeaderboardPage. */
export interface Leaderboard {
  type: "leaderboard";
  game: string;
  bots?: boolean | null;
  limit?: number | null;
  start?: number | null;
  id?: number | null;
}

/** One page of a leaderboard.
 * - `own`: Your row, whichever page it is on. */
export interface LeaderboardPage {
  type: "ok";
  standings: Standing[];
  total: number;
  own: Standing | null;
  id: number;
}

/** Stop a room's updates on this connection. You keep your seat. A finished room stops its
 * updates after 10 minutes. Reply: Ok. */
export interface Leave {
  type: "leave";
  room: string;
  id?: number | null;
}

/** Stop the `lobby` messages. Reply: Ok. */
export interface LeaveLobby {
  type: "leave_lobby";
  id?: number | null;
}

/** Stop the `online` messages. Reply: Ok. */
export interface LeaveOnline {
  type: "leave_online";
  id?: number | null;
}

/** Get a code with which one `hello` on another device becomes you. It voids your last link.
 * Reply: LinkCode. */
export interface Link {
  type: "link";
  id?: number | null;
}

export interface LinkCode {
  type: "ok";
  link: string;
  expires_ms: number;
  id: number;
}

/** Another device has become you, with your link or your recovery code. */
export interface Linked {
  type: "linked";
}

/** A room, as a list shows it. */
export interface Listing {
  room: string;
  game: string;
  mode: string;
  options: Record<string, string | number | null>;
  status: Status;
  seats: (Seat | null)[];
}

/** List public rooms, waiting ones first and then the newest. You now follow this page in place
 * of any other. Reply: LobbyPage.
 * - `page`: Pages count from 0, and hold 50 rooms.
 * - `each`: A page holds this many waiting rooms, and then as many running ones. */
export interface Lobby {
  type: "lobby";
  game?: string | null;
  mode?: string | null;
  status?: LobbyStatus | null;
  page?: number | null;
  each?: number | null;
  id?: number | null;
}

/** The page that `lobby` asked for, as it is now. */
export interface LobbyChanged {
  type: "lobby";
  rooms: Listing[];
  total: number;
}

/** A page of public rooms. `total` counts all pages. */
export interface LobbyPage {
  type: "ok";
  rooms: Listing[];
  total: number;
  id: number;
}

export type LobbyStatus = "playing" | "waiting";

/** Moderators: list what they and the host have done, newest first. Reply: AuditPage. */
export interface ModerationLog {
  type: "moderation_log";
  start?: number | null;
  limit?: number | null;
  id?: number | null;
}

export interface NewPasskeyChallenge {
  type: "ok";
  challenge: string;
  id: number;
}

export interface NewRecoveryCode {
  type: "ok";
  code: string;
  id: number;
}

export interface NewToken {
  type: "ok";
  token: string;
  id: number;
}

/** Something that happened to you. The last 10 are kept for 14 days. A field is nil unless it
 * applies.
 * - `kind`: `declined`, `withdrawn` or `expired` for an offer, `game_ended`, `race_ended`,
 * `search_ended`, `removed` or `called_off` for a tournament, or `renamed`.
 * - `player`: The other player of an offer.
 * - `sent`: The offer was yours.
 * - `reason`: `busy` for an offer, `absent` for a removal, `unanswered` or `playing` for a
 * search. */
export interface News {
  id: string;
  kind: string;
  age_ms: number;
  player: Player | null;
  sent: boolean;
  reason: string | null;
  room: string | null;
  game: string | null;
  mode: string | null;
  seat: number | null;
  seats: (Seat | null)[] | null;
  result: Result | null;
  tournament: string | null;
  title: string | null;
}

export interface Ok {
  type: "ok";
  id: number;
}

/** Ask who is online, and who waits for a match. Reply: OnlinePage.
 * - `page`: Pages count from 0, and hold 50 players. */
export interface Online {
  type: "online";
  page?: number | null;
  follow?: boolean | null;
  id?: number | null;
}

/** The first page of `online`, as it is now. */
export interface OnlineChanged {
  type: "online";
  total: number;
  bots: number;
  players: Player[];
  challengeable: number;
  queued: Record<string, number>;
  queued_bots: Record<string, number>;
  mixed_bots: Record<string, number>;
  results: PublicGame[];
}

/** Who is online and who waits for a match.
 * - `total`: Everyone online, of whom `bots` are bots.
 * - `players`: A page of those who allow challenges. `challengeable` counts all pages.
 * - `queued`: How many wait, by game. `queued_bots` counts the bots among them, and
 * `mixed_bots` the bots that would play a person. */
export interface OnlinePage {
  type: "ok";
  total: number;
  bots: number;
  players: Player[];
  challengeable: number;
  queued: Record<string, number>;
  queued_bots: Record<string, number>;
  mixed_bots: Record<string, number>;
  results: PublicGame[];
  id: number;
}

export interface Opponents {
  type: "ok";
  players: Player[];
  id: number;
}

/** A tournament that you organise or entered. `rank` is your position in the final standings. */
export interface OwnTournament {
  about: TournamentListing;
  entered: boolean;
  rank: number | null;
}

/** Get the solver's score for your High Score game, once the view has `par_open`. Reply:
 * ParFound.
 * - `line`: Also get the actions that reach it after a `restart`. An unfinished game becomes
 * `assisted`. */
export interface Par {
  type: "par";
  room: string;
  line?: boolean | null;
  id?: number | null;
}

/** The best score that the solver found.
 * - `proven`: No better score exists. */
export interface ParFound {
  type: "ok";
  score: number;
  proven: boolean;
  line: Action[] | null;
  id: number;
}

/** Hand the turn over, or leave the bonus window. */
export interface Pass {
  type: "pass";
}

/** The seat passed. `bonus` is true when the seat only left its bonus window. */
export interface Passed {
  type: "passed";
  seat: number;
  timeout: boolean;
  bonus: boolean;
}

/** Get a WebAuthn challenge for one `add_passkey` or `use_passkey`. It lasts 10 minutes on this
 * connection. This request and `use_passkey` work before `hello`. Reply: NewPasskeyChallenge. */
export interface PasskeyChallenge {
  type: "passkey_challenge";
  id?: number | null;
}

/** A token for a `hello`. The connection stays who it was. */
export interface PasskeyToken {
  type: "ok";
  token: string;
  id: number;
}

/** - `unranked`: A later attempt at a Daily.
 * - `unrated`: Why a game that would be rated was not: as in an update, or a tournament's
 * `outage`. */
export interface PastGame {
  room: string;
  game: string;
  mode: string;
  options: Record<string, string | number | null>;
  seats: (Seat | null)[];
  seat: number;
  result: Result;
  finished_at: string;
  assisted: boolean;
  rating_change: number | null;
  unranked?: boolean;
  unrated?: string | null;
}

export interface PastTournamentList {
  type: "ok";
  tournaments: TournamentListing[];
  next: string | null;
  id: number;
}

/** List the listed tournaments that are over, the latest first. Reply: PastTournamentList. */
export interface PastTournaments {
  type: "past_tournaments";
  before?: string | null;
  limit?: number | null;
  id?: number | null;
}

/** Moderators: admit no new guests for this long, or with 0 admit them again. Reply: Ok. */
export interface PauseGuests {
  type: "pause_guests";
  minutes: number;
  id?: number | null;
}

/** As its organiser, let no more games begin, or with `paused` false go on. Reply: Ok. */
export interface PauseTournament {
  type: "pause_tournament";
  tournament: string;
  paused?: boolean | null;
  id?: number | null;
}

/** Take a face-up goal. */
export interface PickGoal {
  type: "pick_goal";
  slot: number;
}

/** Moderators: put a text in the bulletin, or with none take it out. Reply: Ok. */
export interface Pin {
  type: "pin";
  text?: string | null;
  minutes?: number | null;
  id?: number | null;
}

/** Do nothing. A client that cannot see WebSocket pings can test its connection with this.
 * Reply: Ok. */
export interface Ping {
  type: "ping";
  id?: number | null;
}

/** Put a face-up tile on an empty cell, or without `slot` the drawn one. */
export interface Place {
  type: "place";
  cell: number;
  slot?: number | null;
}

/** The seat placed a tile. `slot` is nil for a tile that was drawn face down. */
export interface Placed {
  type: "placed";
  seat: number;
  slot: number | null;
  tile: number;
  cell: number;
}

export interface Placement {
  seat: number;
  cell: number;
}

export interface Player {
  id: string;
  name: string;
  bot: boolean;
}

/** You have a new name, from another of your connections or from the host. */
export interface PlayerRenamed {
  type: "renamed";
  player: Player;
}

/** Get your ratings, your Daily streak in days, and your unfinished rooms. Reply: ProfilePage. */
export interface Profile {
  type: "profile";
  id?: number | null;
}

/** Your ratings, Daily streak and unfinished rooms. In `rooms`, `connected` is always false:
 * join a room to see who is there. */
export interface ProfilePage {
  type: "ok";
  player: Player;
  ratings: Rating[];
  streak: number;
  rooms: Listing[];
  id: number;
}

/** A decision that is yours to make: quote `number` in `act`. */
export interface Prompt {
  number: number;
  actions: string[];
}

/** A finished quick match or public game. */
export interface PublicGame {
  room: string;
  game: string;
  mode: string;
  seats: (Seat | null)[];
  result: Result;
  finished_at: string;
}

/** Get what anyone may know of the player with this id. Reply: PublicProfilePage. */
export interface PublicProfile {
  type: "public_profile";
  player: string;
  id?: number | null;
}

export interface PublicProfilePage {
  type: "ok";
  player: Player;
  online: boolean;
  allows_challenges: boolean;
  ratings: Rating[];
  results: PublicGame[];
  id: number;
}

/** Get the `applicationServerKey` that a browser needs to subscribe. Reply: ServerPushKey. */
export interface PushKey {
  type: "push_key";
  id?: number | null;
}

/** Wait for a quick match, which is a rated show or duel. The new room's update arrives unasked,
 * on this connection. A second `queue` takes over your place. Reply: Ok.
 * - `mixed`: People and bots meet only if both say true. Their game is not rated.
 * - `ask`: You are offered a match, and not seated. When `queued` has `offer_ms`, send `queue`
 * without `ask` to accept. */
export interface Queue {
  type: "queue";
  game: string;
  mixed?: boolean | null;
  ask?: boolean | null;
  id?: number | null;
}

/** Your place in the queue has begun or changed. All your connections get this, also after
 * `hello`.
 * - `aborts`: The games that you let be aborted in the last 24 hours.
 * - `delay_ms`: How much longer those keep you from a match.
 * - `offer_ms`: The time left to accept an offered match. */
export interface Queued {
  type: "queued";
  game: string;
  mixed: boolean;
  ask: boolean;
  waited_ms: number;
  aborts: number;
  delay_ms: number;
  offer_ms: number | null;
}

/** - `provisional`: It rests on fewer than five opponents. */
export interface Rating {
  game: string;
  rating: number;
  games: number;
  provisional?: boolean;
}

/** List up to 20 recent opponents whom you can challenge, the latest first. Reply: Opponents. */
export interface RecentOpponents {
  type: "recent_opponents";
  id?: number | null;
}

/** Get a code that works as `link` in a `hello`, any number of times. It voids your last one.
 * Reply: NewRecoveryCode. */
export interface RecoveryCode {
  type: "recovery_code";
  id?: number | null;
}

/** Offer or accept an unrated rematch of the finished game in `room`. The reply names the new
 * room, and its update follows. The others see `rematch` in the old room's update. To withdraw,
 * `resign` in the new room. To refuse, `decline` it. Reply: Joined. */
export interface Rematch {
  type: "rematch";
  room: string;
  id?: number | null;
}

/** As its organiser, take a player out for good. Reply: Ok.
 * - `same_address`: And everyone else who entered from that player's address. */
export interface RemoveEntrant {
  type: "remove_entrant";
  tournament: string;
  player: string;
  same_address?: boolean | null;
  id?: number | null;
}

/** Change your name. A name has 1 to 32 characters, and need not be unique. Control characters,
 * reserved names and blocked words get `malformed`. Reply: Renamed. */
export interface Rename {
  type: "rename";
  name: string;
  id?: number | null;
}

/** Moderators: give a player this name, or a made-up one. With `lock`, they cannot change it.
 * Reply: Renamed. */
export interface RenamePlayer {
  type: "rename_player";
  player: string;
  name?: string | null;
  lock?: boolean | null;
  id?: number | null;
}

export interface Renamed {
  type: "ok";
  player: Player;
  id: number;
}

/** Revoke your tokens, links, passkeys and recovery code, and get a new token. Your other
 * connections close with 4001. Reply: NewToken.
 * - `token`: Your own choice of 32 to 128 random letters, digits, `-` or `_`. Store it before
 * you send it. If the reply is lost and your old token gets `bad_token`, use this one. */
export interface ReplaceToken {
  type: "replace_token";
  token?: string | null;
  id?: number | null;
}

/** Get the steps of a finished game, as `seat` or else a spectator saw them. Reply: ReplayPage. */
export interface Replay {
  type: "replay";
  room: string;
  seat?: number | null;
  start?: number | null;
  limit?: number | null;
  id?: number | null;
}

export interface ReplayPage {
  type: "ok";
  steps: ReplayStep[];
  total: number;
  id: number;
}

/** As its organiser or a moderator, void a game and give its players a new, unrated one. Reply:
 * Ok. */
export interface ReplayPairing {
  type: "replay_pairing";
  tournament: string;
  room: string;
  id?: number | null;
}

export type ReplayStep = ShowStep | RunStep | KingStep;

/** Any `ok`. With a field of some reply, it is the whole of such a reply. */
export type Reply =
  | Welcome
  | Ok
  | Created
  | Joined
  | LobbyPage
  | Renamed
  | LinkCode
  | NewToken
  | AccountPage
  | Identified
  | NewRecoveryCode
  | NewPasskeyChallenge
  | PasskeyToken
  | ProfilePage
  | HistoryPage
  | LeaderboardPage
  | DailyPage
  | ReplayPage
  | HintGiven
  | Reviewed
  | ParFound
  | TournamentCreated
  | TournamentPage
  | TournamentList
  | PastTournamentList
  | SeriesPage
  | TournamentHistoryPage
  | OnlinePage
  | PublicProfilePage
  | Opponents
  | BlockList
  | FoundPlayers
  | BanList
  | ReportList
  | AuditPage
  | ActivityPage
  | AgendaPage
  | ServerPushKey;

/** Tell the moderators of a player. Reply: Ok. */
export interface Report {
  type: "report";
  player: string;
  reason: ReportReason;
  room?: string | null;
  id?: number | null;
}

export interface ReportList {
  type: "ok";
  reported: ReportedPlayer[];
  id: number;
}

export type ReportReason = "cheating" | "name" | "other" | "stalling";

/** A player and the reports of them. `reports` holds five of `total`, with every reason. */
export interface ReportedPlayer {
  player: Player;
  total: number;
  reports: FiledReport[];
}

/** Moderators: list reported players, those whom the most people reported first. Reply:
 * ReportList. */
export interface Reports {
  type: "reports";
  start?: number | null;
  limit?: number | null;
  id?: number | null;
}

/** Give up your game. Before the start, this frees your seat, or closes the room if you created
 * it. It also closes a game of yours in which only the AI plays. Reply: Ok. */
export interface Resign {
  type: "resign";
  room: string;
  id?: number | null;
}

/** High Score: clear the board and play the same cards again. */
export interface Restart {
  type: "restart";
}

/** The seat began a new attempt. `score` is that of the attempt that was given up. */
export interface Restarted {
  type: "restarted";
  score: number;
}

/** How a game ended.
 * - `winners`: The winning seats. A draw, and a game that was not played out, may have none.
 * - `scores`: Each seat's points, or its time in ms. A run that was not finished has nil.
 * - `reason`: `finished`, `resigned`, `gave_up`, `abandoned` (away for too long), `aborted` (a
 * stranger never played), `timeout`, `stalled` (by `end_game`) or `closed`.
 * - `endings`: How it ended for each seat, where `reason` does not tell: `finished`, `gave_up`,
 * `timeout`, `idle`, `stopped` (by someone else), `left` or `absent` (never came). */
export interface Result {
  winners: number[];
  scores: (number | null)[];
  reason: string;
  endings?: string[] | null;
}

/** The clock runs again after an outage. */
export interface Resumed {
  type: "resumed";
}

/** Have each placement of a finished duel judged, by what its player could see. Reply: Reviewed. */
export interface Review {
  type: "review";
  room: string;
  id?: number | null;
}

export interface Reviewed {
  type: "ok";
  placements: Judgement[];
  id: number;
}

/** Another racer's progress. `finished` is true once the run has stopped, for whatever reason. */
export interface Rival {
  seat: number;
  target_number: number;
  finished: boolean;
}

export interface RoundOver {
  type: "round_over";
  round: number;
  reason: RoundOverReason;
}

export type RoundOverReason = "end" | "passes" | "turns";

export interface RoundStarted {
  type: "round_started";
  round: number;
  turn: number;
}

export type RunAction = Answer | End | GiveUp;

/** You answered in a run. Rivals do not get this. */
export interface RunAnswered {
  type: "answered";
  seat: number;
  square: string;
  verdict: RunAnsweredVerdict;
  penalty_ms: number;
}

export type RunAnsweredVerdict = "match" | "repeat" | "wrong";

/** You called `end` in a run. */
export interface RunCalledEnd {
  type: "called_end";
  seat: number;
  right: boolean;
  penalty_ms: number;
}

export type RunEvent =
  | Started
  | Resumed
  | Forfeited
  | GameOver
  | SearchStarted
  | RunAnswered
  | RunCalledEnd
  | Advanced
  | RunOver;

/** A run has stopped, finished or not. */
export interface RunOver {
  type: "run_over";
  seat: number;
}

/** A decision that is yours to make: quote `number` in `act`. */
export interface RunPrompt {
  number: number;
  actions: RunPromptActions[];
}

export type RunPromptActions = "answer" | "end" | "give_up";

/** Step 0 is the start of the game, and each move adds one. */
export interface RunStep {
  at_ms: number;
  view: RunView;
  events: RunEvent[];
}

/** Find Hidden Patterns against the clock.
 * - `seq`: Counts the changes that all viewers can see. It never goes down, but it may repeat.
 * - `seat`: Yours, counted from 0. A spectator has nil.
 * - `seats`: An open seat is nil.
 * - `view`: A ShowView, RunView or KingView. It is nil until the game starts.
 * - `events`: What has just happened, oldest first. Events that you miss are not sent again.
 * - `deal_hash`: The salted hash of the deal, which the game's record lets you check.
 * - `creator`: While the room waits: the id of the player who may start or close it.
 * - `public`: The lobby lists the room.
 * - `rated`: The result will change ratings.
 * - `unrated`: Why the game is not rated after all: `daily_limit` or `unplayed`.
 * - `assisted`: A player has seen a hint, or par's line.
 * - `paused`: After an outage, the clock stands still until the players are back.
 * - `day`: The Daily's date.
 * - `rematch`: The room of the rematch, once a player has offered one.
 * - `aborts`: If your prompt lapses, the game is aborted.
 * - `idle_ms`: In a race that someone has finished: the real time left to act, or you are out
 * as idle.
 * - `ending`: How your own run has ended, as in a result's `endings`.
 * - `ender`: The id of the race's creator, while they may send `end_race`.
 * - `reserved`: In a room that has not started: the id of the only player who may take each
 * seat.
 * - `expires_ms`: The time until a waiting challenge or slow room closes.
 * - `end_ms`: The time until you may send `end_game`.
 * - `last_turn`: In a game with no clock, if `events` is empty: those of your opponent's latest
 * turn. */
export interface RunUpdate {
  type: "update";
  room: string;
  game: "hidden-patterns";
  mode: RunUpdateMode;
  options: Record<string, string | number | null>;
  seq: number;
  status: Status;
  seat: number | null;
  seats: (Seat | null)[];
  view: RunView | null;
  events: RunEvent[];
  clock_ms: number | null;
  prompt: RunPrompt | null;
  result: Result | null;
  deal_hash: string;
  creator?: string | null;
  public?: boolean;
  rated?: boolean;
  unrated?: string | null;
  assisted?: boolean;
  paused?: boolean;
  day?: string | null;
  rematch?: string | null;
  tournament?: string | null;
  aborts?: boolean;
  idle_ms?: number | null;
  ending?: string | null;
  ender?: string | null;
  reserved?: (string | null)[] | null;
  challenge?: boolean;
  expires_ms?: number | null;
  end_ms?: number | null;
  last_turn?: (Started | Resumed | Forfeited | GameOver | SearchStarted | RunAnswered | RunCalledEnd | Advanced | RunOver)[] | null;
}

export type RunUpdateMode = "daily" | "practice" | "race";

/** What you see of a run against the clock.
 * - `phase`: This is `over` once your own run is.
 * - `time_ms`: Your time so far, penalties included.
 * - `matches`: The squares of each target that you have cleared. `targets` has those targets. */
export interface RunView {
  phase: RunViewPhase;
  board: string[] | null;
  target: string[] | null;
  target_number: number;
  found: string[];
  penalty_ms: number;
  time_ms: number;
  matches: string[][];
  targets: string[][];
  rivals: Rival[];
}

export type RunViewPhase = "countdown" | "over" | "search";

/** A player has said a fixed phrase. Ignore a `phrase` that you do not know. */
export interface Said {
  type: "said";
  room: string;
  seat: number;
  phrase: string;
}

/** Send a fixed phrase to the players of a room in which you have a seat. Spectators do not get
 * it. Reply: Ok. */
export interface Say {
  type: "say";
  room: string;
  phrase: SayPhrase;
  id?: number | null;
}

export type SayPhrase = "good_game" | "good_luck" | "hello" | "oops" | "thanks" | "well_played";

/** The countdown is over. */
export interface SearchStarted {
  type: "search_started";
}

/** Who sits in a seat. The AI has a `level`, and its `id` is `ai:LEVEL`.
 * - `connected`: The player follows the room. Outside updates and the lobby, this is always
 * false. */
export interface Seat {
  id: string;
  name: string;
  kind: SeatKind;
  connected: boolean;
  level?: string | null;
  deleted?: boolean;
}

export type SeatKind = "ai" | "bot" | "human";

/** Get the events of a tournament's series, oldest first, and their summed table. Reply:
 * SeriesPage. */
export interface Series {
  type: "series";
  tournament: string;
  id?: number | null;
}

/** A series: its events' codes and listings, oldest first, and its table. */
export interface SeriesPage {
  type: "ok";
  events: string[];
  listings: TournamentListing[];
  standings: SeriesStanding[];
  id: number;
}

/** One player's points, summed over the `events` in which they have a rank. */
export interface SeriesStanding {
  rank: number;
  player: Player;
  points: number;
  events: number;
}

export type ServerMessage =
  | Reply
  | Update
  | Error
  | LobbyChanged
  | Announcement
  | Linked
  | PlayerRenamed
  | Bulletin
  | TournamentChanged
  | TournamentsChanged
  | OnlineChanged
  | Queued
  | Unqueued
  | Challenged
  | ChallengeEnded
  | Said
  | AgendaChanged;

export interface ServerPushKey {
  type: "ok";
  key: string;
  id: number;
}

/** As its organiser or a moderator, say who won a game. A nil `winner` is a draw. No rating
 * changes. Reply: Ok. */
export interface SetResult {
  type: "set_result";
  tournament: string;
  room: string;
  winner?: string | null;
  id?: number | null;
}

export type ShowAction = Answer | Pass | End;

/** A seat answered in the show. */
export interface ShowAnswered {
  type: "answered";
  seat: number;
  square: string;
  verdict: RunAnsweredVerdict;
  points: number;
}

/** A seat called `end` in the show. */
export interface ShowCalledEnd {
  type: "called_end";
  seat: number;
  right: boolean;
  points: number;
}

export type ShowEvent =
  | Started
  | Resumed
  | Forfeited
  | GameOver
  | RoundStarted
  | ShowAnswered
  | ShowCalledEnd
  | Passed
  | RoundOver;

/** A decision that is yours to make: quote `number` in `act`. */
export interface ShowPrompt {
  number: number;
  actions: ShowPromptActions[];
}

export type ShowPromptActions = "answer" | "pass" | "end";

/** Step 0 is the start of the game, and each move adds one. */
export interface ShowStep {
  at_ms: number;
  view: ShowView;
  events: ShowEvent[];
}

/** Find Hidden Patterns by the show's rules.
 * - `seq`: Counts the changes that all viewers can see. It never goes down, but it may repeat.
 * - `seat`: Yours, counted from 0. A spectator has nil.
 * - `seats`: An open seat is nil.
 * - `view`: A ShowView, RunView or KingView. It is nil until the game starts.
 * - `events`: What has just happened, oldest first. Events that you miss are not sent again.
 * - `deal_hash`: The salted hash of the deal, which the game's record lets you check.
 * - `creator`: While the room waits: the id of the player who may start or close it.
 * - `public`: The lobby lists the room.
 * - `rated`: The result will change ratings.
 * - `unrated`: Why the game is not rated after all: `daily_limit` or `unplayed`.
 * - `assisted`: A player has seen a hint, or par's line.
 * - `paused`: After an outage, the clock stands still until the players are back.
 * - `day`: The Daily's date.
 * - `rematch`: The room of the rematch, once a player has offered one.
 * - `aborts`: If your prompt lapses, the game is aborted.
 * - `idle_ms`: In a race that someone has finished: the real time left to act, or you are out
 * as idle.
 * - `ending`: How your own run has ended, as in a result's `endings`.
 * - `ender`: The id of the race's creator, while they may send `end_race`.
 * - `reserved`: In a room that has not started: the id of the only player who may take each
 * seat.
 * - `expires_ms`: The time until a waiting challenge or slow room closes.
 * - `end_ms`: The time until you may send `end_game`.
 * - `last_turn`: In a game with no clock, if `events` is empty: those of your opponent's latest
 * turn. */
export interface ShowUpdate {
  type: "update";
  room: string;
  game: "hidden-patterns";
  mode: "show";
  options: Record<string, string | number | null>;
  seq: number;
  status: Status;
  seat: number | null;
  seats: (Seat | null)[];
  view: ShowView | null;
  events: ShowEvent[];
  clock_ms: number | null;
  prompt: ShowPrompt | null;
  result: Result | null;
  deal_hash: string;
  creator?: string | null;
  public?: boolean;
  rated?: boolean;
  unrated?: string | null;
  assisted?: boolean;
  paused?: boolean;
  day?: string | null;
  rematch?: string | null;
  tournament?: string | null;
  aborts?: boolean;
  idle_ms?: number | null;
  ending?: string | null;
  ender?: string | null;
  reserved?: (string | null)[] | null;
  challenge?: boolean;
  expires_ms?: number | null;
  end_ms?: number | null;
  last_turn?: (Started | Resumed | Forfeited | GameOver | RoundStarted | ShowAnswered | ShowCalledEnd | Passed | RoundOver)[] | null;
}

/** What you see of the show.
 * - `turn`: The seat that is to act.
 * - `dice`: Both seats' rolls. The higher of the last pair starts round 1.
 * - `matches`: All of this round's, once it is over.
 * - `round_scores`: Both seats' points in each round so far.
 * - `passes`: The passes in a row.
 * - `turns`: The finished turns of this round.
 * - `phase_ms`: The full length of this phase. */
export interface ShowView {
  phase: ShowViewPhase;
  round: number;
  board: string[] | null;
  target: string[] | null;
  turn: number | null;
  scores: number[];
  found: Find[];
  dice: number[][];
  matches: string[] | null;
  round_scores: number[][];
  passes: number;
  turns: number;
  phase_ms: number | null;
}

export type ShowViewPhase = "bonus" | "countdown" | "over" | "reveal" | "turn";

export interface Standing {
  rank: number;
  player: Player;
  rating: number;
  games: number;
  provisional?: boolean;
}

/** Start a race that you created, once two are seated. The open seats go, and the rest are
 * numbered afresh. Reply: Ok. */
export interface Start {
  type: "start";
  room: string;
  id?: number | null;
}

/** As its organiser, start the first round now. Reply: Ok. */
export interface StartTournament {
  type: "start_tournament";
  tournament: string;
  id?: number | null;
}

/** The game has begun. A room that starts at once sends none, so go by `status`. */
export interface Started {
  type: "started";
}

export type Status = "over" | "playing" | "waiting";

/** Have this device notified, with what `PushSubscription.toJSON()` gives. An endpoint outside
 * the host's push services gets `forbidden`. A subscription ends with its token, and you can
 * have 10. Reply: Ok.
 * - `site`: The page's origin, which the push service is given as the sender. */
export interface SubscribePush {
  type: "subscribe_push";
  endpoint: string;
  p256dh: string;
  auth: string;
  site?: string | null;
  id?: number | null;
}

/** Moderators: end a tournament, take it off the list and erase its title. Reply: Ok. */
export interface TakeDownTournament {
  type: "take_down_tournament";
  tournament: string;
  id?: number | null;
}

export interface TileBurned {
  type: "tile_burned";
  seat: number;
  slot: number;
  tile: number;
}

/** The seat took a tile face down. Its own view has the tile in `drawn`. */
export interface TileDrawn {
  type: "tile_drawn";
  seat: number;
}

/** The seat's clock ran out. The events of the move made for it, or of its forfeit, follow. */
export interface TimedOut {
  type: "timed_out";
  seat: number;
  in_a_row: number;
}

/** Get the standings, and the pairings of a round, by default the newest. A connection follows
 * at most 20 tournaments. Reply: TournamentPage. */
export interface Tournament {
  type: "tournament";
  tournament: string;
  round?: number | null;
  follow?: boolean | null;
  id?: number | null;
}

/** A tournament that you follow, as it is now. */
export interface TournamentChanged {
  type: "tournament";
  about: TournamentListing;
  standings: TournamentStanding[];
  pairings: TournamentPairing[];
  next_ms: number | null;
  applicants?: Applicant[];
  awaited?: string[];
  corrections?: Correction[];
}

export interface TournamentCreated {
  type: "ok";
  tournament: string;
  id: number;
}

/** List the tournaments that you organise or entered, newest first. Reply:
 * TournamentHistoryPage. */
export interface TournamentHistory {
  type: "tournament_history";
  before?: string | null;
  limit?: number | null;
  id?: number | null;
}

export interface TournamentHistoryPage {
  type: "ok";
  entries: OwnTournament[];
  next: string | null;
  id: number;
}

export interface TournamentList {
  type: "ok";
  tournaments: TournamentListing[];
  id: number;
}

/** A tournament, as a list shows it.
 * - `no_show_seconds`: The wait for a seat's first move.
 * - `rounds`: This is nil while it depends on who enters.
 * - `chosen_rounds`: As the organiser gave them, or nil if they follow from the field.
 * - `series`: The code of the first event of its series, which may be its own.
 * - `utc_offset_minutes`: Of the zone in which the organiser wrote `starts_at`.
 * - `held`: Why it waits: for some `entrants`, after an `outage`, or for an address's `limit`.
 * - `wait_seconds`: The longest that a Swiss round waits for an entrant, or another game for a
 * busy one.
 * - `began_at`: When it was started, by its organiser or by the clock. */
export interface TournamentListing {
  tournament: string;
  title: string;
  organiser: Player;
  game: string;
  mode: string;
  options: Record<string, string | number | null>;
  format: CreateTournamentFormat;
  games: number;
  admits: CreateTournamentAdmits;
  listed: boolean;
  rated: boolean;
  starts_at: string | null;
  break_seconds: number;
  no_show_seconds: number;
  status: Status;
  paused: boolean;
  round: number;
  rounds: number | null;
  entrants: number;
  capacity: number;
  finished_at: string | null;
  ending: TournamentListingEnding | null;
  chosen_rounds?: number | null;
  description?: string;
  approval?: boolean;
  series?: string;
  utc_offset_minutes?: number;
  held?: TournamentListingHeld | null;
  wait_seconds?: number;
  began_at?: string | null;
}

export type TournamentListingEnding = "ended" | "expired" | "finished";

export type TournamentListingHeld = "entrants" | "limit" | "outage";

/** A tournament's standings, and the pairings of one round.
 * - `next_ms`: The wait for the start time, for the end of a break, or for those `awaited`.
 * - `awaited`: The ids of the away or busy entrants whom it waits for. */
export interface TournamentPage {
  type: "ok";
  about: TournamentListing;
  status: Status;
  round: number;
  standings: TournamentStanding[];
  pairings: TournamentPairing[];
  next_ms: number | null;
  rooms: string[];
  applicants?: Applicant[];
  awaited?: string[];
  corrections?: Correction[];
  id: number;
}

/** Who meets whom in a round. A single player has a bye, unless `absent`.
 * - `live`: The room that is being played.
 * - `scores`: Each one's games won so far, with a half for a draw.
 * - `points`: What each player earned, once the pairing is decided.
 * - `absent`: The ids of those who forfeited it.
 * - `void`: The rooms that no longer count, as their games were to be played again. */
export interface TournamentPairing {
  players: string[];
  rooms: string[];
  live: string | null;
  scores: number[];
  points: number[] | null;
  absent: string[];
  round?: number;
  void?: string[];
}

/** One entrant's line in the standings. Those who are equal in points and in every tie-break
 * share a rank.
 * - `unplaced`: Removed or banned, and so ranked after all the others.
 * - `finished`: Has finished the race, which may still be running. */
export interface TournamentStanding {
  rank: number;
  player: Player;
  points: number;
  status: TournamentStandingStatus;
  played: number;
  level?: string | null;
  buchholz?: number | null;
  sonneborn_berger?: number | null;
  game_difference?: number | null;
  time_ms?: number | null;
  unplaced?: boolean;
  finished?: boolean;
}

export type TournamentStandingStatus = "dropped" | "entered" | "removed" | "withdrawn";

/** List up to 20 listed tournaments that are coming or running. Reply: TournamentList. */
export interface Tournaments {
  type: "tournaments";
  follow?: boolean | null;
  id?: number | null;
}

/** The list that you follow, as it is now. */
export interface TournamentsChanged {
  type: "tournaments";
  tournaments: TournamentListing[];
}

/** Moderators: lift a ban. Reply: Ok. */
export interface Unban {
  type: "unban";
  subject: string;
  id?: number | null;
}

/** Lift your block of this player. Reply: Ok. */
export interface Unblock {
  type: "unblock";
  player: string;
  id?: number | null;
}

/** Stop one tournament's pushes, or without `tournament` those of the list. Reply: Ok. */
export interface UnfollowTournaments {
  type: "unfollow_tournaments";
  tournament?: string | null;
  id?: number | null;
}

/** Moderators: take a player off a `board`, which is a game or a Daily's date. Reply: Ok. */
export interface Unlist {
  type: "unlist";
  player: string;
  board: string;
  undo?: boolean | null;
  id?: number | null;
}

/** Stop waiting. A match that was already being made still arrives. Reply: Ok. */
export interface Unqueue {
  type: "unqueue";
  id?: number | null;
}

/** Your place in the queue has ended.
 * - `reason`: `matched`, `left`, `playing` (another timed game began), `unanswered` (an offer
 * lapsed) or `disconnected`. */
export interface Unqueued {
  type: "unqueued";
  reason: string;
}

/** End a subscription. Reply: Ok. */
export interface UnsubscribePush {
  type: "unsubscribe_push";
  endpoint: string;
  id?: number | null;
}

export type Update = ShowUpdate | RunUpdate | KingUpdate;

/** Trade the assertion from WebAuthn's `get` for a token to use in `hello`. Reply: PasskeyToken. */
export interface UsePasskey {
  type: "use_passkey";
  credential: string;
  client_data: string;
  authenticator_data: string;
  signature: string;
  id?: number | null;
}

/** Follow a room as a spectator, or from your seat if you have one. An update follows. Reply:
 * Joined. */
export interface Watch {
  type: "watch";
  room: string;
  id?: number | null;
}

/** - `rooms`: Your unfinished rooms. You follow none of them until you `join`. */
export interface Welcome {
  type: "ok";
  player: Player;
  token: string;
  rooms: string[];
  id: number;
}

/** Take no more games in a tournament. A game that is under way still counts. Reply: Ok. */
export interface Withdraw {
  type: "withdraw";
  tournament: string;
  id?: number | null;
}
