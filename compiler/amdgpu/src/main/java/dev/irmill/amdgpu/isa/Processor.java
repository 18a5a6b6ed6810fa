package dev.irmill.amdgpu.isa;

import dev.irmill.ir.CompileException;
import java.util.List;

/**
 * What sets one processor apart, beside its instruction table.
 *
 * @param elfFlags its number in the ELF header
 * @param scalarRegisters those that a wave can name, not counting VCC
 * @param vectorFile the VGPRs that the waves of one SIMD share
 * @param vectorGranule how many of them are handed out at a time
 * @param simds how many SIMDs run the waves of one work-group, and share {@code ldsPool}
 * @param leastInitializedSgprs a wave that starts with fewer may find them wrong
 * @param transcendentalDelay the vector instructions that must stand between a transcendental and its user
 */
public record Processor(
        String name,
        int elfFlags,
        int waveSize,
        int scalarRegisters,
        int vectorRegisters,
        int vectorFile,
        int vectorGranule,
        int wavesPerSimd,
        int simds,
        int ldsPerGroup,
        int ldsPool,
        int scratchPerLane,
        int leastInitializedSgprs,
        int transcendentalDelay) {
    public static final Processor GFX1100 =
            new Processor("gfx1100", 0x41, 32, 106, 256, 1536, 24, 16, 4, 65_536, 131_072, 262_136, 16, 6);

    private static final List<Processor> ALL = List.of(GFX1100);

    public static Processor named(String name) {
        for (Processor processor : ALL) {
            if (processor.name.equals(name)) {
                return processor;
            }
        }
        List<String> known = ALL.stream().map(Processor::name).toList();
        throw CompileException.unsupported("the processor " + name
                + " is not supported: the AMDGPU back end compiles for " + String.join(", ", known));
    }

    public String targetId() {
        return "amdgcn-amd-amdhsa--" + name;
    }

    /** The VGPRs that a wave can have if all of a work-group of this size is to fit. */
    public int vectorLimit(int groupSize) {
        int waves = divideUp(divideUp(groupSize, waveSize), simds);
        return Math.min(vectorRegisters, vectorFile / waves / vectorGranule * vectorGranule);
    }

    /** How many waves of a kernel one SIMD can hold. */
    public int occupancy(int vgprs, int ldsBytes, int groupSize) {
        int byRegisters = vectorFile / (divideUp(Math.max(vgprs, 1), vectorGranule) * vectorGranule);
        int byLds = divideUp(ldsPool / Math.max(ldsBytes, 1) * divideUp(groupSize, waveSize), simds);
        return Math.min(wavesPerSimd, Math.min(byRegisters, byLds));
    }

    public static int divideUp(int dividend, int divisor) {
        return (dividend + divisor - 1) / divisor;
    }
}
