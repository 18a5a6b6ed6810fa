-- Each is null in the results that are older than this.
ALTER TABLE stage_result
    ADD outline      bytea STORAGE EXTERNAL,        -- hashes of what the functions' fingerprints leave out
    ADD input_digest bigint,                        -- of the source's variables, declarations and settings
    ADD counters     text;                          -- JSON: a toolchain's statistics, and what its run cost
ALTER TABLE stage_result ALTER outline SET STATISTICS 0, ALTER counters SET STATISTICS 0;

ALTER TABLE batch ADD skipped_names text[] NOT NULL DEFAULT '{}';   -- the first few

-- A module that was shrunk while a test held.
CREATE TABLE reduction (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    batch_id     bigint NOT NULL REFERENCES batch ON DELETE CASCADE,
    module_id    bigint NOT NULL,
    test         text NOT NULL,
    base         bigint,                            -- the other batch of a difference
    function     text,
    created_at   timestamptz NOT NULL DEFAULT now(),
    finding      text NOT NULL,
    input        text NOT NULL,                     -- the kind of artifact that was shrunk
    input_bytes  bigint NOT NULL,
    trials       integer NOT NULL,
    complete     boolean NOT NULL,
    text         bytea NOT NULL
);
CREATE INDEX reduction_by_module ON reduction (batch_id, module_id);
