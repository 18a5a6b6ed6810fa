-- Content-addressed bytes, as zstd chunks. The first chunk stands here, since most blobs have no other.
CREATE TABLE blob (
    hash       bytea PRIMARY KEY,                   -- SHA-256 of the uncompressed bytes
    size       bigint NOT NULL,                     -- uncompressed
    touched_at timestamptz NOT NULL DEFAULT now(),  -- when it was last stored; the collector spares recent ones
    data       bytea STORAGE EXTERNAL NOT NULL      -- EXTERNAL: PostgreSQL need not try to compress it again
);

CREATE TABLE blob_chunk (
    hash     bytea NOT NULL REFERENCES blob ON DELETE CASCADE,
    position integer NOT NULL,                      -- from 1
    data     bytea STORAGE EXTERNAL NOT NULL,
    PRIMARY KEY (hash, position)
);

-- Whoever changes a batch's modules or outbox rows locks this row first.
CREATE TABLE batch (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    label           text NOT NULL,
    state           text NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'done', 'cancelled')),
    created_at      timestamptz NOT NULL DEFAULT now(),
    finished_at     timestamptz,
    idempotency_key text UNIQUE,
    retry_of        bigint REFERENCES batch ON DELETE SET NULL,

    opt             integer NOT NULL,
    passes          text,
    target          text,
    mcpu            text NOT NULL,
    emit            text NOT NULL,
    cache           boolean NOT NULL,
    toolchain       text NOT NULL,                  -- empty for irmill's own compiler

    total           integer NOT NULL,
    succeeded       integer NOT NULL DEFAULT 0,
    failed          integer NOT NULL DEFAULT 0,
    cancelled       integer NOT NULL DEFAULT 0,
    cached          integer NOT NULL DEFAULT 0,
    skipped         integer NOT NULL DEFAULT 0,     -- files of the upload that were not modules
    CHECK (succeeded + failed + cancelled <= total AND cached <= succeeded)
);

CREATE INDEX batch_running ON batch (id) WHERE state = 'running';

-- What one stage made of one module. This is also the cache: a later module with the same key points to the same row.
CREATE TABLE stage_result (
    id                  bigint PRIMARY KEY,
    key                 bytea NOT NULL,             -- a hash of stage, build, input and options
    stage               text NOT NULL,
    build               text NOT NULL,
    triple              text NOT NULL,
    nanos               bigint NOT NULL,
    warnings            text[],                     -- null if there are none

    -- Blobs. The collector holds these references: foreign keys would need an index on each.
    hand_over           bytea,
    ll                  bytea,
    obj                 bytea,
    asm                 bytea,
    log                 bytea,

    -- The summary of the pass log.
    functions           integer NOT NULL,
    instructions_before bigint NOT NULL,
    instructions_after  bigint NOT NULL,
    code_size           bigint NOT NULL,
    spills              bigint NOT NULL,
    vgprs               integer NOT NULL,
    sgprs               integer NOT NULL,
    digest              bigint NOT NULL,
    pass_list           text NOT NULL,
    passes              text NOT NULL,              -- JSON: each pass's totals
    keys                bigint[] STORAGE EXTERNAL NOT NULL,
    trails              bytea STORAGE EXTERNAL NOT NULL
);

CREATE INDEX stage_result_by_key ON stage_result (key, id);

CREATE TABLE module (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    batch_id          bigint NOT NULL REFERENCES batch ON DELETE CASCADE,
    name              text NOT NULL,
    source            bytea,                        -- a blob; null if the module was over the size limit
    source_size       bigint NOT NULL,
    weight            bigint NOT NULL,              -- the size that it has, or would have, as text
    state             text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'succeeded', 'failed', 'cancelled')),
    cached            boolean NOT NULL DEFAULT false,
    finished_at       timestamptz,
    target            text,                         -- null unless a back end made its code

    frontend_result   bigint,
    midend_result     bigint,
    backend_result    bigint,

    error_kind        text,
    error_message     text,
    error_line        integer,
    error_column      integer,
    error_source_line text,
    error_trace       text
);

CREATE INDEX module_by_batch ON module (batch_id, id);

-- A row for each pending module. It is made with the batch, and deleting it is the right to record the module's end.
CREATE TABLE outbox (
    module_id bigint PRIMARY KEY,
    batch_id  bigint NOT NULL,
    source    bytea NOT NULL,
    weight    bigint NOT NULL,
    large     boolean NOT NULL,
    rank      bigint NOT NULL,                      -- the order of sending within the batch and size
    sends     integer NOT NULL DEFAULT 0,
    sent_at   timestamptz                           -- null while it waits to be sent
) WITH (autovacuum_vacuum_scale_factor = 0.02);

CREATE INDEX outbox_waiting ON outbox (batch_id, large, rank) WHERE sent_at IS NULL;
CREATE INDEX outbox_sent ON outbox (batch_id, large) WHERE sent_at IS NOT NULL;

-- The Kafka cluster that holds what the outbox counts as sent.
CREATE TABLE bus (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    cluster_id text NOT NULL
);

-- Uploads in progress. Their blobs are stored before any module refers to them.
CREATE TABLE upload (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    started_at timestamptz NOT NULL DEFAULT now(),
    alive_at   timestamptz NOT NULL DEFAULT now()
);

-- Written by workers: each stage of each live process.
CREATE TABLE worker (
    process    uuid NOT NULL,
    stage      text NOT NULL,
    toolchain  text NOT NULL,
    build      text NOT NULL,
    threads    integer NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    signed_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (process, stage, toolchain)
);

-- Written by workers: runs of a suspect module that began and did not end.
CREATE TABLE attempt (
    module_id  bigint NOT NULL,
    stage      text NOT NULL,
    unfinished integer NOT NULL DEFAULT 1,
    PRIMARY KEY (module_id, stage)
);
