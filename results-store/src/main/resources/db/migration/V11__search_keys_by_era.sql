-- The second column is a result's era: 4,096 consecutive ids. With it, a search can ask which results of a few eras have
-- a key, however many others have it.
DROP INDEX stage_result_by_search_key;
CREATE INDEX stage_result_by_search_key ON stage_result USING gin (keys, (ARRAY[id >> 12]));
