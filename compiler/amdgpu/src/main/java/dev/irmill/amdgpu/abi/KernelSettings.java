package dev.irmill.amdgpu.abi;

import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * What a kernel's attributes say of how it runs.
 *
 * @param largestGroup the most work-items that a group may have
 * @param computeUnits how many a work-group may span: the two of a work-group processor, or one under {@code cumode}
 * @param scalarLimit the numbered SGPRs that a wave may use
 * @param vectorLimit the VGPRs
 * @param accumulatorLimit the AGPRs, which are there only when all VGPRs are
 * @param reservedLds the bytes at the start of LDS that an earlier tool has laid out
 */
public record KernelSettings(
        FloatMode mode,
        int largestGroup,
        int computeUnits,
        int scalarLimit,
        int vectorLimit,
        int accumulatorLimit,
        int reservedLds) {
    private static final int LARGEST_GROUP = 1024;

    /** The fewest registers of a bank that leave room for the widest instruction, with all its operands reloaded. */
    private static final int FEWEST_REGISTERS = 32;

    private static final String GROUP_SIZE = "amdgpu-flat-work-group-size";

    public static KernelSettings of(Function kernel, Processor processor) {
        List<Long> sizes = numbers(kernel, GROUP_SIZE);
        if (!sizes.isEmpty() && (sizes.size() != 2 || sizes.get(1) < 1 || sizes.get(1) > LARGEST_GROUP)) {
            throw malformed(kernel, GROUP_SIZE, "two numbers up to " + LARGEST_GROUP);
        }
        int largestGroup = sizes.isEmpty() ? LARGEST_GROUP : sizes.get(1).intValue();
        String features =
                Objects.requireNonNullElse(kernel.attributes().function().string("target-features"), "");
        Generation generation = processor.generation();
        int units = generation.isCdna() || features.lastIndexOf("+cumode") > features.lastIndexOf("-cumode") ? 1 : 2;
        int wanted = Math.max(processor.wavesToHold(largestGroup, units), first(kernel, "amdgpu-waves-per-eu"));
        int waves = Math.min(wanted, generation.wavesPerSimd());
        int scalars = processor.scalarBudget(waves);
        if (generation.isCdna()) {
            scalars = bounded(scalars, first(kernel, "amdgpu-num-sgpr"), Processor.SPECIAL_SGPRS);
        }
        int budget = bounded(processor.vectorBudget(waves), first(kernel, "amdgpu-num-vgpr"), 0);
        int vectors = Math.min(budget, Processor.VECTOR_REGISTERS);
        // KernelCode declares a register behind the last one that is used, which must fit too.
        int spare = processor.has(Processor.Erratum.LAST_SHIFT_REGISTER) ? 1 : 0;
        return new KernelSettings(
                FloatMode.of(kernel, generation),
                largestGroup,
                units,
                scalars,
                vectors - spare,
                budget - vectors,
                first(kernel, "amdgpu-lds-size"));
    }

    /** With at least the registers that calls need. */
    public KernelSettings forCalls() {
        return new KernelSettings(
                mode,
                largestGroup,
                computeUnits,
                Math.max(scalarLimit, Convention.FEWEST_REGISTERS),
                Math.max(vectorLimit, Convention.FEWEST_REGISTERS),
                accumulatorLimit,
                reservedLds);
    }

    /** Those of a function, which must fit into any of these kernels. */
    public static KernelSettings within(Collection<KernelSettings> kernels) {
        KernelSettings first = kernels.iterator().next();
        int scalars =
                kernels.stream().mapToInt(KernelSettings::scalarLimit).min().orElseThrow();
        int vectors =
                kernels.stream().mapToInt(KernelSettings::vectorLimit).min().orElseThrow();
        return new KernelSettings(first.mode, LARGEST_GROUP, first.computeUnits, scalars, vectors, 0, 0).forCalls();
    }

    private static int bounded(int budget, int asked, int reserved) {
        return asked > 0 ? Math.min(budget, Math.max(asked - reserved, FEWEST_REGISTERS)) : budget;
    }

    /** The numbers that an attribute lists with commas; none if it is absent. */
    public static List<Long> numbers(Function kernel, String attribute) {
        String text = kernel.attributes().function().string(attribute);
        if (text == null) {
            return List.of();
        }
        List<Long> numbers = new ArrayList<>();
        for (String number : text.split(",", -1)) {
            if (!number.strip().matches("\\d{1,10}")) {
                throw malformed(kernel, attribute, "numbers with commas between them");
            }
            numbers.add(Long.parseLong(number.strip()));
        }
        return numbers;
    }

    /** The first of them, or 0. */
    static int first(Function kernel, String attribute) {
        List<Long> numbers = numbers(kernel, attribute);
        return numbers.isEmpty() ? 0 : (int) Math.min(numbers.get(0), Integer.MAX_VALUE);
    }

    private static CompileException malformed(Function kernel, String attribute, String form) {
        String text = kernel.attributes().function().string(attribute);
        return CompileException.invalid(
                "\"" + attribute + "\" of " + kernel + " must be " + form + ", not \"" + text + "\"");
    }

    /** Whether a work-group may span both compute units of its processor. */
    public boolean spansProcessor() {
        return computeUnits > 1;
    }
}
