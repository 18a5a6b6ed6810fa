-- A row that fits into a page stays whole. Compressing it, or moving a part elsewhere, costs more than it saves.
ALTER TABLE blob SET (toast_tuple_target = 8160);
ALTER TABLE stage_result SET (toast_tuple_target = 8160);

-- No condition looks at these columns, and sorting samples of them is most of what ANALYZE does.
ALTER TABLE blob ALTER data SET STATISTICS 0;
ALTER TABLE blob_chunk ALTER data SET STATISTICS 0;
ALTER TABLE claim ALTER hashes SET STATISTICS 0;
ALTER TABLE outbox ALTER source SET STATISTICS 0;
ALTER TABLE module ALTER source SET STATISTICS 0, ALTER error_trace SET STATISTICS 0;
ALTER TABLE upload_part
    ALTER names SET STATISTICS 0, ALTER sources SET STATISTICS 0,
    ALTER sizes SET STATISTICS 0, ALTER weights SET STATISTICS 0;
ALTER TABLE stage_result
    ALTER ll SET STATISTICS 0, ALTER obj SET STATISTICS 0, ALTER asm SET STATISTICS 0, ALTER log SET STATISTICS 0,
    ALTER pass_list SET STATISTICS 0, ALTER passes SET STATISTICS 0, ALTER trails SET STATISTICS 0;

-- Results that are on the bus are in a form that is no longer read, so their modules are sent again.
UPDATE outbox SET sent_at = NULL, sends = 0 WHERE sent_at IS NOT NULL;
