package dev.irmill.codegen.pass;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.ir.Function;
import dev.irmill.ir.StableHash;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.text.IrPrinter;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** One function on its way from IR to bytes. A target adds what its passes hand on to each other. */
public abstract class MachineUnit {
    private static final long FNV_PRIME = 0x100000001b3L;

    private final Function source;
    private final Refusals refusals = new Refusals();
    private SortedMap<String, Integer> rules = Collections.emptySortedMap();
    private SortedMap<String, Long> figures = Collections.emptySortedMap();

    // The runner's own notes.
    CodeForm form = CodeForm.IR;
    boolean abandoned;
    int sizeAtCheckpoint;

    protected MachineUnit(Function source) {
        this.source = source;
        sizeAtCheckpoint = source.instructionCount();
    }

    public final Function source() {
        return source;
    }

    /** A function with any goes no further than selection. */
    public final Refusals refusals() {
        return refusals;
    }

    /** Only after selection. */
    public abstract MachineFunction code();

    /** A hash of the encoded function; 0 before it is encoded. It is stored, so the way it is made must not change. */
    protected abstract long hashOfBytes();

    /** Continues that hash over all that the bytes refer to. It is stored too. */
    protected abstract long hashOfReferences(long hashOfBytes);

    /** For listings, and for fingerprints, which must not depend on how opcodes are numbered. */
    protected abstract String nameOf(int opcode);

    /** Whether a virtual register has its value without an instruction that writes it. */
    protected abstract boolean isImplicit(int register);

    /** Why an instruction of {@link CodeForm#EXPANDED} code breaks its row of the target's table; null if it does not. */
    protected abstract @Nullable String faultOf(int instruction);

    /** Reports the running pass's rewrites, by name and count. */
    public final void report(SortedMap<String, Integer> counts) {
        rules = counts;
    }

    /** Reports measurements for the next checkpoint. */
    public final void measure(SortedMap<String, Long> measured) {
        figures = measured;
    }

    private long hashOfInstructions() {
        MachineFunction code = code();
        long hash = 0;
        for (MachineBlock block : code.blocks()) {
            for (int i = 0; i < block.code().size(); i++) {
                int instruction = block.code().get(i);
                hash = StableHash.mix(hash, nameOf(code.opcode(instruction)).hashCode());
                for (int operand = 0; operand < code.operandCount(instruction); operand++) {
                    hash = StableHash.mix(hash, code.operand(instruction, operand));
                }
            }
        }
        return hash;
    }

    protected static long mix(long hash, long value) {
        return (hash ^ value) * FNV_PRIME;
    }

    final int size() {
        return form == CodeForm.IR ? source.instructionCount() : code().size();
    }

    final String listing() {
        return form == CodeForm.IR ? IrPrinter.toText(source) : code().dump(this::nameOf);
    }

    final boolean hasRules() {
        return !rules.isEmpty();
    }

    /** What was reported becomes an entry, and the next starts with nothing. */
    final PassEntry takeEntry(String pass, int step, int before) {
        long ofBytes = hashOfBytes();
        PassEntry entry = new PassEntry(
                source.loggedName(),
                pass,
                step,
                before,
                size(),
                ofBytes == 0 ? hashOfInstructions() : hashOfReferences(ofBytes),
                rules,
                List.of(),
                List.of(),
                figures,
                ofBytes);
        rules = Collections.emptySortedMap();
        figures = Collections.emptySortedMap();
        return entry;
    }
}
