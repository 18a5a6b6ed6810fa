package dev.irmill.amdgpu.emulator;

import java.util.ArrayList;
import java.util.List;

/** The first processors of gfx11 do not wait for a transcendental result. */
final class Gfx11Pipeline implements Pipeline {
    /** A transcendental result, with the counts of instructions when it was issued. */
    private record Recent(Term register, int issued, int transcendentals) {}

    private final Wave wave;
    private final List<Recent> recent = new ArrayList<>();
    private int issued;
    private int transcendentals;

    Gfx11Pipeline(Wave wave) {
        this.wave = wave;
    }

    @Override
    public void observe(Statement statement) {
        if (!statement.isVector()) {
            // A memory instruction implies a wait for all results.
            if (statement.modifier("depctr_va_vdst", 1) == 0
                    || !statement.mnemonic().startsWith("s_")) {
                recent.clear();
            }
            return;
        }
        recent.removeIf(result -> issued - result.issued > 5 || transcendentals - result.transcendentals > 1);
        for (Recent result : recent) {
            Fault.unless(
                    !Pipeline.overlap(List.of(result.register), wave.read),
                    "hazard: a transcendental result is read too soon");
        }
        issued++;
        if (wave.chip.isEarlyGfx11() && Pipeline.isTranscendental(statement)) {
            recent.add(new Recent(statement.term(0), issued, ++transcendentals));
        }
    }
}
