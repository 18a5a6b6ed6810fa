package dev.irmill.opt.peephole;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls of the C library, where the caller lets the compiler assume that they do what the standard says. */
final class LibraryCalls {
    private LibraryCalls() {}

    /** The name of the external function that is called, if it may be taken for the C library's; otherwise empty. */
    static String nameOf(Instruction call) {
        Function callee = call.calledFunction();
        if (callee == null
                || !callee.isDeclaration()
                || callee.intrinsic() != Intrinsic.NONE
                || call.has(Flags.MUST_TAIL)
                || call.callSite().callingConvention() != CallingConventions.C
                || !call.callSite().bundles().isEmpty()
                || (call.callHas(Attr.NOBUILTIN) && !call.callHas(Attr.BUILTIN))) {
            return "";
        }
        return isBuiltin(callee.name(), call.function()) ? callee.name() : "";
    }

    private static boolean isBuiltin(String name, Function caller) {
        List<Attribute> attributes = caller.attributes().function().list();
        for (int i = 0; i < attributes.size(); i++) {
            String key = attributes.get(i).name();
            if (key.startsWith("no-builtin") && (key.equals("no-builtins") || key.equals("no-builtin-" + name))) {
                return false;
            }
        }
        return true;
    }

    /** As {@link #nameOf}, but only for the functions that are folded here, and only with their standard types. */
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
        return nameOf(call);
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
            case "abs", "isdigit", "isascii", "toascii" -> "ii";
            case "labs", "llabs" -> "ll";
            case "free" -> "vp";
            default -> "";
        };
    }

    static @Nullable Value combine(Instruction call, Rewriter rewriter) {
        String name = checkedNameOf(call);
        if (name.isEmpty()) {
            return null;
        }
        if (name.equals("free")) {
            return Forms.isZero(call.operand(0)) ? rewriter.erase("free-null", call) : null;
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
        return result == null ? null : rewriter.fired("fold-" + name, result);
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
