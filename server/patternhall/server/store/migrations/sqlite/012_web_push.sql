-- `token` is the hash of the device's token, and `site` the origin of the page that subscribed.
CREATE TABLE push_subscriptions (
    endpoint TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    token TEXT NOT NULL,
    p256dh TEXT NOT NULL,
    auth TEXT NOT NULL,
    site TEXT,
    created_ms INTEGER NOT NULL
);
CREATE INDEX push_subscriptions_by_player ON push_subscriptions (player);

-- What a player has been notified of. The node that adds a row sends the notification.
CREATE TABLE push_marks (
    player TEXT NOT NULL,
    occasion TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    PRIMARY KEY (player, occasion)
) WITHOUT ROWID;
