package dev.irmill.opt.machine;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import java.util.Map;
import java.util.Objects;

/**
 * What of the processor a function may use, by its attributes.
 *
 * @param features a set of {@link Feature}s
 * @param implicitVectors whether vector registers may carry what the source has as integers or bytes
 */
public record Subtarget(long features, boolean implicitVectors) {
    private static final int SSE_BITS = 128;

    /** The processor is for a function that names none. */
    public static Subtarget of(AttributeSet attributes, String processor) {
        String own = attributes.string("target-cpu");
        long features = Processors.featuresOf(own == null || own.isEmpty() ? processor : own);
        Map<String, Boolean> listed =
                Features.parse(Objects.requireNonNullElse(attributes.string("target-features"), ""));
        for (Map.Entry<String, Boolean> entry : listed.entrySet()) {
            boolean losesSse = entry.getKey().equals("sse") && !entry.getValue();
            Feature feature = losesSse ? Feature.SSE2 : Feature.named(entry.getKey());
            if (feature != null) {
                features = entry.getValue() ? feature.addedTo(features) : feature.removedFrom(features);
            }
        }
        if ((features & Feature.SSE4_2.bit()) != 0 && listed.getOrDefault("crc32", true)) {
            features = Feature.CRC32.addedTo(features); // some front ends count it as a part of SSE4.2
        }
        if (listed.getOrDefault("soft-float", false) || "true".equals(attributes.string("use-soft-float"))) {
            features = Feature.X87.removedFrom(Feature.SSE2.removedFrom(features));
        }
        return new Subtarget(features, (features & Feature.SSE2.bit()) != 0 && !attributes.has(Attr.NOIMPLICITFLOAT));
    }

    public boolean has(Feature feature) {
        return (features & feature.bit()) != 0;
    }

    public boolean x87() {
        return has(Feature.X87);
    }

    public boolean hasSse() {
        return has(Feature.SSE2);
    }

    public boolean hasAvx() {
        return has(Feature.AVX);
    }

    /** The width of the widest vector register; 0 if there is none. */
    public int vectorBits() {
        if (hasAvx()) {
            return has(Feature.AVX512F) ? 4 * SSE_BITS : 2 * SSE_BITS;
        }
        return hasSse() ? SSE_BITS : 0;
    }

    /** The most lanes that a mask register holds; 0 if there is none. */
    public int maskLanes() {
        if (has(Feature.AVX512F)) {
            return has(Feature.AVX512BW) ? Long.SIZE : Short.SIZE;
        }
        return 0;
    }
}
