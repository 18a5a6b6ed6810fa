package dev.irmill.amdgpu.isa;

import static dev.irmill.amdgpu.isa.Generation.CDNA2;
import static dev.irmill.amdgpu.isa.Generation.CDNA3;
import static dev.irmill.amdgpu.isa.Generation.RDNA3;
import static dev.irmill.amdgpu.isa.Generation.RDNA4;
import static dev.irmill.amdgpu.isa.Processor.Erratum.EARLY_PRODUCT;
import static dev.irmill.amdgpu.isa.Processor.Erratum.FEW_INITIAL_SGPRS;
import static dev.irmill.amdgpu.isa.Processor.Erratum.LAST_SHIFT_REGISTER;
import static dev.irmill.amdgpu.isa.Processor.Erratum.TRANSCENDENTAL_USE;

import dev.irmill.ir.CompileException;
import java.util.List;
import java.util.Set;

/**
 * What sets one processor apart within its generation.
 *
 * @param machine its number in the ELF header
 * @param vectorFile the VGPRs and AGPRs that the waves of one SIMD share
 * @param vectorGranule how many of them are handed out at a time
 * @param ldsBytes of one compute unit, and the most that a work-group can have
 */
public record Processor(
        String name,
        int machine,
        Generation generation,
        int vectorFile,
        int vectorGranule,
        int ldsBytes,
        Set<Erratum> errata) {

    /** The faults of single processors that code must avoid. */
    public enum Erratum {
        /** A wave that starts with fewer than 16 initialized SGPRs may find them wrong. */
        FEW_INITIAL_SGPRS,
        /** A vector instruction that reads a transcendental result too soon gets the old value. */
        TRANSCENDENTAL_USE,
        /** A 64-bit multiply-add forwards the low word of its result to its own second step. */
        EARLY_PRODUCT,
        /** A 64-bit shift fails if its amount is in the last VGPR that the wave was given. */
        LAST_SHIFT_REGISTER
    }

    /** The VGPRs that an instruction can name. */
    public static final int VECTOR_REGISTERS = 256;

    /** VCC, the replay mask and the address of scratch, which on CDNA follow the numbered SGPRs. */
    public static final int SPECIAL_SGPRS = 6;

    private static final int SCALAR_FILE = 800;
    private static final int SCALAR_GRANULE = 16;
    private static final int KB = 1024;

    /** A generic processor has the fewest registers and all the errata of those that run its code. */
    public static final List<Processor> ALL = List.of(
            row("gfx90a", 0x3f, CDNA2, 512, 8, 64, LAST_SHIFT_REGISTER),
            row("gfx942", 0x4c, CDNA3, 512, 8, 64),
            row("gfx950", 0x4f, CDNA3, 512, 8, 160),
            row("gfx1100", 0x41, RDNA3, 1536, 24, 64, TRANSCENDENTAL_USE, EARLY_PRODUCT, FEW_INITIAL_SGPRS),
            row("gfx1101", 0x46, RDNA3, 1536, 24, 64, TRANSCENDENTAL_USE, EARLY_PRODUCT),
            row("gfx1102", 0x47, RDNA3, 1024, 16, 64, TRANSCENDENTAL_USE, EARLY_PRODUCT, FEW_INITIAL_SGPRS),
            row("gfx1103", 0x44, RDNA3, 1024, 16, 64, TRANSCENDENTAL_USE, EARLY_PRODUCT),
            row("gfx1150", 0x43, RDNA3, 1024, 16, 64),
            row("gfx1151", 0x4a, RDNA3, 1536, 24, 64),
            row("gfx1152", 0x55, RDNA3, 1024, 16, 64),
            row("gfx1153", 0x58, RDNA3, 1024, 16, 64),
            row("gfx11-generic", 0x54, RDNA3, 1024, 16, 64, TRANSCENDENTAL_USE, EARLY_PRODUCT, FEW_INITIAL_SGPRS),
            row("gfx1200", 0x48, RDNA4, 1536, 24, 64),
            row("gfx1201", 0x4e, RDNA4, 1536, 24, 64),
            row("gfx12-generic", 0x59, RDNA4, 1536, 24, 64));

    public static final Processor DEFAULT = named("gfx1100");

    private static Processor row(
            String name, int machine, Generation generation, int file, int granule, int ldsKb, Erratum... errata) {
        return new Processor(name, machine, generation, file, granule, ldsKb * KB, Set.of(errata));
    }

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

    public boolean has(Erratum erratum) {
        return errata.contains(erratum);
    }

    public boolean has(Op op) {
        return op.existsOn(generation);
    }

    /** Whether it stands for all of a family. */
    public boolean isGeneric() {
        return name.endsWith("-generic");
    }

    public int waveSize() {
        return generation.waveSize();
    }

    /** The waves that each SIMD must hold for a work-group to fit so many compute units. */
    public int wavesToHold(int groupSize, int units) {
        return divideUp(divideUp(groupSize, waveSize()), units * generation.simds());
    }

    /** The VGPRs and AGPRs together that a wave can have if a SIMD is to hold so many. */
    public int vectorBudget(int waves) {
        int share = vectorFile / waves / vectorGranule * vectorGranule;
        return generation.isCdna() ? share : Math.min(VECTOR_REGISTERS, share);
    }

    /** The numbered SGPRs that a wave can have then. On RDNA every wave gets them all. */
    public int scalarBudget(int waves) {
        int share = SCALAR_FILE / waves / SCALAR_GRANULE * SCALAR_GRANULE - SPECIAL_SGPRS;
        return generation.isCdna() ? Math.min(generation.scalarRegisters(), share) : generation.scalarRegisters();
    }

    /** How many waves of a kernel one SIMD can hold, if a work-group spans so many compute units. */
    public int occupancy(int sgprs, int vgprs, int ldsUsed, int groupSize, int units) {
        int byVectors = vectorFile / (divideUp(Math.max(vgprs, 1), vectorGranule) * vectorGranule);
        int byScalars =
                generation.isCdna() ? SCALAR_FILE / (divideUp(sgprs, SCALAR_GRANULE) * SCALAR_GRANULE) : byVectors;
        int groups = units * ldsBytes / Math.max(ldsUsed, 1);
        int byLds = divideUp(groups * divideUp(groupSize, waveSize()), units * generation.simds());
        return Math.min(Math.min(generation.wavesPerSimd(), byLds), Math.min(byVectors, byScalars));
    }

    public static int divideUp(int dividend, int divisor) {
        return (dividend + divisor - 1) / divisor;
    }

    @Override
    public String toString() {
        return name;
    }
}
