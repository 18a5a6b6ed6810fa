package dev.irmill.amdgpu.hazard;

import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.WaveCode;

/** Pads allocated code against the hazards of its processor. */
public final class Hazards {
    private Hazards() {}

    public static void pad(WaveCode wave) {
        switch (wave.generation()) {
            case CDNA2, CDNA3 -> IdleSlots.pad(wave);
            case RDNA3 -> {
                if (wave.processor().has(Processor.Erratum.TRANSCENDENTAL_USE)) {
                    TranscendentalUse.pad(wave);
                }
            }
            case RDNA4 -> ScalarForwarding.pad(wave);
        }
    }
}
