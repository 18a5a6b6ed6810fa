-- A blob's bytes are in its row and blob_chunk, or else in a pack: an object in a bucket.
ALTER TABLE blob
    ADD claims        integer NOT NULL DEFAULT 1,   -- how many rows of claim list it
    ADD pack          uuid,
    ADD pack_offset   bigint,
    ADD chunk_lengths integer[],
    ALTER data DROP NOT NULL;

CREATE INDEX blob_by_pack ON blob (pack) WHERE pack IS NOT NULL;

-- Packs that may hold bytes which no blob uses.
CREATE TABLE pack_review (
    pack    uuid PRIMARY KEY,
    writing boolean NOT NULL DEFAULT false,         -- whether its writer may still point blobs to it
    due_at  timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX pack_review_by_time ON pack_review (due_at);

-- Blobs that must stay, and the one holder that they stay for.
CREATE TABLE claim (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    batch_id  bigint,
    upload_id bigint,
    modules   bigint[],                             -- while any of them is in the outbox
    ends_at   timestamptz,
    hashes    bytea[] STORAGE EXTERNAL NOT NULL,    -- distinct
    CHECK (num_nonnulls(batch_id, upload_id, modules, ends_at) = 1)
);

CREATE INDEX claim_by_batch ON claim (batch_id) WHERE batch_id IS NOT NULL;
CREATE INDEX claim_by_upload ON claim (upload_id) WHERE upload_id IS NOT NULL;
CREATE INDEX claim_of_modules ON claim (id) WHERE modules IS NOT NULL;
CREATE INDEX claim_by_end ON claim (ends_at) WHERE ends_at IS NOT NULL;

-- The modules of an upload in progress, a thousand or so to a row.
CREATE TABLE upload_part (
    upload_id bigint NOT NULL,
    position  integer NOT NULL,
    names     text[] STORAGE EXTERNAL NOT NULL,
    sources   bytea[] STORAGE EXTERNAL NOT NULL,
    sizes     bigint[] STORAGE EXTERNAL NOT NULL,
    weights   bigint[] STORAGE EXTERNAL NOT NULL,
    PRIMARY KEY (upload_id, position)
);

-- Batches whose own row is gone, and whose modules, results and claims are being removed.
CREATE TABLE deleted_batch (
    id bigint PRIMARY KEY
);

ALTER TABLE module DROP CONSTRAINT module_batch_id_fkey;
CREATE INDEX module_by_frontend_result ON module (frontend_result) WHERE frontend_result IS NOT NULL;
CREATE INDEX batch_by_origin ON batch (retry_of) WHERE retry_of IS NOT NULL;

-- Each result has one batch that claims its blobs: that of the module which made it, whose id is a quarter of the
-- result's, or else the one named here.
CREATE TABLE inherited_result (
    batch_id  bigint NOT NULL,
    result_id bigint NOT NULL,
    PRIMARY KEY (batch_id, result_id)
);

-- The rest gives owners and claims to what is stored already.
SET LOCAL enable_nestloop = off;

INSERT INTO inherited_result
SELECT min(batch_id), used.id
FROM module, unnest(ARRAY[frontend_result, midend_result, backend_result]) AS used (id)
WHERE used.id IS NOT NULL AND NOT EXISTS (SELECT FROM module AS maker WHERE maker.id = used.id / 4)
GROUP BY used.id;

DELETE FROM stage_result
WHERE NOT EXISTS (SELECT FROM module WHERE module.id = stage_result.id / 4)
  AND NOT EXISTS (SELECT FROM inherited_result WHERE result_id = stage_result.id);

-- A running batch also claims all that was stored since it began, as reports on that may be under way.
WITH owned AS (
    SELECT coalesce(maker.batch_id, heir.batch_id) AS batch_id, unnest(ARRAY[ll, obj, asm, log]) AS hash
    FROM stage_result
    LEFT JOIN module AS maker ON maker.id = stage_result.id / 4
    LEFT JOIN inherited_result AS heir ON heir.result_id = stage_result.id
), needed AS (
    SELECT batch_id, hash FROM owned
    UNION SELECT batch_id, source FROM module
    UNION SELECT batch.id, hash FROM batch JOIN blob ON touched_at >= created_at WHERE state = 'running'
), numbered AS (
    SELECT batch_id, hash, row_number() OVER (PARTITION BY batch_id) / 1000 AS part
    FROM blob LEFT JOIN needed USING (hash)
)
INSERT INTO claim (batch_id, ends_at, hashes)
SELECT batch_id, CASE WHEN batch_id IS NULL THEN now() END, array_agg(hash) FROM numbered GROUP BY batch_id, part;

UPDATE blob SET claims = counted.claims
FROM (SELECT hash, count(*) AS claims FROM claim, unnest(hashes) AS hash GROUP BY hash HAVING count(*) > 1) AS counted
WHERE blob.hash = counted.hash;

ALTER TABLE blob DROP touched_at;
ALTER TABLE stage_result DROP hand_over;
