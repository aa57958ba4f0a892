"""Which `ok` answers which request."""

from patternhall.protocol import replies, requests

_REPLIES: dict[type[requests.Request], type[replies.Ok]] = {
    requests.Hello: replies.Welcome,
    requests.Create: replies.Created,
    requests.Join: replies.Joined,
    requests.Watch: replies.Joined,
    requests.Rematch: replies.Joined,
    requests.Lobby: replies.LobbyPage,
    requests.Rename: replies.Renamed,
    requests.Link: replies.LinkCode,
    requests.ReplaceToken: replies.NewToken,
    requests.Profile: replies.ProfilePage,
    requests.History: replies.HistoryPage,
    requests.Leaderboard: replies.LeaderboardPage,
    requests.Daily: replies.DailyPage,
    requests.Replay: replies.ReplayPage,
    requests.Hint: replies.HintGiven,
    requests.Review: replies.Reviewed,
    requests.Par: replies.ParFound,
}


def reply_to(request: type[requests.Request]) -> type[replies.Ok]:
    return _REPLIES.get(request, replies.Ok)
