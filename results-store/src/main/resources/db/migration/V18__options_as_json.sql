-- A batch's options are one object, keyed by their labels, so that a new option needs no column.
ALTER TABLE batch ADD options jsonb;

UPDATE batch SET options = jsonb_build_object(
    'opt', opt, 'passes', passes, 'target', target, 'mcpu', mcpu, 'emit', emit, 'cache', cache, 'toolchain', toolchain);

ALTER TABLE batch
    ALTER options SET NOT NULL,
    DROP opt, DROP passes, DROP target, DROP mcpu, DROP emit, DROP cache, DROP toolchain;
