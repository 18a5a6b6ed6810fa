package dev.irmill.opt.peephole.call;

import dev.irmill.ir.Builtins;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Orderings;
import dev.irmill.opt.analysis.Range;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.arithmetic.RangeCompares;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls of the C library, where the caller lets the compiler assume that they do what the standard says. */
final class LibraryCalls {
    private LibraryCalls() {}

    /** As {@link Builtins#nameOf}, but only for the functions that are folded here, and only with their standard types. */
    static String checkedNameOf(Instruction call) {
        Function callee = call.calledFunction();
        String signature = callee == null ? "" : signatureOf(callee.name());
        if (callee == null
                || signature.length() != call.argumentCount() + 1
                || callee.type().isVarArgs()) {
            return "";
        }
        Types types = callee.types();
        for (int i = 0; i < signature.length(); i++) {
            Type actual = i == 0 ? call.type() : call.operand(i - 1).type();
            Type expected = switch (signature.charAt(i)) {
                case 'p' -> types.ptr();
                case 'i' -> types.i32();
                case 'l' -> types.i64();
                case 'z' -> callee.module().layout().intPtrType(types.ptr());
                default -> types.voidType();
            };
            if (actual != expected) {
                return "";
            }
        }
        return Builtins.nameOf(call);
    }

    /** The result and then the parameters: pointer, int, 64-bit long, size_t or void. */
    private static String signatureOf(String name) {
        return switch (name) {
            case "strlen" -> "zp";
            case "strnlen" -> "zpz";
            case "strcmp" -> "ipp";
            case "strncmp", "memcmp", "bcmp" -> "ippz";
            case "strchr", "strrchr" -> "ppi";
            case "memchr", "memrchr", "memset" -> "ppiz";
            case "strcpy", "stpcpy" -> "ppp";
            case "memcpy", "memmove" -> "pppz";
            case "__memcpy_chk", "__memmove_chk" -> "pppzz";
            case "__memset_chk" -> "ppizz";
            case "abs", "isdigit", "isascii", "toascii" -> "ii";
            case "labs", "llabs" -> "ll";
            case "free" -> "vp";
            default -> "";
        };
    }

    static @Nullable Value combine(Instruction call, Rewriter rewriter) {
        String called = checkedNameOf(call);
        String name = called.endsWith("_chk") ? withoutCheck(call, called, rewriter) : called;
        if (name.isEmpty()) {
            return null;
        }
        if (name.equals("free")) {
            return Forms.isZero(call.operand(0)) ? rewriter.fired(Rewrite.FREE_NULL, rewriter.erase(call)) : null;
        }
        IrBuilder builder = rewriter.builder();
        Value first = call.operand(0);
        Value result = switch (name) {
            case "memcpy" -> transfer(Intrinsic.MEMCPY, first, call.operand(1), call.operand(2), rewriter);
            case "memmove" -> transfer(Intrinsic.MEMMOVE, first, call.operand(1), call.operand(2), rewriter);
            case "memset" -> {
                Value filler = builder.resize(call.operand(1), builder.types().i8(), false);
                yield transfer(Intrinsic.MEMSET, first, filler, call.operand(2), rewriter);
            }
            case "abs", "labs", "llabs" ->
                builder.intrinsic(Intrinsic.ABS, first, builder.types().bool(true));
            case "isdigit" -> isWithin(first, '0', '9', builder);
            case "isascii" -> isWithin(first, 0, Byte.MAX_VALUE, builder);
            case "toascii" -> builder.binary(Opcode.AND, first, Byte.MAX_VALUE);
            default -> new StringCalls(call, rewriter).fold(name);
        };
        return result == null ? null : rewriter.fired(Rewrite.named("fold-".concat(name)), result);
    }

    /** The plain function behind one of {@code _FORTIFY_SOURCE}, if its check cannot fail; otherwise empty. */
    private static String withoutCheck(Instruction call, String checked, Rewriter rewriter) {
        String plain = checked.substring("__".length(), checked.length() - "_chk".length());
        Value length = call.operand(2);
        Value room = call.operand(3);
        boolean fits = Forms.isAllOnes(room)
                || (Orderings.decide(Predicate.ULE, length, room, rewriter.facts()) == Truth.TRUE);
        return fits && Builtins.isAllowedAt(call, plain) ? plain : "";
    }

    private static Value isWithin(Value character, long first, long last, IrBuilder builder) {
        Value test = RangeCompares.emit(character, Range.of(Integer.SIZE, first, last), builder);
        return builder.resize(test, character.type(), false);
    }

    /** Calls the intrinsic for memcpy, memmove or memset, and returns the destination. */
    static Value transfer(Intrinsic intrinsic, Value destination, Value source, Value length, Rewriter rewriter) {
        Types types = destination.type().types();
        List<Type> overloads = intrinsic == Intrinsic.MEMSET
                ? List.of(destination.type(), length.type())
                : List.of(destination.type(), source.type(), length.type());
        rewriter.builder()
                .intrinsic(intrinsic, overloads, types.voidType(), destination, source, length, types.bool(false));
        return destination;
    }
}
