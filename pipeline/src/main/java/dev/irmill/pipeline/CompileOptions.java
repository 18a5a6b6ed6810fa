package dev.irmill.pipeline;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.CompileException;
import dev.irmill.opt.Level;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a batch is compiled: a value for each {@link BatchOption}. Values that make no sense raise an {@link
 * IllegalArgumentException} worded for the user. In JSON it is an object with each option's label as a key.
 */
public final class CompileOptions {
    /** The processor of the machine on which a user types a command. No other machine may give it a meaning. */
    public static final String NATIVE = "native";

    /** {@code -O2} objects for each module's own target. */
    public static final CompileOptions DEFAULT = of(Map.of());

    private final Map<BatchOption, @Nullable Object> values;
    private final Set<ArtifactKind> emit;

    private CompileOptions(Map<BatchOption, @Nullable Object> values) {
        this.values = values;
        this.emit = Collections.unmodifiableSet(ArtifactKind.parseList(text(BatchOption.EMIT)));
        if (emit.contains(ArtifactKind.SOURCE)) {
            throw new IllegalArgumentException("emit one or more of obj, asm, ll and log");
        }
    }

    /** Reads values by their options' labels. An option that has none gets its default. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static CompileOptions of(Map<String, ? extends @Nullable Object> spelled) {
        Map<BatchOption, @Nullable Object> values = new EnumMap<>(BatchOption.class);
        for (BatchOption option : BatchOption.values()) {
            values.put(option, option.read(spelled.get(option.label())));
        }
        return new CompileOptions(values);
    }

    /** What {@link #of} reads. */
    @JsonValue
    public Map<String, @Nullable Object> spelled() {
        Map<String, @Nullable Object> spelled = new LinkedHashMap<>();
        values.forEach((option, value) -> spelled.put(option.label(), value));
        return spelled;
    }

    public CompileOptions with(BatchOption option, @Nullable Object value) {
        Map<BatchOption, @Nullable Object> changed = new EnumMap<>(values);
        changed.put(option, option.read(value));
        return new CompileOptions(changed);
    }

    /** An option's value as text; empty if it has none. */
    public String text(BatchOption option) {
        return Objects.toString(values.get(option), "");
    }

    public boolean isOn(BatchOption toggle) {
        return Boolean.TRUE.equals(values.get(toggle));
    }

    /** The flag of {@code irmill compile} that gives the option its value. */
    public String flag(BatchOption option) {
        return option.flag(values.get(option));
    }

    /** The options that can change an artifact, given the compiler and the level, and are not at their defaults. */
    public List<BatchOption> refinements() {
        List<BatchOption> refinements = new ArrayList<>();
        for (BatchOption option : BatchOption.values()) {
            if (option.isRefinement() && !Objects.equals(values.get(option), option.fallback())) {
                refinements.add(option);
            }
        }
        return refinements;
    }

    /** A text that is equal for two batches if their options take this decision alike. */
    public String deciding(Decision decision) {
        StringBuilder settings = new StringBuilder();
        values.forEach((option, value) -> {
            if (value != null && option.decides(decision, this)) {
                settings.append(option.flag(value)).append('\n');
            }
        });
        return settings.toString();
    }

    public Level level() {
        return Objects.requireNonNull(Level.labelled(String.valueOf(values.get(BatchOption.OPT))));
    }

    /** The mid-level passes; null for those of the level. */
    public @Nullable String passes() {
        return (String) values.get(BatchOption.PASSES);
    }

    /** Null to go by each module's triple. */
    public @Nullable Target target() {
        String label = text(BatchOption.TARGET);
        return label.isEmpty() ? null : Target.ofLabel(label);
    }

    /** Empty for the target's default. */
    public String processor() {
        return text(BatchOption.MCPU);
    }

    public CompileOptions withProcessor(String name) {
        return with(BatchOption.MCPU, name);
    }

    /** The name of a registered LLVM installation; empty for irmill's own compiler. */
    public String toolchain() {
        return text(BatchOption.TOOLCHAIN);
    }

    public boolean usesToolchain() {
        return !toolchain().isEmpty();
    }

    public Set<ArtifactKind> emit() {
        return emit;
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
        return with(BatchOption.EMIT, ArtifactKind.formatList(all));
    }

    /** Refuses {@link #NATIVE}, which a stored batch may hold, and which would mean something else on each worker. */
    public void requireNamedProcessor() {
        if (processor().equals(NATIVE)) {
            throw CompileException.unsupported("mcpu=native means the processor of your own machine, which a service"
                    + " cannot know: name it, or submit with irmill compile, which looks it up");
        }
    }

    public CodegenOptions forBackEnd() {
        requireNamedProcessor();
        return new CodegenOptions(
                level().effort(),
                processor(),
                isOn(BatchOption.PIC),
                emits(ArtifactKind.OBJ),
                emits(ArtifactKind.ASM),
                isOn(BatchOption.FUNCTION_SECTIONS),
                isOn(BatchOption.DATA_SECTIONS));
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
        Target target = target();
        if (target != null && target != own && !triple.isEmpty()) {
            throw CompileException.unsupported(
                    "a module for '" + triple + "' cannot be compiled for the target " + target.label());
        }
        return Objects.requireNonNullElse(target, own);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CompileOptions options && values.equals(options.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return spelled().toString();
    }
}
