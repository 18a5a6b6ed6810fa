-- JSON: the functions that the prover refuted. Null if there are none, or if it was not asked.
ALTER TABLE stage_result ADD refutations text;
ALTER TABLE stage_result ALTER refutations SET STATISTICS 0;
