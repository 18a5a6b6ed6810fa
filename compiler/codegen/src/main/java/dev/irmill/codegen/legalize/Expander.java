package dev.irmill.codegen.legalize;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks a function, expands each instruction that the target cannot select, and notes which splitters are needed. */
final class Expander {
    private final Emitter emit;
    private final Signatures signatures;
    private final Intrinsics intrinsics;
    private final VectorExpansions vectors;
    private int needed;
    private boolean walkAgain;

    Expander(Emitter emit) {
        this.emit = emit;
        this.signatures = new Signatures(emit);
        this.intrinsics = new Intrinsics(emit);
        this.vectors = new VectorExpansions(emit);
        signatures.lowerArguments();
    }

    /** Returns the set of splitters that have work left. */
    int run() {
        do {
            walkAgain = false;
            needed = 0;
            for (Block block = emit.function.firstBlock(); block != null; block = block.next()) {
                walk(block);
            }
        } while (walkAgain);
        return needed;
    }

    private void walk(Block block) {
        Instruction at = block.first();
        while (at != null) {
            Instruction previous = at.previous();
            if (rewrite(at)) {
                at = previous == null ? block.first() : previous.next();
            } else {
                at = at.next();
            }
        }
    }

    /** Returns whether anything changed. */
    private boolean rewrite(Instruction at) {
        try {
            if (expandConstants(at) || expand(at)) {
                return true;
            }
            needed |= splittersFor(at);
            return false;
        } catch (CompileException refusal) {
            if (at.isErased()
                    || (at.isTerminator() && !at.opcode().isCall())
                    || at.opcode().isExceptionPad()) {
                throw refusal;
            }
            emit.refusals.add(refusal);
            drop(at);
            return true;
        }
    }

    /** A call that ends its block leaves a branch to all its targets, so that they are still looked at. */
    private void drop(Instruction refused) {
        Block block = refused.block();
        Block[] targets = new Block[refused.successorCount()];
        Arrays.setAll(targets, refused::successor);
        refused.replaceWith(refused.type().poison());
        if (targets.length > 0) {
            IntType key = emit.types.i32();
            Instruction branch = block.append(Instructions.switchOn(key.zero(), targets[0]));
            for (int i = 1; i < targets.length; i++) {
                branch.addCase(key.constant(i), targets[i]);
            }
        }
    }

    /** Returns whether anything changed. */
    private boolean expand(Instruction at) {
        Value result = expansionOf(at);
        if (result == null) {
            return false;
        }
        if (result == at) {
            return true;
        }
        if (at.type().isVoid()) {
            at.erase();
        } else {
            at.replaceWith(result);
        }
        return true;
    }

    /**
     * What replaces an instruction: null if it stays, any value if it has no result, and the instruction itself if the
     * expansion has changed or replaced it already.
     */
    private @Nullable Value expansionOf(Instruction at) {
        emit.before(at);
        Value lowered = at.is(Opcode.FPEXT) || at.is(Opcode.FPTRUNC) ? emit.target.convert(emit.builder, at) : null;
        lowered = lowered == null && at.type().isVector() ? vectors.expand(at) : lowered;
        if (lowered != null) {
            return lowered;
        }
        return switch (at.opcode()) {
            case CALL, INVOKE -> expandCall(at);
            case RET -> signatures.lowerReturn(at);
            case RESUME -> expandResume(at);
            case SWITCH -> expandSwitch(at);
            case ADD, SUB, SHL, LSHR, ASHR, ICMP -> Booleans.expand(emit, at);
            case MUL, UDIV, SDIV, UREM, SREM ->
                at.type().isInt(1) ? Booleans.expand(emit, at) : Division.expand(emit, at);
            case FADD, FSUB, FMUL, FDIV, FREM, FNEG, FCMP, FPEXT, FPTRUNC -> SoftFloat.expand(emit, at);
            case FPTOSI, FPTOUI -> Conversions.toInteger(emit, at);
            case SITOFP, UITOFP -> Conversions.toFloat(emit, at);
            case PTRTOINT, PTRTOADDR, INTTOPTR -> expandPointerCast(at);
            case BITCAST -> expandBitcast(at);
            case SELECT -> expandSelect(at);
            case LOAD, STORE -> MemoryAccesses.expandPlain(emit, at);
            case CMPXCHG -> MemoryAccesses.expandCompareExchange(emit, at);
            case ATOMIC_RMW -> MemoryAccesses.expandReadModifyWrite(emit, at);
            case VA_ARG -> {
                Value fetched = emit.target.variableArgument(emit.builder, at.operand(0), at.type());
                if (fetched == null) {
                    throw emit.refuse("'va_arg' of " + at.type());
                }
                yield fetched;
            }
            case CATCH_SWITCH, CATCH_RET, CLEANUP_RET, CATCH_PAD, CLEANUP_PAD ->
                throw emit.refuse("'" + at.opcode().keyword() + "'");
            default -> null;
        };
    }

    private @Nullable Value expandCall(Instruction call) {
        if (call.intrinsic() != Intrinsic.NONE) {
            return call.is(Opcode.INVOKE) ? expandInvokedIntrinsic(call) : intrinsics.expand(call);
        }
        Value compared = BlockMemory.expandCompare(emit, call);
        return compared != null ? compared : signatures.lowerCall(call);
    }

    /** No intrinsic that can be compiled unwinds. */
    private Value expandInvokedIntrinsic(Instruction invoke) {
        if (!invoke.type().isVoid()) {
            throw emit.refuse("an invoke of " + invoke.callee());
        }
        emit.builder.insert(Instructions.call(invoke.callSite(), invoke.callee(), Signatures.operandsOf(invoke)));
        CfgEdits.keepOnlyEdge(invoke.block(), 0);
        CfgEdits.removeUnreachable(emit.function);
        return invoke;
    }

    private Value expandResume(Instruction resume) {
        Value exception = resume.operand(0);
        if (exception.type().isAggregate()) {
            exception = emit.builder.extractValue(exception, 0);
        }
        Instruction call = emit.library("'resume'", "_Unwind_Resume", emit.types.voidType(), exception);
        Attributes attributes = Attributes.EMPTY.withFunction(AttributeSet.EMPTY.with(Attr.NORETURN));
        call.setCallSite(call.callSite().withAttributes(attributes));
        return emit.builder.unreachable();
    }

    private @Nullable Value expandSwitch(Instruction at) {
        Value value = at.operand(0);
        int width = value.type().scalarBits();
        if (width > 1 && Emitter.isLegalWidth(width)) {
            return null;
        }
        // A value too wide for a register is first turned into the number of its case.
        boolean wide = width > Long.SIZE;
        IntType type = wide || width < Integer.SIZE ? emit.types.i32() : emit.types.i64();
        Value key = wide ? type.zero() : emit.unsigned(value, type);
        for (int i = 1; i < at.operandCount(); i++) {
            ConstantInt label = (ConstantInt) at.operand(i);
            if (wide) {
                key = emit.select(emit.compare(Predicate.EQ, value, label), type.constant(i), key);
            }
            at.setOperand(i, type.constant(wide ? i : label.unsigned()));
        }
        at.setOperand(0, key);
        return at;
    }

    /** Leaves only casts between a pointer and the integer of its size. */
    private @Nullable Value expandPointerCast(Instruction cast) {
        Value source = cast.operand(0);
        if (cast.is(Opcode.INTTOPTR)) {
            Type exact = emit.layout.intPtrType(cast.type());
            return source.type() == exact ? null : emit.reinterpret(emit.unsigned(source, exact), cast.type());
        }
        boolean exact = cast.is(Opcode.PTRTOINT) && cast.type() == emit.layout.intPtrType(source.type());
        return exact ? null : emit.unsigned(emit.bits(source), cast.type());
    }

    /** The long floating-point formats share no register with integers. */
    private @Nullable Value expandBitcast(Instruction cast) {
        Value source = cast.operand(0);
        if (source.type() == cast.type()) {
            return source;
        }
        Type floating = source.type().isFloat() ? source.type() : cast.type();
        if (!floating.isFloat() || floating.scalarBits() <= Long.SIZE) {
            return null;
        }
        Value slot = emit.scratch(floating);
        long alignment = emit.layout.abiAlignment(floating);
        emit.builder.store(source, slot, alignment);
        return emit.builder.load(cast.type(), slot, alignment);
    }

    private @Nullable Value expandSelect(Instruction select) {
        Type type = select.type();
        Value condition = select.operand(0);
        if (type.isInt() || type.isPointer() || condition.type().isVector()) {
            return null;
        }
        if (!emit.isLegal(type) || emit.target.selects(select)) {
            return null;
        }
        if (type.isFloat() && type.scalarBits() <= Long.SIZE) {
            Value bits = emit.select(condition, emit.bits(select.operand(1)), emit.bits(select.operand(2)));
            return emit.reinterpret(bits, type);
        }
        Block head = select.block();
        Block tail = CfgEdits.splitBefore(select);
        Block otherwise = CfgEdits.splitEdge(head, 0);
        head.terminator().erase();
        emit.builder.atEnd(head).condBr(condition, tail, otherwise);
        Instruction phi = tail.prepend(Instructions.phi(type));
        phi.addIncoming(select.operand(1), head);
        phi.addIncoming(select.operand(2), otherwise);
        return phi;
    }

    // Constant expressions

    private boolean expandConstants(Instruction at) {
        boolean changed = false;
        for (int i = 0; i < at.operandCount(); i++) {
            if (at.operand(i) instanceof Constant constant && needsCode(constant) && !at.is(Opcode.LANDING_PAD)) {
                if (at.is(Opcode.PHI)) {
                    expandIncoming(at, i);
                } else {
                    emit.before(at);
                    at.setOperand(i, codeFor(constant));
                }
                changed = true;
            }
        }
        return changed;
    }

    private void expandIncoming(Instruction phi, int index) {
        Block source = phi.incomingBlock(index);
        emit.before(source.terminator());
        Value value = codeFor((Constant) phi.operand(index));
        for (int i = index; i < phi.operandCount(); i++) {
            if (phi.incomingBlock(i) == source) {
                phi.setOperand(i, value);
            }
        }
        walkAgain = true;
    }

    private boolean needsCode(Constant constant) {
        if (constant instanceof ConstantExpr expression) {
            if (expression.opcode() != Opcode.GEP || !(expression.operand(0) instanceof Symbol)) {
                return true;
            }
            GepOffset offset = expression.type().isVector() ? null : GepOffset.of(expression, emit.layout);
            return offset == null || !offset.isConstant() || offset.constant() != (int) offset.constant();
        }
        if (constant.type().isVector()) {
            for (Constant lane : constant.operands()) {
                if (lane instanceof ConstantExpr
                        || (!Registers.isNumber(lane) && emit.hasRegistersFor(constant.type()))) {
                    return true;
                }
            }
        }
        return false;
    }

    private Value codeFor(Constant constant) {
        if (constant instanceof ConstantExpr expression) {
            return switch (expression.opcode()) {
                case DSO_LOCAL_EQUIVALENT, NO_CFI -> expression.operand(0);
                case PTRAUTH -> throw emit.refuse("'ptrauth'");
                default -> emit.builder.insert(expression.toInstruction());
            };
        }
        Value vector = constant.type().poison();
        for (int lane = 0; lane < constant.type().elementCount(); lane++) {
            vector = emit.builder.insertElement(vector, Objects.requireNonNull(constant.element(lane)), lane);
        }
        return vector;
    }

    // What is left for the splitters

    private int splittersFor(Instruction at) {
        int found = splitterOf(at, at.type());
        for (int i = 0; i < at.operandCount(); i++) {
            found |= splitterOf(at, at.operand(i).type());
        }
        return found;
    }

    private int splitterOf(Instruction at, Type type) {
        int splitter = emit.splitterOf(type);
        if (splitter == Emitter.AGGREGATES) {
            return AggregateSplitter.isFlatResultOrRead(at, type) ? 0 : splitter;
        }
        if (splitter == Emitter.VECTORS) {
            if (type.isScalable()) {
                throw emit.refuse("the scalable type " + type);
            }
            return emit.isLegal(type) && VectorSplitter.onlyMoves(at) ? 0 : splitter;
        }
        return splitter;
    }
}
