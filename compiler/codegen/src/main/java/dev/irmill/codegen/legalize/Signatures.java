package dev.irmill.codegen.legalize;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Breaks arguments and results into the legal {@link Pieces} that the System V convention assigns to registers one by one, as
 * clang's, gcc's and rustc's code expects them.
 *
 * <ul>
 *   <li>An {@code i128} that finds fewer than two registers free goes to the stack whole, as a {@code byval} copy, and
 *       leaves the last register to later arguments.
 *   <li>A result with too many pieces is stored through a hidden first argument.
 * </ul>
 */
final class Signatures {
    private static final int PAIR_BITS = 128;

    private final Emitter emit;
    private final Types types;
    private final Pieces arguments;
    private final Pieces results;
    private @Nullable Value resultAddress;

    Signatures(Emitter emit) {
        this.emit = emit;
        this.types = emit.types;
        arguments = new Pieces(emit, false);
        results = new Pieces(emit, true);
    }

    /** The pieces of a list of parameters. */
    private final class Layout {
        final List<Type> pieces = new ArrayList<>();
        final List<AttributeSet> attributes = new ArrayList<>();
        private int integerRegisters;

        private final int convention;

        Layout(int convention) {
            this.convention = convention;
            integerRegisters = emit.target.integerArgumentRegisters(convention);
        }

        /** Returns whether the parameter goes to the stack whole, which makes its one piece a pointer. */
        boolean add(Type type, AttributeSet set) {
            if (convention == CallingConventions.WIN64 && (type.isVector() || type.isAggregate())) {
                throw emit.refuse("passing " + type + " under win64cc");
            }
            if (type.isInt(PAIR_BITS) && integerRegisters < 2) {
                pieces.add(types.ptr());
                attributes.add(holding(Attr.BYVAL, type));
                return true;
            }
            List<Type> own = arguments.typesOf(type);
            for (Type piece : own) {
                pieces.add(piece);
                attributes.add(own.size() == 1 && piece.kind() == type.kind() ? set : AttributeSet.EMPTY);
                if ((piece.isInt() || piece.isPointer()) && !set.has(Attr.BYVAL) && !set.has(Attr.NEST)) {
                    integerRegisters--;
                }
            }
            return false;
        }
    }

    private AttributeSet holding(Attr keyword, Type type) {
        Attribute alignment = Attribute.of(Attr.ALIGN, Long.toString(alignmentInMemory(type)));
        return AttributeSet.of(List.of(new Attribute(keyword.keyword(), false, "", type), alignment));
    }

    private long alignmentInMemory(Type type) {
        return type.isInt(PAIR_BITS) ? PAIR_BITS / Byte.SIZE : emit.layout.abiAlignment(type);
    }

    void lowerArguments() {
        Function function = emit.function;
        List<Argument> declared = function.arguments();
        boolean indirect = isReturnedInMemory(function.type().result());
        boolean legal = !indirect;
        for (Argument argument : declared) {
            legal &= emit.isPassedWhole(argument.type());
        }
        if (legal || function.callingConvention() == CallingConventions.AMDGPU_KERNEL) {
            return;
        }
        Layout layout = new Layout(function.callingConvention());
        if (indirect) {
            layout.add(types.ptr(), holding(Attr.SRET, function.type().result()));
        }
        BitSet onStack = new BitSet();
        for (Argument argument : declared) {
            onStack.set(argument.index(), layout.add(argument.type(), argument.attributes()));
        }
        function.lowerArguments(layout.pieces, layout.attributes);

        Iterator<Argument> pieces = function.arguments().iterator();
        resultAddress = indirect ? pieces.next() : null;
        Instruction start = function.entry().firstNonPhi();
        while (start.is(Opcode.ALLOCA) && start.operand(0) instanceof Constant) {
            start = Objects.requireNonNull(start.next());
        }
        emit.before(start);
        for (Argument argument : declared) {
            Type type = argument.type();
            argument.replaceWith(
                    onStack.get(argument.index()) ? emit.load(type, pieces.next()) : arguments.join(type, pieces));
        }
    }

    @Nullable
    Value lowerReturn(Instruction ret) {
        if (ret.operandCount() == 0 || isLegalResult(ret.operand(0).type())) {
            return null;
        }
        Value value = ret.operand(0);
        if (resultAddress != null) {
            emit.store(value, resultAddress);
            return emit.builder.retVoid();
        }
        List<Value> pieces = new ArrayList<>();
        results.split(value, emit.function.attributes().result().has(Attr.SIGNEXT), pieces);
        if (pieces.size() <= 1) {
            return pieces.isEmpty() ? emit.builder.retVoid() : emit.builder.ret(pieces.get(0));
        }
        Value flat = resultType(value.type()).poison();
        for (int i = 0; i < pieces.size(); i++) {
            flat = emit.builder.insertValue(flat, pieces.get(i), i);
        }
        return emit.builder.ret(flat);
    }

    @Nullable
    Value lowerCall(Instruction call) {
        int count = call.argumentCount();
        boolean legal = isLegalResult(call.type());
        for (int i = 0; i < count; i++) {
            legal &= emit.isPassedWhole(call.operand(i).type());
        }
        if (legal || call.callee() instanceof InlineAsm) {
            return null;
        }
        Layout layout = new Layout(call.callSite().callingConvention());
        List<Value> pieces = new ArrayList<>();
        Value slot = isReturnedInMemory(call.type()) ? resultSlot(call) : null;
        if (slot != null) {
            layout.add(types.ptr(), holding(Attr.SRET, call.type()));
            pieces.add(slot);
        }
        boolean usesFrame = slot != null;
        int fixed = pieces.size();
        for (int i = 0; i < count; i++) {
            Value argument = call.operand(i);
            AttributeSet attributes = attributesOf(call, i);
            if (layout.add(argument.type(), attributes)) {
                Instruction copy = (Instruction) emit.slot(argument.type());
                copy.setAlignment(alignmentInMemory(argument.type()));
                emit.store(argument, copy);
                pieces.add(copy);
                usesFrame = true;
            } else {
                arguments.split(argument, attributes.has(Attr.SIGNEXT), pieces);
            }
            fixed = i < call.callSite().type().parameters().size() ? pieces.size() : fixed;
        }
        Instruction lowered =
                rebuild(call, layout, fixed, pieces, slot == null ? resultType(call.type()) : types.voidType());
        lowered.clearFlags(usesFrame ? Flags.TAIL : 0);
        replaceCall(call, lowered, slot);
        return call;
    }

    private Value resultSlot(Instruction call) {
        return call.has(Flags.MUST_TAIL) ? Objects.requireNonNull(resultAddress) : emit.slot(call.type());
    }

    /** The new call no longer has its callee's type, so it must itself say what the declaration said. */
    private Instruction rebuild(Instruction call, Layout layout, int fixed, List<Value> pieces, Type result) {
        CallSite site = call.callSite();
        AttributeSet general = site.attributes().function();
        Function callee = call.calledFunction();
        if (callee != null) {
            List<Attribute> both =
                    new ArrayList<>(callee.attributes().function().list());
            both.addAll(general.list());
            // A result in memory is written even by a function that touches none.
            general = AttributeSet.of(both).without(Attr.MEMORY);
        }
        AttributeSet ofResult = result == call.type() ? site.attributes().result() : AttributeSet.EMPTY;
        FunctionType type = types.function(
                result, layout.pieces.subList(0, fixed), site.type().isVarArgs());
        Attributes attributes = new Attributes(general, ofResult, layout.attributes);
        CallSite loweredSite = new CallSite(type, site.callingConvention(), attributes, site.bundles());

        List<Value> operands = new ArrayList<>(pieces);
        operands.addAll(operandsOf(call).subList(call.argumentCount(), call.operandCount() - 1));
        Block[] successors = new Block[call.successorCount()];
        if (call.isTerminator()) {
            Emitter.after(call);
            Arrays.setAll(successors, call::successor);
        }
        Instruction lowered = Instructions.call(call.opcode(), loweredSite, call.callee(), operands, successors);
        lowered.setFlags(call.flags() & ~Flags.FAST);
        lowered.setMetadata(call.metadata().without("range"));
        return lowered;
    }

    private void replaceCall(Instruction call, Instruction lowered, @Nullable Value slot) {
        Instruction following = Emitter.after(call);
        emit.builder.insert(lowered);
        call.erase();
        emit.before(following);
        if (call.has(Flags.MUST_TAIL)) {
            emit.builder.insert(lowered.type().isVoid() ? Instructions.retVoid(types) : Instructions.ret(lowered));
            following.erase();
        } else if (slot != null) {
            call.replaceWith(emit.load(call.type(), slot));
        } else if (!call.type().isVoid()) {
            List<Value> pieces = new ArrayList<>();
            for (int i = 0; lowered.type().isAggregate() && i < lowered.type().elementCount(); i++) {
                pieces.add(emit.builder.extractValue(lowered, i));
            }
            call.replaceWith(results.join(call.type(), (pieces.isEmpty() ? List.of(lowered) : pieces).iterator()));
        }
    }

    /** All operands of a call but the callee. */
    static List<Value> operandsOf(Instruction call) {
        List<Value> operands = new ArrayList<>();
        for (int i = 0; i < call.operandCount() - 1; i++) {
            operands.add(call.operand(i));
        }
        return operands;
    }

    private static AttributeSet attributesOf(Instruction call, int index) {
        AttributeSet set = call.callSite().attributes().parameter(index);
        Function callee = call.calledFunction();
        if (callee != null) {
            for (Attribute attribute : callee.attributes().parameter(index).list()) {
                set = set.with(attribute);
            }
        }
        return set;
    }

    // Results

    private boolean isLegalResult(Type type) {
        if (!(type instanceof StructType struct)) {
            return emit.isPassedWhole(type);
        }
        for (Type field : struct.fields()) {
            if (!emit.isPassedWhole(field)) {
                return false;
            }
        }
        return struct.fields().size() > 1 && emit.target.canReturn(struct.fields());
    }

    private boolean isReturnedInMemory(Type type) {
        if (isLegalResult(type)) {
            return false;
        }
        List<Type> pieces = results.typesOf(type, true);
        return pieces.size() > 1 && !emit.target.canReturn(pieces);
    }

    private Type resultType(Type type) {
        if (isLegalResult(type)) {
            return type;
        }
        List<Type> pieces = results.typesOf(type);
        if (pieces.size() <= 1) {
            return pieces.isEmpty() ? types.voidType() : pieces.get(0);
        }
        return types.struct(pieces, false);
    }
}
