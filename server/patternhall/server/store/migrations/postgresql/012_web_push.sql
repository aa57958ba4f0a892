CREATE TABLE push_subscriptions (
    endpoint text COLLATE "C" PRIMARY KEY,
    player text COLLATE "C" NOT NULL,
    token text NOT NULL,
    p256dh text NOT NULL,
    auth text NOT NULL,
    site text,
    created_ms bigint NOT NULL
);
CREATE INDEX push_subscriptions_by_player ON push_subscriptions (player);

CREATE TABLE push_marks (
    player text COLLATE "C" NOT NULL,
    occasion text COLLATE "C" NOT NULL,
    at_ms bigint NOT NULL,
    PRIMARY KEY (player, occasion)
);
