package dev.irmill.amdgpu.abi;

import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What a kernel's attributes say of how it runs.
 *
 * @param largestGroup the most work-items that a group may have
 * @param computeUnits how many a work-group may span: the two of a work-group processor, or one under {@code cumode}
 * @param vectorLimit the VGPRs that a wave may use
 * @param reservedLds the bytes at the start of LDS that an earlier tool has laid out
 */
public record KernelSettings(FloatMode mode, int largestGroup, int computeUnits, int vectorLimit, int reservedLds) {
    private static final int LARGEST_GROUP = 1024;
    private static final String GROUP_SIZE = "amdgpu-flat-work-group-size";

    public static KernelSettings of(Function kernel, Processor processor) {
        List<Long> sizes = numbers(kernel, GROUP_SIZE);
        if (!sizes.isEmpty() && (sizes.size() != 2 || sizes.get(1) < 1 || sizes.get(1) > LARGEST_GROUP)) {
            throw malformed(kernel, GROUP_SIZE, "two numbers up to " + LARGEST_GROUP);
        }
        int largestGroup = sizes.isEmpty() ? LARGEST_GROUP : sizes.get(1).intValue();
        String features =
                Objects.requireNonNullElse(kernel.attributes().function().string("target-features"), "");
        int units = features.lastIndexOf("+cumode") > features.lastIndexOf("-cumode") ? 1 : 2;

        int waves = Math.max(processor.wavesToHold(largestGroup, units), first(kernel, "amdgpu-waves-per-eu"));
        int limit = processor.vectorLimit(Math.min(waves, processor.wavesPerSimd()));
        int asked = first(kernel, "amdgpu-num-vgpr");
        if (asked > 0) {
            // No wave gets less than a granule, so a smaller number would save nothing.
            limit = Math.min(limit, Math.max(asked, processor.vectorGranule()));
        }
        return new KernelSettings(FloatMode.of(kernel), largestGroup, units, limit, first(kernel, "amdgpu-lds-size"));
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
