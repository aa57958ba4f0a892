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

/** Whether you have a recovery code and passkeys. Reply: AccountPage. */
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

/** Answer the prompt with this number. Reply: Ok, once the action is stored. */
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

/** Moderators: games and players on each of the last 14 days. Reply: ActivityPage. */
export interface Activity {
  type: "activity";
  id?: number | null;
}

export interface ActivityPage {
  type: "ok";
  days: DayOfPlay[];
  id: number;
}

/** Keep what WebAuthn's `create` made. Reply: Ok. */
export interface AddPasskey {
  type: "add_passkey";
  credential: string;
  client_data: string;
  attestation: string;
  id?: number | null;
}

export interface Advanced {
  type: "advanced";
  seat: number;
  target_number: number;
}

/** All that waits for you. With `follow`, it is pushed as it changes. Reply: AgendaPage. */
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

/** An unfinished room of yours. In `seats`, `connected` is always false. */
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

/** A game that you have offered to `player` if `sent`, or else they to you. `join` accepts. */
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

/** Your place in the queue, with the fields of `queued`. */
export interface AgendaSearch {
  game: string;
  mixed: boolean;
  ask: boolean;
  waited_ms: number;
  aborts: number;
  delay_ms: number;
  offer_ms: number | null;
}

/** An unfinished tournament that you are in. */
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

/** Someone who waits for the organiser's approval. */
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

/** One operation in the moderation log. `by` is nil for the host. `player` is given if `subject`
 * is a player's id. */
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

/** Moderators: shut out a player's id, an address or a network. Reply: Ok. */
export interface Ban {
  type: "ban";
  subject: string;
  reason?: string | null;
  minutes?: number | null;
  id?: number | null;
}

/** One ban. `player` is nil for a network, and `since` for a ban that is older than release 1.1. */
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

/** Moderators: the bans in force, newest first. Reply: BanList. */
export interface Bans {
  type: "bans";
  start?: number | null;
  limit?: number | null;
  id?: number | null;
}

/** Use the code of the host's `admin link --moderator`. Reply: Ok. */
export interface BecomeModerator {
  type: "become_moderator";
  link: string;
  id?: number | null;
}

/** Never be paired with this player. They are not told. Reply: Ok. */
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

/** Those whom you have blocked, the latest first. Reply: BlockList. */
export interface Blocks {
  type: "blocks";
  id?: number | null;
}

/** What holds for the whole server. It follows `hello` unless it is empty, and every change. */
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

/** Open a room for you and this player, who is told. Reply: Created, then an update. */
export interface Challenge {
  type: "challenge";
  player: string;
  game: string;
  options?: Record<string, unknown> | null;
  key?: string | null;
  slow?: boolean | null;
  id?: number | null;
}

/** Tells both players that a challenge is over. `reason` is accepted, declined, withdrawn or
 * expired. More may come. */
export interface ChallengeEnded {
  type: "challenge_ended";
  room: string;
  reason: string;
}

/** `player` waits for you to `join` or `decline`. It may come again for the same room. */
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

/** Open a room. `seats` holds `me`, `open` and `ai:LEVEL`. Reply: Created, then an update. */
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

/** Organise a tournament, without entering it. Reply: TournamentCreated. */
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

/** The Daily's ranking on a day (YYYY-MM-DD, by default today). Reply: DailyPage. */
export interface Daily {
  type: "daily";
  day?: string | null;
  bots?: boolean | null;
  limit?: number | null;
  start?: number | null;
  id?: number | null;
}

/** Your ranked attempt. `time_ms` is nil unless you finished, and `rank` unless it is listed. */
export interface DailyAttempt {
  room: string;
  over: boolean;
  time_ms: number | null;
  rank: number | null;
  streak?: number;
  ending?: string | null;
}

/** One day's ranking of the Daily. `total` counts the listed times, and `next_ms` is the wait
 * for the next board. */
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

/** Turn down a challenge, or a rematch for two. Its room closes. Reply: Ok. */
export interface Decline {
  type: "decline";
  room: string;
  id?: number | null;
}

/** Resign your games and erase your name, tokens and rankings. Reply: Ok, then close 4001. */
export interface DeletePlayer {
  type: "delete_player";
  id?: number | null;
}

/** Take a piece of news off your agenda, on every device. Reply: Ok. */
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

/** As its organiser or a moderator, change the fields that are given. Reply: Ok. */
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

/** End a game with no clock, with no winner, after 14 days without a move from your opponent.
 * Reply: Ok. */
export interface EndGame {
  type: "end_game";
  room: string;
  id?: number | null;
}

/** As its creator, end a race that someone has finished: the rest give up. Reply: Ok. */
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

/** Enter a tournament, or as its organiser enter the AI at a `level`. Reply: Ok. */
export interface Enter {
  type: "enter";
  tournament: string;
  level?: string | null;
  id?: number | null;
}

/** A refusal. `limit` comes with `limit`, `retry_ms` and `reason`; `stale` with `applied`. */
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

/** Find players by part of a name, or by a whole id. Reply: FoundPlayers. */
export interface FindPlayers {
  type: "find_players";
  name: string;
  id?: number | null;
}

/** High Score: end the game with the best score so far. */
export interface Finish {
  type: "finish";
}

/** A seat is out of the game, for a reason that a result can have. */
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

/** `players` are those whom you can challenge. `found` is empty unless you moderate. */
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

/** Become a new guest, or with `token` or `link` the same player again. Reply: Welcome. */
export interface Hello {
  type: "hello";
  name?: string | null;
  bot?: boolean | null;
  token?: string | null;
  link?: string | null;
  key?: string | null;
  id?: number | null;
}

/** Ask the AI for your next action. The game becomes assisted. Reply: HintGiven. */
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

/** Your finished games, newest first. `before` is an earlier `next`. Reply: HistoryPage. */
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

export interface Identified {
  type: "ok";
  player: Player;
  played: boolean;
  id: number;
}

/** Whom a token, link or recovery code signs in. A link is not used up. Reply: Identified. */
export interface Identify {
  type: "identify";
  code: string;
  id?: number | null;
}

/** Say whether the player can see this connection's page. At first they can. Reply: Ok. */
export interface InView {
  type: "in_view";
  visible: boolean;
  id?: number | null;
}

/** Take an open seat, or return to your own. Reply: Joined, then an update. */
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

/** Pattern King, for two or alone. */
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

/** The view of both modes. `goals`, `secret`, `scores` and `timeouts` have one entry a seat.
 * `secret` holds the places in a seat's `goals` that only that seat sees: to others they are
 * nil. `has_burned` and `has_drawn` tell what the seat on turn has done in this turn, and
 * `drawn` is the tile, if that seat is yours. `last` is the newest tile on the board.
 * `goals_left` and `tiles_left` count the cards still face down in the decks. `extra_wild` is
 * true when the centre began with a wild from outside the deck. `timeouts` counts a seat's
 * timeouts in a row, and `phase_ms` is the full length of a turn, or nil without a clock. In
 * High Score, `best` is the best score of any attempt, this one included, `restarts` counts the
 * restarts so far, and `par_open` is true once the board has been filled. In a duel they are
 * nil, 0 and false, and `burned_goals` is empty. */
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

/** The best rated people, or bots, of a game. Reply: LeaderboardPage. */
export interface Leaderboard {
  type: "leaderboard";
  game: string;
  bots?: boolean | null;
  limit?: number | null;
  start?: number | null;
  id?: number | null;
}

/** One page of a leaderboard. `own` is your row on any page of it, and `total` counts all. */
export interface LeaderboardPage {
  type: "ok";
  standings: Standing[];
  total: number;
  own: Standing | null;
  id: number;
}

/** Stop a room's updates on this connection, and keep the seat. Reply: Ok. */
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

/** Get a code with which one `hello` on another device becomes you. Reply: LinkCode. */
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

/** List public rooms and follow that page, in place of any other. Reply: LobbyPage. */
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

/** A page of public rooms. Waiting rooms first, then the newest first, 50 to a page. `total`
 * counts all pages. */
export interface LobbyPage {
  type: "ok";
  rooms: Listing[];
  total: number;
  id: number;
}

export type LobbyStatus = "playing" | "waiting";

/** Moderators: what they and the host have done, newest first. Reply: AuditPage. */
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

/** Something that happened to you. A field is nil unless it applies. `kind` is declined,
 * withdrawn, expired, game_ended, race_ended, search_ended, removed, called_off, renamed or a
 * new one, which you may ignore. */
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

/** Who is online and who waits. With `follow`, the first page is pushed as it changes. Reply:
 * OnlinePage. */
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

/** Who is online and who waits for a match. `total` counts everyone online. `players` is a page
 * of the `challengeable` among them. */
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

/** A tournament that you organise or entered. `rank` is your place in the final standings. */
export interface OwnTournament {
  about: TournamentListing;
  entered: boolean;
  rank: number | null;
}

/** The solver's score for a High Score deal. Seeing its `line` assists. Reply: ParFound. */
export interface Par {
  type: "par";
  room: string;
  line?: boolean | null;
  id?: number | null;
}

/** The best score found, which is the best possible only if `proven`. `line` plays to it from a
 * restart, and is nil unless it was asked for. */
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

/** Begin to add or use a passkey on this connection. Reply: NewPasskeyChallenge. */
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
}

export interface PastTournamentList {
  type: "ok";
  tournaments: TournamentListing[];
  next: string | null;
  id: number;
}

/** The listed tournaments that were played, the last to end first. Reply: PastTournamentList. */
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

/** Do nothing. Reply: Ok. */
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

/** Your ratings, Daily streak and unfinished rooms. Reply: ProfilePage. */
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

export interface PublicGame {
  room: string;
  game: string;
  mode: string;
  seats: (Seat | null)[];
  result: Result;
  finished_at: string;
}

/** What anyone may know of a player. Reply: PublicProfilePage. */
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

/** Get the key that a browser needs to subscribe. Reply: ServerPushKey. */
export interface PushKey {
  type: "push_key";
  id?: number | null;
}

/** Wait for a quick match. People and bots meet only if both say `mixed`. Reply: Ok. */
export interface Queue {
  type: "queue";
  game: string;
  mixed?: boolean | null;
  ask?: boolean | null;
  id?: number | null;
}

/** Your place in the queue, whichever connection holds it. Recent `aborts` keep you from a match
 * for `delay_ms` more. `offer_ms` is not nil while a match waits for your answer. */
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

export interface Rating {
  game: string;
  rating: number;
  games: number;
  provisional?: boolean;
}

/** Those whom you last played and can challenge, the latest first. Reply: Opponents. */
export interface RecentOpponents {
  type: "recent_opponents";
  id?: number | null;
}

/** Get a lasting code that works as `link` in a `hello`. Reply: NewRecoveryCode. */
export interface RecoveryCode {
  type: "recovery_code";
  id?: number | null;
}

/** Offer or accept the same game again. Reply: Joined for the new room, then its update. */
export interface Rematch {
  type: "rematch";
  room: string;
  id?: number | null;
}

/** As its organiser, take a player out for good. Reply: Ok. */
export interface RemoveEntrant {
  type: "remove_entrant";
  tournament: string;
  player: string;
  same_address?: boolean | null;
  id?: number | null;
}

/** Change your name. Reply: Renamed. */
export interface Rename {
  type: "rename";
  name: string;
  id?: number | null;
}

/** Moderators: give a player this name or a made-up one, locked or not. Reply: Renamed. */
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

/** Revoke every way to be you, for a new token, which you may choose. Reply: NewToken. */
export interface ReplaceToken {
  type: "replace_token";
  token?: string | null;
  id?: number | null;
}

/** Steps of a finished game, as a seat or a spectator saw them. Reply: ReplayPage. */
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

/** As its organiser or a moderator, have a game played again in a new room. Reply: Ok. */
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

/** Moderators: reported players, those with the most reports first. Reply: ReportList. */
export interface Reports {
  type: "reports";
  start?: number | null;
  limit?: number | null;
  id?: number | null;
}

/** Give up the game, or before its start the seat. Reply: Ok. */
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

/** How a game ended. `reason` is finished, resigned, abandoned, aborted, gave_up, timeout,
 * closed or a new one. */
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

/** Have each placement of a finished duel judged. Reply: Reviewed. */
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

export interface RunAnswered {
  type: "answered";
  seat: number;
  square: string;
  verdict: RunAnsweredVerdict;
  penalty_ms: number;
}

export type RunAnsweredVerdict = "match" | "repeat" | "wrong";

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

/** Find Hidden Patterns against the clock. */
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

/** What a viewer sees of a run against the clock. `phase` is `over` once your own run is.
 * `targets` holds the target of each of `matches`. */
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

/** Send a fixed phrase to the players of a room in which you have a seat. Reply: Ok. */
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

/** Who sits in a seat. `level` is given for the AI, whose `id` is `ai:LEVEL`. */
export interface Seat {
  id: string;
  name: string;
  kind: SeatKind;
  connected: boolean;
  level?: string | null;
  deleted?: boolean;
}

export type SeatKind = "ai" | "bot" | "human";

/** The events of a tournament's series, and their summed table. Reply: SeriesPage. */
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

/** One player's points, summed over the `events` in which they have a place. */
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

/** As its organiser or a moderator, say who won a game: nil is a draw. Reply: Ok. */
export interface SetResult {
  type: "set_result";
  tournament: string;
  room: string;
  winner?: string | null;
  id?: number | null;
}

export type ShowAction = Answer | Pass | End;

export interface ShowAnswered {
  type: "answered";
  seat: number;
  square: string;
  verdict: RunAnsweredVerdict;
  points: number;
}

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

/** Find Hidden Patterns by the show's rules. */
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

/** What a viewer sees of the show. `round_scores` holds both seats' points in each round so far,
 * this one included. `passes` counts the passes in a row and `turns` the round's finished
 * turns. `phase_ms` is the full length of the phase. */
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

/** As its creator, start a race without its open seats. Reply: Ok. */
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

/** The last seat filled, or the creator started the race. */
export interface Started {
  type: "started";
}

export type Status = "over" | "playing" | "waiting";

/** Have this device notified, with what `PushSubscription.toJSON()` gives. Reply: Ok. */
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

/** The standings, and the pairings of a round, by default the newest. Reply: TournamentPage. */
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

/** Those that you organise or entered, newest first. Reply: TournamentHistoryPage. */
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

/** A tournament, as a list shows it. `rounds` is nil while it depends on who enters. */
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
}

export type TournamentListingEnding = "ended" | "expired" | "finished";

export type TournamentListingHeld = "entrants" | "limit" | "outage";

/** A tournament's standings, and the pairings of one round. `next_ms` is the wait for the start
 * time, for the end of a break, or for those `awaited`. */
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

/** Who meets whom in a round: one player has a bye. `points` is nil until it is decided. */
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
 * share a rank. */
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

/** The listed tournaments that are coming or running. Reply: TournamentList. */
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

/** Moderators: take a player off a game's leaderboard, or a day's Daily. Reply: Ok. */
export interface Unlist {
  type: "unlist";
  player: string;
  board: string;
  undo?: boolean | null;
  id?: number | null;
}

/** Stop waiting for a quick match. Reply: Ok. */
export interface Unqueue {
  type: "unqueue";
  id?: number | null;
}

/** Your place has ended. `reason` is matched, left, playing, unanswered or disconnected. */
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

/** Trade what WebAuthn's `get` signed for a token of its player. Reply: PasskeyToken. */
export interface UsePasskey {
  type: "use_passkey";
  credential: string;
  client_data: string;
  authenticator_data: string;
  signature: string;
  id?: number | null;
}

/** Follow a room, from your seat if you have one. Reply: Joined, then an update. */
export interface Watch {
  type: "watch";
  room: string;
  id?: number | null;
}

export interface Welcome {
  type: "ok";
  player: Player;
  token: string;
  rooms: string[];
  id: number;
}

/** Be given no more games in a tournament. Reply: Ok. */
export interface Withdraw {
  type: "withdraw";
  tournament: string;
  id?: number | null;
}
