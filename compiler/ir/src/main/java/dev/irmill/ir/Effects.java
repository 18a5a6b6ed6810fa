package dev.irmill.ir;

/** What an instruction may do beside giving its result. Every answer is cheap and evaluates nothing. */
public final class Effects {
    private Effects() {}

    /** What a call may do to memory, by its own attributes, its callee's and the table of intrinsics. */
    public static MemoryEffects ofCall(Instruction call) {
        MemoryEffects effects = call.callSite().attributes().function().memory();
        Function callee = call.calledFunction();
        if (callee == null) {
            boolean sideEffect = call.callee() instanceof InlineAsm asm && asm.has(InlineAsm.Option.SIDEEFFECT);
            return sideEffect ? effects.union(Intrinsic.Effect.HIDDEN.memory()) : effects;
        }
        Intrinsic intrinsic = callee.intrinsic();
        if (isVolatileMemoryIntrinsic(call)) {
            return MemoryEffects.ANY;
        }
        if (intrinsic == Intrinsic.NONE && !call.callSite().bundles().isEmpty()) {
            return effects;
        }
        return effects.intersect(callee.attributes().function().memory())
                .intersect(intrinsic.effect().memory());
    }

    /** Whether this is a memcpy, memmove or memset that is, or may be, volatile. */
    public static boolean isVolatileMemoryIntrinsic(Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        return (intrinsic.isMemoryCopy() || intrinsic.isMemorySet())
                && !(call.operand(3) instanceof Constant flag && flag.isZero());
    }

    /** A volatile or atomic store counts as reading too, so that nothing moves across it. */
    public static boolean mayRead(Instruction instruction) {
        return switch (instruction.opcode()) {
            case LOAD, FENCE, CMPXCHG, ATOMIC_RMW, VA_ARG, CATCH_PAD, CATCH_RET -> true;
            case STORE -> !instruction.isSimpleAccess();
            case CALL, INVOKE, CALL_BR -> ofCall(instruction).mayRead();
            default -> false;
        };
    }

    /** A volatile or atomic load counts as writing too, so that nothing moves across it. */
    public static boolean mayWrite(Instruction instruction) {
        return switch (instruction.opcode()) {
            case STORE, FENCE, CMPXCHG, ATOMIC_RMW, VA_ARG, CATCH_PAD, CATCH_RET -> true;
            case LOAD -> !instruction.isSimpleAccess();
            case CALL, INVOKE, CALL_BR -> ofCall(instruction).mayWrite();
            default -> false;
        };
    }

    /** Whether a call or invoke may raise an exception. */
    public static boolean mayUnwind(Instruction call) {
        if (call.callee() instanceof InlineAsm asm) {
            return asm.has(InlineAsm.Option.UNWIND);
        }
        Intrinsic intrinsic = call.intrinsic();
        boolean open = intrinsic.has(IntrinsicTrait.INVOKABLE) && intrinsic.effect() == Intrinsic.Effect.DECLARED;
        return open && !call.callHas(Attr.NOUNWIND);
    }

    /** Whether execution is sure to go on past this instruction: it neither unwinds, nor exits, nor loops forever. */
    public static boolean alwaysContinues(Instruction instruction) {
        if (!instruction.opcode().isCall()) {
            return !instruction.has(Flags.VOLATILE);
        }
        if (instruction.intrinsic().effect() != Intrinsic.Effect.DECLARED) {
            return !isVolatileMemoryIntrinsic(instruction);
        }
        return instruction.callHas(Attr.WILLRETURN) && !mayUnwind(instruction);
    }

    /** Whether a call may give an address in its function's frame, though it is no alloca. */
    public static boolean revealsFrame(Instruction call) {
        if (call.callee() instanceof InlineAsm asm) {
            return asm.constraints().contains("=");
        }
        return call.intrinsic().has(IntrinsicTrait.REVEALS_FRAME);
    }

    /** Whether the instruction must stay even if nothing uses its result. */
    public static boolean hasSideEffects(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode.isPure()) {
            return false;
        }
        return opcode.isTerminator()
                || opcode.isExceptionPad()
                || mayWrite(instruction)
                || !alwaysContinues(instruction)
                || instruction.has(Flags.MUST_TAIL);
    }

    /** Whether the instruction is unused and can go without any reasoning about values. */
    public static boolean isTriviallyDead(Instruction instruction) {
        if (!instruction.isUnused()) {
            return false;
        }
        if (instruction.opcode() == Opcode.CALL && instruction.intrinsic() == Intrinsic.EXPERIMENTAL_CONSTRAINED) {
            return !isStrict(instruction);
        }
        return !hasSideEffects(instruction);
    }

    /** Whether a constrained floating-point call must raise exactly its exceptions. */
    public static boolean isStrict(Instruction constrained) {
        return !(constrained.operand(constrained.argumentCount() - 1) instanceof MetadataValue behavior
                && behavior.metadata() instanceof Metadata.Text text
                && (text.text().equals("fpexcept.ignore") || text.text().equals("fpexcept.maytrap")));
    }

    /** Whether it is safe to execute where it was not: no memory, and no undefined behavior for any operands. */
    public static boolean isSpeculatable(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode.isDivision()) {
            boolean signed = opcode == Opcode.SDIV || opcode == Opcode.SREM;
            return instruction.operand(1) instanceof Constant constant
                    && constant.splatValue() instanceof ConstantInt divisor
                    && !divisor.isZero()
                    && !(signed && divisor.isAllOnes());
        }
        if (opcode == Opcode.CALL) {
            return instruction.intrinsic().effect() == Intrinsic.Effect.PURE
                    && instruction.callSite().attributes().parameters().isEmpty()
                    && !instruction.callSite().attributes().result().has(Attr.NOUNDEF)
                    && !instruction.callHas(Attr.CONVERGENT);
        }
        return opcode.isPure();
    }
}
