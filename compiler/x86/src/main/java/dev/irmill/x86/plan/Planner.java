package dev.irmill.x86.plan;

import dev.irmill.ir.ConstantInt;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.isa.Encoding;
import dev.irmill.x86.isa.Encoding.Field;
import dev.irmill.x86.isa.Encoding.Slot;
import dev.irmill.x86.isa.Encodings;
import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Immediate;
import dev.irmill.x86.plan.Source.Location;
import dev.irmill.x86.plan.Source.Repeated;
import dev.irmill.x86.plan.Source.Resized;
import dev.irmill.x86.plan.Source.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the row for a mnemonic, by the shapes of the operands and the function's features. A vector instruction is named
 * without its {@code v}: with AVX it gets its VEX form, or its EVEX form if only that fits. Names that are joined by
 * {@code |} are tried in turn.
 */
public final class Planner {
    private static final Map<String, List<Encoding>> WITH_SSE = new ConcurrentHashMap<>();
    private static final Map<String, List<Encoding>> WITH_AVX = new ConcurrentHashMap<>();

    private final Subtarget subtarget;

    public Planner(Subtarget subtarget) {
        this.subtarget = subtarget;
    }

    public boolean has(Feature feature) {
        return subtarget.has(feature);
    }

    /** The rows of these mnemonics, the shortest encodings first. */
    public static List<Encoding> rowsOf(String names, boolean avx) {
        return (avx ? WITH_AVX : WITH_SSE).computeIfAbsent(names, key -> {
            List<Encoding> rows = new ArrayList<>();
            for (String name : names.split("\\|", -1)) {
                List<Encoding> newer = avx ? Encodings.named("v" + name) : List.of();
                rows.addAll(newer.isEmpty() ? Encodings.named(name) : newer);
            }
            rows.sort(Comparator.comparing(row -> row.bits().scheme()));
            return List.copyOf(rows);
        });
    }

    /** Null if an operand is, or if the function has no such instruction. */
    public @Nullable Step step(String names, Shape result, @Nullable Source... operands) {
        List<Source> present = new ArrayList<>(operands.length);
        for (Source operand : operands) {
            if (operand == null) {
                return null;
            }
            present.add(operand);
        }
        return step(names, result, present, Modifiers.NONE);
    }

    /** A null shape leaves the result's to the row. */
    public @Nullable Step step(String names, @Nullable Shape result, List<Source> operands, Modifiers modifiers) {
        Step step = find(names, result, operands, modifiers, true);
        return step != null ? step : find(names, result, operands, modifiers, false);
    }

    /** Unless {@code exactly}, a narrow integer may stand in a 32-bit register. */
    private @Nullable Step find(
            String names, @Nullable Shape result, List<Source> operands, Modifiers modifiers, boolean exactly) {
        for (Encoding row : rowsOf(names, subtarget.hasAvx())) {
            int unread = row.operands().size() - operands.size();
            if ((row.features() & ~subtarget.features()) != 0 || unread < 0 || unread > 1 || !permits(row, modifiers)) {
                continue;
            }
            Shape shape = result;
            if (result != Shape.MEMORY && !row.operands().isEmpty()) {
                Slot first = row.operands().get(0);
                boolean isRegister = first.shape() != Shape.MEMORY && first.field() != Field.VECTOR_INDEX;
                shape = isRegister && (result == null || holds(first.shape(), result, exactly)) ? first.shape() : null;
            } else if (result != Shape.MEMORY || unread > 0) {
                shape = null;
            }
            List<Source> fitted = shape == null ? null : fit(row.operands(), operands, exactly);
            if (shape != null && fitted != null) {
                return new Step(row, shape, fitted, modifiers);
            }
        }
        return null;
    }

    private static boolean permits(Encoding row, Modifiers modifiers) {
        int rounding = modifiers.rounding();
        return (modifiers.mask() == null || row.can(modifiers.zeroing() ? Encoding.ZEROES : Encoding.MASKS))
                && (rounding == Listed.AS_USUAL
                        || row.can(rounding == Listed.QUIETLY ? Encoding.SUPPRESSES_EXCEPTIONS : Encoding.ROUNDS));
    }

    private static boolean holds(Shape slot, Shape operand, boolean exactly) {
        return slot == operand || (!exactly && slot == Shape.R32 && operand.compareTo(Shape.R32) < 0);
    }

    private static @Nullable List<Source> fit(List<Slot> slots, List<Source> operands, boolean exactly) {
        List<Source> fitted = new ArrayList<>(operands.size());
        for (int i = 0; i < operands.size(); i++) {
            Source operand = fit(slots.get(slots.size() - operands.size() + i), operands.get(i), exactly);
            if (operand == null) {
                return null;
            }
            fitted.add(operand);
        }
        return fitted;
    }

    private static @Nullable Source fit(Slot slot, Source operand, boolean exactly) {
        if (operand instanceof Location location) {
            Source index = location.index();
            boolean fits = index == null
                    ? slot.takesMemory() && slot.field() == Field.RM
                    : slot.field() == Field.VECTOR_INDEX && slot.shape() == index.shape();
            return fits ? operand : null;
        }
        if (slot.field() == Field.VECTOR_INDEX) {
            return null;
        }
        if (operand instanceof Repeated constant) {
            return slot.shape().isVector() ? new Repeated(constant.laneBytes(), constant.lanes(), slot.shape()) : null;
        }
        if (slot.shape() == Shape.IMMEDIATE && operand instanceof Given given) {
            return given.value() instanceof ConstantInt number ? new Immediate(number.unsigned()) : null;
        }
        return holds(slot.shape(), operand.shape(), exactly) ? operand : null;
    }

    public static Source resize(Source source, Shape shape) {
        if (source instanceof Repeated constant) {
            return new Repeated(constant.laneBytes(), constant.lanes(), shape);
        }
        return source.shape() == shape ? source : new Resized(source, shape);
    }

    /** A mask register with the lanes that a mask, or the bits of an integer, enable. */
    public @Nullable Source asMask(Source bits) {
        return switch (bits.shape()) {
            case K -> bits;
            case R64 -> step("kmovq", Shape.K, bits);
            case R32 -> step("kmovd", Shape.K, bits);
            default -> step("kmovw", Shape.K, bits);
        };
    }

    /** The same instruction under a mask; null if it has no such form. */
    public @Nullable Step masked(Step step, Source mask, @Nullable Source otherwise) {
        Modifiers modifiers = step.modifiers().masked(mask, otherwise);
        if (step.modifiers().mask() != null) {
            return null;
        }
        if (step.readsResult() && modifiers.otherwise() != null) {
            if (!step.operands().get(0).equals(otherwise)) {
                return null;
            }
            modifiers = step.modifiers().masked(mask, null);
        }
        return step(step.row().mnemonic(), step.shape(), step.operands(), modifiers);
    }
}
