package dev.irmill.pipeline;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A kind of machine that has a back end. */
public enum Target {
    X86_64(".o"),
    AMDGPU(".hsaco");

    private final String objectSuffix;

    Target(String objectSuffix) {
        this.objectSuffix = objectSuffix;
    }

    public String objectSuffix() {
        return objectSuffix;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The target that a user named; an {@link IllegalArgumentException} lists the choices. */
    public static Target ofLabel(String label) {
        for (Target target : values()) {
            if (target.label().equals(label)) {
                return target;
            }
        }
        throw new IllegalArgumentException("unknown target '" + label + "': choose x86_64 or amdgpu");
    }

    /** The target that compiles for a triple, if there is one. A module without a triple is for x86-64. */
    public static @Nullable Target ofTriple(String triple) {
        String architecture = triple.split("-", 2)[0];
        return switch (architecture) {
            case "", "x86_64", "amd64" -> X86_64;
            case "amdgcn" -> AMDGPU;
            default -> null;
        };
    }
}
