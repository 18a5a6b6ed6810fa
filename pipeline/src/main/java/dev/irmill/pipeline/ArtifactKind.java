package dev.irmill.pipeline;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is kept of a module. */
public enum ArtifactKind {
    /** The bytes that were submitted. */
    SOURCE,
    /** The optimized IR, as text. */
    LL,
    OBJ,
    ASM,
    /** The pass log, as JSON Lines. */
    LOG;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** What follows a module's stem in the name of its file. The target matters for objects alone. */
    public String suffix(@Nullable Target target) {
        return switch (this) {
            case SOURCE -> ".source";
            case LL -> ".ll";
            case OBJ -> Objects.requireNonNullElse(target, Target.X86_64).objectSuffix();
            case ASM -> ".s";
            case LOG -> ".passes.jsonl";
        };
    }

    /** The kind that a user named; an {@link IllegalArgumentException} lists the choices. */
    public static ArtifactKind ofLabel(String label) {
        for (ArtifactKind kind : values()) {
            if (kind.label().equals(label)) {
                return kind;
            }
        }
        throw new IllegalArgumentException("unknown artifact kind '" + label + "': choose obj, asm, ll or log");
    }

    /** Reads a list such as {@code obj,ll}. */
    public static Set<ArtifactKind> parseList(String labels) {
        Set<ArtifactKind> kinds = EnumSet.noneOf(ArtifactKind.class);
        for (String label : labels.split(",", -1)) {
            kinds.add(ofLabel(label.strip()));
        }
        return kinds;
    }

    /** The list that {@link #parseList} reads. */
    public static String formatList(Set<ArtifactKind> kinds) {
        return kinds.stream().sorted().map(ArtifactKind::label).collect(Collectors.joining(","));
    }
}
