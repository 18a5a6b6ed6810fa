package dev.irmill.ir.interp;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Type;
import org.jspecify.annotations.Nullable;

/** The functions of C's library whose meaning an optimizer may rely on: allocation, memory and strings. */
final class LibraryCall {
    private static final int HEAP_ALIGNMENT = 16;

    private final Run run;
    private final Instruction call;
    private final Datum[] arguments;

    LibraryCall(Run run, Instruction call, Datum[] arguments) {
        this.run = run;
        this.call = call;
        this.arguments = arguments;
    }

    /** The result; null if the callee is none of these functions. */
    @Nullable
    Datum execute(Function callee) {
        if (call.callHas(Attr.NOBUILTIN) && !call.callHas(Attr.BUILTIN)) {
            return null;
        }
        return switch (callee.name() + " " + signature(callee.type())) {
            case "malloc p(i)", "_Znwm p(i)", "_Znam p(i)", "_Znwj p(i)", "_Znaj p(i)" -> allocate(number(0));
            case "calloc p(ii)" -> {
                long size = Math.multiplyHigh(number(0), number(1)) == 0 ? number(0) * number(1) : -1;
                Scalar block = allocate(size);
                run.memory().fill(block, Scalar.ZERO, size, 1);
                yield block;
            }
            case "realloc p(pi)" -> reallocate();
            case "free v(p)", "_ZdlPv v(p)", "_ZdaPv v(p)", "_ZdlPvm v(pi)", "_ZdaPvm v(pi)" -> free();
            case "memcpy p(ppi)", "memmove p(ppi)" -> copy(0, 1, number(2), 0);
            case "mempcpy p(ppi)" -> copy(0, 1, number(2), number(2));
            case "bcopy v(ppi)" -> copy(1, 0, number(2), 0);
            case "memset p(pii)" -> fill();
            // One that fails its check is an external call, which must not be lost.
            case "__memcpy_chk p(ppii)", "__memmove_chk p(ppii)" -> passesCheck() ? copy(0, 1, number(2), 0) : null;
            case "__memset_chk p(piii)" -> passesCheck() ? fill() : null;
            case "strcpy p(pp)" -> copy(0, 1, length(1, -1) + 1, 0);
            case "stpcpy p(pp)" -> copy(0, 1, length(1, -1) + 1, length(1, -1));
            case "strncpy p(ppi)" -> {
                long length = length(1, number(2));
                run.memory().fill(plus(pointer(0), length), Scalar.ZERO, number(2) - length, 1);
                yield copy(0, 1, length, 0);
            }
            case "strlen i(p)" -> integer(length(0, -1));
            case "strnlen i(pi)" -> integer(length(0, number(1)));
            case "strcmp i(pp)" -> compare(-1, true);
            case "strncmp i(ppi)" -> compare(number(2), true);
            case "memcmp i(ppi)" -> compare(number(2), false);
            case "bcmp i(ppi)" -> compare(number(2), false).bits == 0 ? Scalar.ZERO : nonZero(Scalar.ONE, -1);
            case "memchr p(pii)" -> search(number(2), false);
            case "memrchr p(pii)" -> search(number(2), true);
            case "strchr p(pi)" -> search(length(0, -1) + 1, false);
            case "strrchr p(pi)" -> search(length(0, -1) + 1, true);
            case "abs i(i)", "labs i(i)", "llabs i(i)" -> {
                int width = call.type().scalarBits();
                yield IntegerCalls.evaluate(Intrinsic.ABS, width, width, false, (Scalar) arguments[0], Scalar.ONE);
            }
            case "isdigit i(i)" -> Scalar.of(number(0) >= '0' && number(0) <= '9');
            case "isascii i(i)" -> Scalar.of(number(0) >>> 7 == 0);
            case "toascii i(i)" -> Scalar.of(number(0) & 0x7F);
            case "ffs i(i)", "ffsl i(i)", "ffsll i(i)" ->
                integer(number(0) == 0 ? 0 : Long.numberOfTrailingZeros(number(0)) + 1);
            case "fls i(i)", "flsl i(i)", "flsll i(i)" -> integer(Long.SIZE - Long.numberOfLeadingZeros(number(0)));
            default -> null;
        };
    }

    /** Such as {@code p(pi)}, with the first letter of each type's kind. */
    private static String signature(FunctionType type) {
        StringBuilder letters =
                new StringBuilder().append(letter(type.result())).append('(');
        type.parameters().forEach(parameter -> letters.append(letter(parameter)));
        return letters.append(type.isVarArgs() ? "...)" : ")").toString();
    }

    private static char letter(Type type) {
        if (type.isVoid()) {
            return 'v';
        }
        if (type.isPointer()) {
            return 'p';
        }
        return type.isInt() ? 'i' : '?';
    }

    private long number(int index) {
        return run.operations
                .use(arguments[index], 0, call.operand(index).type())
                .decide("a library call's argument");
    }

    private Scalar pointer(int index) {
        return (Scalar) arguments[index];
    }

    private Scalar integer(long value) {
        return Scalar.of(value & Scalar.mask(call.type().scalarBits()));
    }

    private static Scalar plus(Scalar pointer, long offset) {
        return pointer.region == null ? pointer : Scalar.address(pointer.bits + offset, pointer.open, pointer.region);
    }

    private boolean passesCheck() {
        return Long.compareUnsigned(number(2), number(3)) <= 0;
    }

    private Scalar fill() {
        run.memory().fill(pointer(0), Scalar.of(number(1) & 0xFF), number(2), 1);
        return pointer(0);
    }

    private Scalar allocate(long size) {
        return run.memory().allocate(Region.Kind.HEAP, size, HEAP_ALIGNMENT, call.type());
    }

    private Scalar reallocate() {
        Scalar block = allocate(number(1));
        Scalar old = pointer(0);
        if (old.region != null) {
            run.memory().copy(block, old, Math.min(number(1), old.region.address + old.region.size - old.bits), 1, 1);
        }
        free();
        return block;
    }

    private Scalar free() {
        Scalar block = pointer(0);
        if (block.region != null || block.decide("a freed pointer") != 0) {
            Region region = run.memory().check(block, 0, 1, true);
            if (region.kind == Region.Kind.STACK || region.kind == Region.Kind.GLOBAL) {
                throw Halt.undefined("free is given something that was not allocated");
            }
            run.memory().contentsOf(region).alive = false;
        }
        return Scalar.ZERO;
    }

    private Scalar copy(int to, int from, long length, long resultOffset) {
        run.memory().copy(pointer(to), pointer(from), length, 1, 1);
        return plus(pointer(to), resultOffset);
    }

    private long byteAt(int argument, long offset) {
        run.spend(1);
        Type i8 = call.type().types().i8();
        Datum loaded = run.memory().load(plus(pointer(argument), offset), i8, 1);
        return run.operations.use(loaded, 0, i8).decide("a byte of a string");
    }

    /** @param limit unsigned */
    private long length(int argument, long limit) {
        long length = 0;
        while (length != limit && byteAt(argument, length) != 0) {
            length++;
        }
        return length;
    }

    /** Only the sign of the result is specified. */
    private Scalar compare(long limit, boolean stopsAtZero) {
        if (!stopsAtZero && limit != 0 && run.choices.keepsAll()) {
            // All the bytes may be read, also those after the first difference.
            run.memory().check(pointer(0), limit, 1, false);
            run.memory().check(pointer(1), limit, 1, false);
            for (long at = 0; at != limit; at++) {
                byteAt(0, at);
                byteAt(1, at);
            }
        }
        for (long at = 0; at != limit; at++) {
            long left = byteAt(0, at);
            long right = byteAt(1, at);
            if (left != right) {
                return nonZero(
                        integer(left < right ? -1 : 1), Scalar.mask(call.type().scalarBits() - 1));
            }
            if (left == 0 && stopsAtZero) {
                break;
            }
        }
        return Scalar.ZERO;
    }

    /** A result of which more is not specified than that it is not zero, and that it has the bits that are not open. */
    private Scalar nonZero(Scalar example, long open) {
        return run.choices.keepsAll() ? Scalar.nonZero(example.bits, open) : example;
    }

    private Scalar search(long length, boolean backward) {
        long wanted = number(1) & 0xFF;
        for (long i = 0; i != length; i++) {
            long at = backward ? length - 1 - i : i;
            if (byteAt(0, at) == wanted) {
                return plus(pointer(0), at);
            }
        }
        return Scalar.ZERO;
    }
}
