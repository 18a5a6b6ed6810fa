-- Work on a worker that somebody is waiting for. A row lives no longer than that wait, so it need not survive a crash.
CREATE UNLOGGED TABLE job (
    id            uuid PRIMARY KEY,
    wanted_until  timestamptz NOT NULL,                     -- renewed by whoever waits
    held_until    timestamptz NOT NULL DEFAULT '-infinity', -- renewed by the worker that has it
    runs          integer NOT NULL DEFAULT 0,               -- how often a worker has taken it
    answer        bytea STORAGE EXTERNAL,                   -- zstd of JSON
    error_kind    text,
    error_message text
);
