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
 * @param simds how many SIMDs one compute unit has. They share {@code ldsPool}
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
            new Processor("gfx1100", 0x41, 32, 106, 256, 1536, 24, 16, 2, 65_536, 65_536, 262_136, 16, 6);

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

    /** The waves that each SIMD must hold for a work-group to fit so many compute units. */
    public int wavesToHold(int groupSize, int units) {
        return divideUp(divideUp(groupSize, waveSize), units * simds);
    }

    /** The VGPRs that a wave can have if a SIMD is to hold so many. */
    public int vectorLimit(int waves) {
        return Math.min(vectorRegisters, vectorFile / waves / vectorGranule * vectorGranule);
    }

    /** How many waves of a kernel one SIMD can hold, if a work-group spans so many compute units. */
    public int occupancy(int vgprs, int ldsBytes, int groupSize, int units) {
        int byRegisters = vectorFile / (divideUp(Math.max(vgprs, 1), vectorGranule) * vectorGranule);
        int byLds = divideUp(units * ldsPool / Math.max(ldsBytes, 1) * divideUp(groupSize, waveSize), units * simds);
        return Math.min(wavesPerSimd, Math.min(byRegisters, byLds));
    }

    public static int divideUp(int dividend, int divisor) {
        return (dividend + divisor - 1) / divisor;
    }
}
