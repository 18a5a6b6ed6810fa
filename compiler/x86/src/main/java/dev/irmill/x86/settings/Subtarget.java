package dev.irmill.x86.settings;

import dev.irmill.codegen.demand.Features;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.x86.isa.Feature;
import java.util.Map;
import java.util.Objects;

/**
 * What of the processor a function may use, by its attributes.
 *
 * @param implicitVectors whether vector registers may carry what the source has as integers or bytes
 */
public record Subtarget(VectorLevel vectors, boolean implicitVectors, boolean x87, boolean popcnt) {
    /** The processor is for a function that names none. */
    static Subtarget of(AttributeSet attributes, String processor) {
        String own = attributes.string("target-cpu");
        VectorLevel vectors = Processors.levelOf(own == null || own.isEmpty() ? processor : own);
        Map<String, Boolean> features =
                Features.parse(Objects.requireNonNullElse(attributes.string("target-features"), ""));
        for (Map.Entry<String, Boolean> feature : features.entrySet()) {
            vectors = Processors.apply(vectors, feature.getKey(), feature.getValue());
        }
        boolean soft = features.getOrDefault("soft-float", false) || "true".equals(attributes.string("use-soft-float"));
        vectors = soft ? VectorLevel.NONE : vectors;
        return new Subtarget(
                vectors,
                vectors != VectorLevel.NONE && !attributes.has(Attr.NOIMPLICITFLOAT),
                !soft && features.getOrDefault("x87", true),
                features.getOrDefault("popcnt", false));
    }

    public boolean has(Feature feature) {
        return switch (feature) {
            case BASE -> true;
            case SSE2 -> hasSse();
            case X87 -> x87;
            case POPCNT -> popcnt;
            case AVX -> hasAvx();
        };
    }

    public boolean hasSse() {
        return vectors.has(VectorLevel.SSE2);
    }

    public boolean hasAvx() {
        return vectors.has(VectorLevel.AVX);
    }
}
