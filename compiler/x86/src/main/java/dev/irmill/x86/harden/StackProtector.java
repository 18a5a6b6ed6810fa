package dev.irmill.x86.harden;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.x86.frame.Exposure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts a canary between a function's buffers and its return address, and checks it before the frame is left.
 *
 * <p>{@code ssp} protects character arrays of some size and allocas of unknown size; {@code sspstrong} any array and
 * any local whose address is taken; {@code sspreq} every function. The {@link Exposure} of each alloca also orders the
 * frame, so that an overrun meets the canary before it meets a pointer or a count.
 */
public final class StackProtector {
    private static final int DEFAULT_BUFFER_BYTES = 8;

    /** A pointer that lies a known distance into an alloca. */
    private record Within(Instruction alloca, long offset) {}

    private final Function function;
    private final DataLayout layout;
    private final boolean strong;
    private final long bufferBytes;
    private final Map<Instruction, Exposure> exposures = new HashMap<>();

    private StackProtector(Function function) {
        this.function = function;
        layout = function.module().layout();
        strong = function.has(Attr.SSPSTRONG) || function.has(Attr.SSPREQ);
        String size = function.attributes().function().string("stack-protector-buffer-size");
        bufferBytes = size == null ? DEFAULT_BUFFER_BYTES : Long.parseLong(size);
    }

    /** Null for a function that asks for no protector. */
    public static @Nullable StackProtector of(Function function) {
        boolean wanted = function.has(Attr.SSP) || function.has(Attr.SSPSTRONG) || function.has(Attr.SSPREQ);
        return wanted ? new StackProtector(function) : null;
    }

    /** Adds the canary and its checks to legalized IR, if anything needs them. Returns how exposed each alloca is. */
    public Map<Instruction, Exposure> protect(Constant canary) {
        List<Block> order = new Dominators(function).reversePostOrder();
        Map<Value, Within> pointers = new HashMap<>();
        for (Block block : order) {
            for (Instruction at : block) {
                classify(at, pointers);
            }
        }
        // A phi's input may come from a later block.
        for (Block block : order) {
            block.phis().forEach(phi -> noteEscapes(phi, pointers));
        }
        if (!exposures.isEmpty() || function.has(Attr.SSPREQ)) {
            exposures.put(addChecks(canary), Exposure.CANARY);
        }
        return exposures;
    }

    /** How exposed an alloca is by its type and size alone. */
    public Exposure exposureOf(Instruction alloca) {
        if (!(alloca.operand(0) instanceof ConstantInt count)) {
            return Exposure.LARGE_BUFFER;
        }
        Type type = alloca.sourceType();
        return count.isOne() ? exposureOf(type) : ofBuffer(count.unsigned() * layout.allocSize(type));
    }

    private Exposure exposureOf(Type whole) {
        Exposure most = Exposure.NONE;
        Set<Type> seen = new HashSet<>();
        Deque<Type> work = new ArrayDeque<>(List.of(whole));
        while (!work.isEmpty()) {
            Type type = work.pop();
            if (!type.isAggregate() || !seen.add(type)) {
                continue;
            }
            if (type instanceof StructType struct) {
                work.addAll(struct.fields());
            } else if (strong || holdsCharacters(type)) {
                most = most.max(ofBuffer(layout.allocSize(type)));
            } else {
                work.push(type.elementAt(0));
            }
        }
        return most;
    }

    private static boolean holdsCharacters(Type array) {
        Type element = array;
        while (element instanceof ArrayType) {
            element = element.elementAt(0);
        }
        return element.isInt(Byte.SIZE);
    }

    private Exposure ofBuffer(long bytes) {
        if (Long.compareUnsigned(bytes, bufferBytes) >= 0) {
            return Exposure.LARGE_BUFFER;
        }
        return strong ? Exposure.SMALL_BUFFER : Exposure.NONE;
    }

    private void classify(Instruction at, Map<Value, Within> pointers) {
        if (at.is(Opcode.ALLOCA)) {
            expose(at, exposureOf(at));
            pointers.put(at, new Within(at, 0));
            return;
        }
        Within base = at.is(Opcode.GEP) ? pointers.get(at.operand(0)) : null;
        GepOffset step = base == null ? null : GepOffset.of(at, layout);
        if (base != null && step != null && step.isConstant()) {
            pointers.put(at, new Within(base.alloca(), base.offset() + step.constant()));
        } else {
            noteEscapes(at, pointers);
        }
    }

    /** Any use but a load or store within the alloca could lead to an overrun. */
    private void noteEscapes(Instruction user, Map<Value, Within> pointers) {
        for (int i = 0; i < user.operandCount() && strong; i++) {
            Within pointer = pointers.get(user.operand(i));
            boolean accesses = (user.is(Opcode.LOAD) && i == 0) || (user.is(Opcode.STORE) && i == 1);
            if (pointer != null && !(accesses && fits(user.accessType(), pointer))) {
                expose(pointer.alloca(), Exposure.ADDRESS_TAKEN);
            }
        }
    }

    private boolean fits(Type accessed, Within pointer) {
        long room = layout.allocSize(pointer.alloca().sourceType()) - layout.storeSize(accessed);
        return pointer.offset() >= 0 && pointer.offset() <= room;
    }

    private void expose(Instruction alloca, Exposure exposure) {
        if (exposure != Exposure.NONE) {
            exposures.merge(alloca, exposure, Exposure::max);
        }
    }

    /** Returns the alloca of the canary's copy. */
    private Instruction addChecks(Constant canary) {
        IrBuilder builder = IrBuilder.exact(function.module());
        Type word = function.types().i64();
        Instruction copy = builder.before(function.entry().firstNonPhi()).alloca(word, Long.BYTES);
        builder.store(load(builder, canary), copy, Long.BYTES).addFlags(Flags.VOLATILE);
        Block smashed = null;
        for (Block block : function.blocks()) {
            Instruction exit = exitOf(block);
            if (exit == null) {
                continue;
            }
            if (smashed == null) {
                smashed = function.addBlock(null);
                builder.atEnd(smashed).call("__stack_chk_fail", function.types().voidType());
                builder.unreachable();
            }
            Block intact = CfgEdits.splitBefore(exit);
            block.terminator().erase();
            Instruction kept = load(builder.atEnd(block), copy);
            builder.condBr(builder.compare(Predicate.EQ, kept, load(builder, canary)), intact, smashed);
        }
        return copy;
    }

    private static Instruction load(IrBuilder builder, Value address) {
        Value pointer = address;
        if (address instanceof ConstantExpr cast && cast.opcode() == Opcode.ADDRSPACECAST) {
            pointer = builder.insert(cast.toInstruction());
        }
        Instruction load = builder.load(builder.types().i64(), pointer, Long.BYTES);
        load.addFlags(Flags.VOLATILE);
        return load;
    }

    /** Where a block leaves the frame: by a return, a {@code musttail} call, or a throw, whose unwinder reads it. */
    private static @Nullable Instruction exitOf(Block block) {
        for (Instruction at : block) {
            if (at.opcode().isCall() && at.intrinsic() == Intrinsic.NONE) {
                boolean throwsOnly = at.callHas(Attr.NORETURN) && !at.callHas(Attr.NOUNWIND);
                if (throwsOnly || at.has(Flags.MUST_TAIL)) {
                    return at;
                }
            }
        }
        return block.terminator().is(Opcode.RET) ? block.terminator() : null;
    }
}
