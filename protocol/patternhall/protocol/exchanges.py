"""Every request with the `ok` that answers it, and every push besides `update`.

A feature with many messages keeps them in a module of its own, and adds a line to each list here.
"""

from patternhall.protocol import (
    account,
    agenda,
    challenges,
    moderation,
    presence,
    pushes,
    replies,
    requests,
    tournaments,
    web_push,
)
from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Request
from patternhall.protocol.values import Tagged

REPLIES: dict[type[Request], type[Ok]] = {
    requests.Hello: replies.Welcome,
    requests.Ping: Ok,
    requests.Create: replies.Created,
    requests.Join: replies.Joined,
    requests.Watch: replies.Joined,
    requests.Leave: Ok,
    requests.Start: Ok,
    requests.Act: Ok,
    requests.Resign: Ok,
    requests.EndGame: Ok,
    requests.EndRace: Ok,
    requests.Rematch: replies.Joined,
    requests.Lobby: replies.LobbyPage,
    requests.LeaveLobby: Ok,
    requests.Queue: Ok,
    requests.Unqueue: Ok,
    requests.Rename: replies.Renamed,
    requests.Link: replies.LinkCode,
    requests.ReplaceToken: replies.NewToken,
    requests.DeletePlayer: Ok,
    account.Account: account.AccountPage,
    account.Identify: account.Identified,
    account.RecoveryCode: account.NewRecoveryCode,
    account.PasskeyChallenge: account.NewPasskeyChallenge,
    account.AddPasskey: Ok,
    account.UsePasskey: account.PasskeyToken,
    requests.Profile: replies.ProfilePage,
    requests.History: replies.HistoryPage,
    requests.Leaderboard: replies.LeaderboardPage,
    requests.Daily: replies.DailyPage,
    requests.Replay: replies.ReplayPage,
    requests.Hint: replies.HintGiven,
    requests.Review: replies.Reviewed,
    requests.Par: replies.ParFound,
    **tournaments.REPLIES,
    presence.Online: presence.OnlinePage,
    presence.LeaveOnline: Ok,
    presence.PublicProfile: presence.PublicProfilePage,
    presence.RecentOpponents: presence.Opponents,
    challenges.Challenge: replies.Created,
    challenges.Decline: Ok,
    challenges.AllowChallenges: Ok,
    challenges.Say: Ok,
    **moderation.REPLIES,
    agenda.Agenda: agenda.AgendaPage,
    agenda.Dismiss: Ok,
    **web_push.REPLIES,
}

PUSHES: tuple[type[Tagged], ...] = (
    pushes.LobbyChanged,
    pushes.Announcement,
    pushes.Linked,
    pushes.PlayerRenamed,
    moderation.Bulletin,
    *tournaments.PUSHES,
    presence.OnlineChanged,
    presence.Queued,
    presence.Unqueued,
    challenges.Challenged,
    challenges.ChallengeEnded,
    challenges.Said,
    agenda.AgendaChanged,
)

REQUESTS = tuple(REPLIES)


def reply_to(request: type[Request]) -> type[Ok]:
    return REPLIES.get(request, Ok)
