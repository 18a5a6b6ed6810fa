package dev.irmill.ir.verify;

import dev.irmill.ir.Attr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.IntrinsicSignature;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What passes and back ends take for granted about the intrinsics that they know. */
final class IntrinsicRules {
    private final Set<Function> called = new HashSet<>();

    /** LLVM 22 leaves declarations such as {@code llvm.lifetime.end.i64(i64)} behind, which only a call makes wrong. */
    static void checkDeclaration(Function function) {
        Require.that(function.isDeclaration(), "an intrinsic cannot have a body");
        if (!function.intrinsic().isLifetimeMarker() || !function.name().endsWith(".i64")) {
            checkSignature(function);
        }
    }

    private static void checkSignature(Function function) {
        IntrinsicSignature signature = IntrinsicSignature.of(function.intrinsic(), function.name());
        if (signature != null) {
            Require.that(
                    signature.nameFor(function.type()) != null,
                    "this intrinsic cannot have the type %s",
                    function.type());
            Require.that(typesAgree(function), "this intrinsic cannot have the type %s", function.type());
        }
    }

    /** What a signature leaves unsaid: the shapes of its types, and the lanes of its vectors. */
    private static boolean typesAgree(Function function) {
        Type result = function.type().result();
        List<Type> parameters = function.type().parameters();
        Type first = parameters.isEmpty() ? result : parameters.get(0);
        Intrinsic intrinsic = function.intrinsic();
        if (intrinsic.has(IntrinsicTrait.REDUCES)) {
            return intrinsic.baseName().startsWith("llvm.vector.reduce.f") ? result.isFloat() : result.isInt();
        }
        if (intrinsic.has(IntrinsicTrait.SAME_SHAPE) && !OperandRules.sameShape(result, first)) {
            return false;
        }
        return switch (intrinsic) {
            case BSWAP -> result.scalarBits() % Short.SIZE == 0;
            case SCMP, UCMP -> result.scalarBits() > 1;
            case FREXP -> OperandRules.sameShape(result.elementAt(1), first);
            case PTRMASK ->
                result.scalar().isPointer()
                        && parameters.get(1)
                                == result.withScalar(function.module().layout().indexType(result));
            case VECTOR_EXTRACT -> result.scalar() == first.scalar();
            case VECTOR_INSERT -> result.scalar() == parameters.get(1).scalar();
            case MASKED_GATHER -> first.scalar().isPointer();
            case MASKED_SCATTER ->
                parameters.get(1).scalar().isPointer() && OperandRules.sameShape(parameters.get(1), first);
            default -> true;
        };
    }

    void checkCall(Instruction call, Function callee) {
        Intrinsic intrinsic = callee.intrinsic();
        IntrinsicSignature signature = IntrinsicSignature.of(intrinsic, callee.name());
        if (called.add(callee)) {
            checkSignature(callee);
        }
        for (int i = 0; i < callee.arguments().size(); i++) {
            if (callee.attributes().parameter(i).has(Attr.IMMARG)
                    || (signature != null && signature.needsNumberAt(i))) {
                boolean number = call.operand(i) instanceof ConstantInt || call.operand(i) instanceof ConstantFloat;
                Require.that(number, "argument %s of this intrinsic must be a number", i + 1);
            }
        }
        Require.that(call.is(Opcode.CALL) || intrinsic.has(IntrinsicTrait.INVOKABLE), "%s cannot be invoked", callee);
        if (intrinsic.isLifetimeMarker()) {
            Value object = call.operand(0);
            Require.that(object.is(Opcode.ALLOCA) || object instanceof Poison, "a lifetime marker takes an alloca");
        } else if (intrinsic == Intrinsic.VA_START) {
            Require.that(call.function().type().isVarArgs(), "va_start needs a function with variable arguments");
        } else if (intrinsic == Intrinsic.EXPERIMENTAL_CONSTRAINED) {
            checkModes(call);
        }
    }

    private static void checkModes(Instruction call) {
        for (int i = 0; i < call.argumentCount(); i++) {
            if (call.operand(i) instanceof MetadataValue mode) {
                Require.that(mode.metadata() instanceof Metadata.Text, "a constrained operation's modes are strings");
            }
        }
    }
}
