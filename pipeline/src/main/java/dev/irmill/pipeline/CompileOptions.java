package dev.irmill.pipeline;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.CompileException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a batch is compiled. Values that make no sense raise an {@link IllegalArgumentException} worded for the user.
 *
 * @param level 0, 1 or 2, and 3 with a toolchain; it holds for the back end even if passes are given
 * @param passes the mid-level passes; null for those of the level
 * @param target null to go by each module's triple
 * @param mcpu empty for the target's default
 * @param cache whether results of earlier batches may be used
 * @param toolchain the name of a registered LLVM installation; empty for irmill's own compiler
 */
public record CompileOptions(
        int level,
        @Nullable String passes,
        @Nullable Target target,
        String mcpu,
        Set<ArtifactKind> emit,
        boolean cache,
        String toolchain) {
    private static final Pattern PROCESSOR = Pattern.compile("([A-Za-z0-9][\\w.+:-]{0,63})?");
    private static final Pattern TOOLCHAIN = Pattern.compile("[a-z0-9]{0,40}");

    /** {@code -O2} objects for each module's own target. */
    public static final CompileOptions DEFAULT =
            new CompileOptions(2, null, null, "", Set.of(ArtifactKind.OBJ), true, "");

    public CompileOptions {
        if (!TOOLCHAIN.matcher(toolchain).matches()) {
            throw new IllegalArgumentException("a toolchain's name has only lower-case letters and digits");
        }
        if (level < 0 || level > (toolchain.isEmpty() ? 2 : 3)) {
            throw new IllegalArgumentException("the level must be 0, 1 or 2, or 3 with a toolchain");
        }
        if (!PROCESSOR.matcher(mcpu).matches()) {
            throw new IllegalArgumentException("'" + mcpu + "' is not a processor's name");
        }
        if (emit.isEmpty() || emit.contains(ArtifactKind.SOURCE)) {
            throw new IllegalArgumentException("emit one or more of obj, asm, ll and log");
        }
        emit = Collections.unmodifiableSet(EnumSet.copyOf(emit));
    }

    public boolean emits(ArtifactKind kind) {
        return emit.contains(kind);
    }

    public boolean needsBackEnd() {
        return emits(ArtifactKind.OBJ) || emits(ArtifactKind.ASM);
    }

    /** The same options, emitting those kinds as well. */
    public CompileOptions alsoEmitting(ArtifactKind... kinds) {
        Set<ArtifactKind> all = EnumSet.copyOf(emit);
        all.addAll(List.of(kinds));
        return new CompileOptions(level, passes, target, mcpu, all, cache, toolchain);
    }

    public CodegenOptions forBackEnd() {
        return new CodegenOptions(
                level, mcpu, /* positionIndependent= */ true, emits(ArtifactKind.OBJ), emits(ArtifactKind.ASM));
    }

    /** The target whose back end compiles a module with this triple; null if none is wanted. */
    public @Nullable Target backEndFor(String triple) {
        if (!needsBackEnd()) {
            return null;
        }
        Target own = Target.ofTriple(triple);
        if (own == null) {
            throw CompileException.unsupported(
                    "no back end for the triple '" + triple + "': the targets are x86_64 and amdgpu");
        }
        if (target != null && target != own && !triple.isEmpty()) {
            throw CompileException.unsupported(
                    "a module for '" + triple + "' cannot be compiled for the target " + target.label());
        }
        return Objects.requireNonNullElse(target, own);
    }
}
