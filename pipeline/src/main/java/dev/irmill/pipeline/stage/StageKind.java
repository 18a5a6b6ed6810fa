package dev.irmill.pipeline.stage;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The places that a module passes through, in order. It visits one back end at most. */
public enum StageKind {
    FRONTEND,
    MIDEND,
    BACKEND_X86,
    BACKEND_AMDGPU;

    /** The spelling in topics, metrics and the database, such as {@code backend-x86}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static StageKind ofLabel(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** Where a module starts. A toolchain reads its own input, so it has no front end. */
    public static StageKind first(CompileOptions options) {
        return options.toolchain().isEmpty() ? FRONTEND : MIDEND;
    }

    public static StageKind backEndOf(Target target) {
        return target == Target.AMDGPU ? BACKEND_AMDGPU : BACKEND_X86;
    }

    /** What a back end compiles for; null for the other stages. */
    public @Nullable Target target() {
        return switch (this) {
            case FRONTEND, MIDEND -> null;
            case BACKEND_X86 -> Target.X86_64;
            case BACKEND_AMDGPU -> Target.AMDGPU;
        };
    }

    public boolean isBackEnd() {
        return target() != null;
    }

    /** The stage that takes a module with this triple next; null if the module is finished. */
    public @Nullable StageKind next(CompileOptions options, String triple) {
        if (this == FRONTEND) {
            return MIDEND;
        }
        Target backEnd = this == MIDEND ? options.backEndFor(triple) : null;
        return backEnd == null ? null : backEndOf(backEnd);
    }
}
