-- The AMDGPU back end's "branch-folding" is now "branch-folder", as on x86-64. These are the two names' search keys.
UPDATE stage_result
SET keys = array_replace(keys, (281268790728631883)::bigint, (-3881088498498774842)::bigint)
WHERE keys @> ARRAY[(281268790728631883)::bigint];
