"""Why a limit has refused someone, in a sentence for a player. The wait is said separately."""

_TOO_FAST = "You are going faster than the server allows."
_NETWORK_BUSY = "Too much is coming from your network at once."
_SERVER_BUSY = "The server is too busy to start a game just now."

ANY_OTHER = "You have done that too often."
REASONS = {
    "reports_per_hour": "Many reports have come from your network lately.",
    "messages_per_second": _TOO_FAST,
    "moves_per_second": _TOO_FAST,
    "pending_requests": _TOO_FAST,
    "queries_per_minute": _TOO_FAST,
    "address_messages_per_second": _NETWORK_BUSY,
    "address_moves_per_second": _NETWORK_BUSY,
    "address_queries_per_minute": _NETWORK_BUSY,
    "address_connections_per_minute": _NETWORK_BUSY,
    "address_http_per_minute": _NETWORK_BUSY,
    "connections": "The server is full.",
    "connections_per_address": "Too many people are connected from your network.",
    "new_players_per_hour": "Too many new players have come from your network.",
    "rooms_per_player": "You have too many unfinished games. Finish or resign one.",
    "ai_games_per_player": "You have too many games with the AI. Finish or resign one.",
    "new_rooms_per_minute": "You have started a lot of games in a short time.",
    "address_rooms_per_minute": "Your network has started a lot of games in a short time.",
    "rooms_per_connection": "You have too many games open. Leave one.",
    "rooms_per_address": "Too many games are open on your network.",
    "entries_per_room": "This game has grown too long to go on. Start a new one.",
    "spectators_per_room": "This game has no room for more spectators.",
    "wrong_codes_per_minute": "Too many wrong codes have been tried from your network.",
    "aids_per_minute": "You have asked the AI for a lot of help in a short time.",
    "address_aids_per_minute": "Your network has asked the AI for a lot of help in a short time.",
    "challenges_per_minute": "You have sent a lot of challenges in a short time.",
    "open_challenges": "This player has yet to answer other challenges from you or your network.",
    "challenges_per_address": "Your network has sent a lot of challenges in a short time.",
    "phrases_per_minute": "You have said a lot in a short time.",
    "new_tournaments_per_hour": "Your network has made a lot of tournaments in a short time.",
    "tournaments_per_player": "You organise too many unfinished tournaments. End one.",
    "tournaments_per_address": "Your network has too many unfinished tournaments. End one.",
    "entries_per_player": "You are entered in too many tournaments. Withdraw from one.",
    "live_tournaments": "The server has no room for another tournament just now.",
    "live_rooms": _SERVER_BUSY,
    "store_lag_ms": _SERVER_BUSY,
    "ai_lag_ms": "The AI is too busy just now.",
}
