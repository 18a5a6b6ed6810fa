-- Lists of modules are in order of (batch_id, id), so an index that ends in those gives a page without sorting.
CREATE INDEX module_by_name ON module (name text_pattern_ops, batch_id, id);
CREATE INDEX module_by_target ON module (target, batch_id, id) WHERE target IS NOT NULL;
CREATE INDEX module_by_rare_state ON module (state, batch_id, id) WHERE state IN ('failed', 'cancelled');
CREATE INDEX module_by_error_kind ON module (error_kind, batch_id, id) WHERE error_kind IS NOT NULL;

-- From a function, pass or rule to the results that have it, and from those to their modules.
CREATE INDEX stage_result_by_search_key ON stage_result USING gin (keys);
CREATE INDEX module_by_midend_result ON module (midend_result) WHERE midend_result IS NOT NULL;
CREATE INDEX module_by_backend_result ON module (backend_result) WHERE backend_result IS NOT NULL;

CREATE INDEX batch_by_label ON batch (label, id);
CREATE INDEX batch_by_time ON batch (created_at);
