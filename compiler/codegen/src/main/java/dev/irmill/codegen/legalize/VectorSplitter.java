package dev.irmill.codegen.legalize;

import static dev.irmill.codegen.legalize.Registers.isMask;
import static dev.irmill.codegen.legalize.Registers.length;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces vectors by registers where the target has an instruction for the operation, and by lanes where it has none.
 * {@link VectorForms} keeps track of which form each value is in.
 */
final class VectorSplitter extends Splitter {
    private final VectorForms forms;
    private final LaneWise laneWise;
    private final LaneMoves moves;
    private final WideMasks masks;

    /** The vectors that another block uses whole. */
    private final BitSet travelling = new BitSet();

    private @Nullable Block current;

    VectorSplitter(Emitter emit) {
        super(emit);
        forms = new VectorForms(emit, this);
        laneWise = new LaneWise(emit, forms);
        moves = new LaneMoves(emit, forms);
        masks = new WideMasks(emit, forms);
        for (Block block : emit.function.blocks()) {
            for (Instruction user : block) {
                noteUses(user);
            }
        }
    }

    private void noteUses(Instruction user) {
        for (int i = 0; i < user.operandCount() && !user.is(Opcode.EXTRACT_ELEMENT); i++) {
            if (user.operand(i) instanceof Instruction vector && splits(vector.type())) {
                Block place = user.is(Opcode.PHI) ? user.incomingBlock(i) : user.block();
                boolean extended = user.is(Opcode.INSERT_ELEMENT) || user.is(Opcode.SHUFFLE_VECTOR);
                if (place != vector.block() && !extended) {
                    travelling.set(vector.id());
                }
            }
        }
    }

    /** Whether the instruction does no more with a vector than any register allows. */
    static boolean onlyMoves(Instruction at) {
        return switch (at.opcode()) {
            case LOAD, STORE, PHI, RET, INVOKE, CALL_BR, EXTRACT_VALUE, INSERT_VALUE -> true;
            case CALL -> at.intrinsic() == Intrinsic.NONE || at.intrinsic() == Intrinsic.OTHER;
            case BITCAST ->
                isPlainVector(at.type()) && isPlainVector(at.operand(0).type());
            default -> false;
        };
    }

    private static boolean isPlainVector(Type type) {
        return type.isVector() && !isMask(type);
    }

    @Override
    boolean splits(Type type) {
        return type.isVector();
    }

    @Override
    List<Type> partTypes(Type type) {
        Type register = forms.usualRegister(type);
        Type part = register != null ? register : type.scalar();
        return Collections.nCopies(length(type) / length(part), part);
    }

    @Override
    Value[] partsOfConstant(Constant constant) {
        Value[] lanes = new Value[length(constant.type())];
        Arrays.setAll(lanes, lane -> Objects.requireNonNull(constant.element(lane)));
        return lanes;
    }

    @Override
    Value[] partsOfArgument(Argument argument) {
        return open(argument);
    }

    /** The parts of a value that the target gives whole. */
    private Value[] open(Value whole) {
        if (emit.isLegal(whole.type())) {
            return new Value[] {whole};
        }
        Value[] lanes = new Value[length(whole.type())];
        Arrays.setAll(lanes, lane -> emit.builder.extractElement(whole, lane));
        return lanes;
    }

    @Override
    Value[] phiParts(Value value) {
        forms.leaveBlock();
        Type register = forms.usualRegister(value.type());
        return register == null ? forms.lanes(value) : forms.packed(value, register);
    }

    @Override
    void rewrite(Instruction at) {
        if (at.block() != current) {
            current = at.block();
            forms.leaveBlock();
        }
        switch (at.opcode()) {
            case LOAD -> define(at, load(at));
            case STORE -> store(at);
            case EXTRACT_ELEMENT -> define(at, moves.extract(at.operand(0), at.operand(1)));
            case INSERT_ELEMENT -> give(at, moves.insert(at));
            case SHUFFLE_VECTOR -> give(at, moves.shuffle(at));
            case BITCAST -> give(at, moves.bitcast(at.operand(0), at.type(), masks));
            case RET, CALL, INVOKE, CALL_BR, EXTRACT_VALUE, INSERT_VALUE -> rewriteBoundary(at);
            default -> {
                if (!at.opcode().isPure()) {
                    throw cannotSplit(at);
                }
                Value[] inRegisters = onRegisters(at);
                give(at, inRegisters != null ? inRegisters : laneWise.onLanes(at));
            }
        }
    }

    /** Lanes are packed where they are made if they are all the same, or are used in another block: it may be a loop. */
    private void give(Instruction at, Value[] parts) {
        Type register = at.type().isVector() && !parts[0].type().isVector() ? forms.usualRegister(at.type()) : null;
        boolean splat = at.is(Opcode.SHUFFLE_VECTOR) && Arrays.stream(parts).allMatch(part -> part == parts[0]);
        boolean packs = register != null && (splat || travelling.get(at.id()));
        define(at, register != null && packs ? forms.packAtOnce(at, parts, register) : parts);
    }

    private Value[] load(Instruction load) {
        List<Type> types = partTypes(load.type());
        Value[] parts = new Value[types.size()];
        Arrays.setAll(parts, i -> emit.loadPart(load, types.get(i), i * emit.layout.storeSize(types.get(i))));
        return parts;
    }

    private void store(Instruction store) {
        Value value = store.operand(0);
        Type register = emit.registerFor(value.type());
        boolean whole = value instanceof Constant || !store.isSimpleAccess();
        Value[] parts = register != null && whole ? forms.packed(value, register) : parts(value);
        for (int i = 0; i < parts.length; i++) {
            emit.storePart(store, parts[i], i * emit.layout.storeSize(parts[i].type()));
        }
        define(store, NO_PARTS);
    }

    /** For what takes or gives whole vectors: calls, and the structs of results. */
    private void rewriteBoundary(Instruction at) {
        Intrinsic intrinsic = at.intrinsic();
        if (MaskedAccess.isOne(intrinsic)) {
            define(at, new MaskedAccess(emit, at).onRegisters(forms));
            return;
        }
        boolean general = intrinsic != Intrinsic.NONE && intrinsic != Intrinsic.OTHER;
        Value[] inRegisters = general ? laneWise.onRegisters(at) : null;
        if (inRegisters != null) {
            define(at, inRegisters);
            return;
        }
        for (int i = 0; i < at.operandCount(); i++) {
            if (splits(at.operand(i).type())) {
                at.setOperand(i, close(at.operand(i)));
            }
        }
        if (splits(at.type())) {
            emit.before(emit.isLegal(at.type()) ? at : Emitter.after(at));
            keep(at, open(at));
        }
    }

    private Value close(Value value) {
        if (emit.isLegal(value.type())) {
            return forms.packed(value, value.type())[0];
        }
        Value whole = value.type().poison();
        Value[] lanes = forms.lanes(value);
        for (int lane = 0; lane < lanes.length; lane++) {
            whole = emit.builder.insertElement(whole, lanes[lane], lane);
        }
        return whole;
    }

    private Value @Nullable [] onRegisters(Instruction at) {
        Value first = at.operand(0);
        if (at.is(Opcode.FREEZE) && forms.heldIn(first) != null) {
            return parts(first);
        }
        if (at.is(Opcode.GEP) || !laneWise.prefersRegisters(at)) {
            return null;
        }
        if (masks.isWide(first) || (at.opcode().isBitwise() && masks.isWide(at.operand(1)))) {
            return masks.use(at);
        }
        Value[] result = laneWise.onRegisters(at);
        if (result != null) {
            return result;
        }
        if (at.opcode().isCompare()) {
            return masks.compare(at);
        }
        boolean choosesLanes = at.is(Opcode.SELECT) && first.type().isVector() && !isMask(at.type());
        return choosesLanes ? masks.use(at) : null;
    }
}
