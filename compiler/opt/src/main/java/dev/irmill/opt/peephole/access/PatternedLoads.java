package dev.irmill.opt.peephole.access;

import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.fold.ConstantMemory;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.pass.PassContext;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Folds a load from a constant table at an unknown offset, when every offset that it can have gives the same value.
 *
 * <p>{@link TableOffsets} gives the offsets. A load's alignment gives a stride too, if the table is as aligned.
 */
public final class PatternedLoads {
    private static final long MAX_TABLE_BYTES = 1 << 20;

    private record Question(TableOffsets offsets, Type type) {}

    /** A module's answers so far, so that many loads from one large table scan it once. */
    private static final class Answers {
        final Map<Question, Optional<Constant>> known = new ConcurrentHashMap<>();
    }

    private PatternedLoads() {}

    public static @Nullable Constant fold(Instruction load, PassContext context) {
        DataLayout layout = context.layout();
        TableOffsets offsets = TableOffsets.of(load.pointer(), layout);
        if (offsets == null || load.has(Flags.VOLATILE) || load.type().isScalable()) {
            return null;
        }
        Symbol object = offsets.table();
        Constant table = Objects.requireNonNull(Pointers.constantContents(object));
        long size = layout.allocSize(table.type());
        if (size > MAX_TABLE_BYTES) {
            context.missed(load, "patterned-load", () -> object + " is larger than " + MAX_TABLE_BYTES + " bytes");
            return null;
        }

        long tableAlignment = Math.max(1, object.global().alignment());
        if (load.alignment() > offsets.stride() && tableAlignment >= load.alignment()) {
            offsets = new TableOffsets(object, 0, load.alignment());
        }
        Question question = new Question(offsets, load.type());
        Answers answers = context.shared(Answers.class, Answers::new);
        Optional<Constant> answer = answers.known.computeIfAbsent(question, asked -> scan(table, asked, layout));
        if (answer.isEmpty() && load.pointer() instanceof Instruction) {
            long stride = offsets.stride();
            context.missed(load, "patterned-load", () -> object + " does not repeat every " + stride + " bytes");
        }
        return answer.orElse(null);
    }

    private static Optional<Constant> scan(Constant table, Question question, DataLayout layout) {
        long last = layout.allocSize(table.type()) - layout.storeSize(question.type());
        TableOffsets offsets = question.offsets();
        Constant first = null;
        for (long offset = offsets.start(); offset <= last; offset += offsets.stride()) {
            Constant value = ConstantMemory.load(table, offset, question.type(), layout);
            if (value == null || (first != null && value != first)) {
                return Optional.empty();
            }
            first = value;
        }
        return Optional.ofNullable(first);
    }
}
