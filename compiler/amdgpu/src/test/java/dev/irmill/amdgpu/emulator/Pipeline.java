package dev.irmill.amdgpu.emulator;

import java.util.List;
import java.util.stream.Stream;

/** Watches the instructions of one wave for the hazards that its processor leaves to the code. */
interface Pipeline {
    /** Sees an instruction after it has run, when the wave lists the registers that it read and wrote. */
    void observe(Statement statement);

    static Pipeline of(Wave wave) {
        if (wave.chip.isGfx9()) {
            return new Gfx9Pipeline(wave);
        }
        return wave.chip.isGfx12() ? new Gfx12Pipeline(wave) : new Gfx11Pipeline(wave);
    }

    static boolean isTranscendental(Statement statement) {
        return Stream.of("v_rcp_", "v_rsq_", "v_sqrt_", "v_exp_", "v_log_", "v_sin_", "v_cos_")
                .anyMatch(statement.mnemonic()::startsWith);
    }

    static boolean overlap(List<Term> some, List<Term> others) {
        for (Term term : some) {
            for (Term other : others) {
                if (term.overlaps(other)) {
                    return true;
                }
            }
        }
        return false;
    }
}
