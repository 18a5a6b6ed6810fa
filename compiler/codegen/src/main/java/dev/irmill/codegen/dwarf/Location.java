package dev.irmill.codegen.dwarf;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.ir.Global;
import dev.irmill.ir.debug.Expression;
import dev.irmill.ir.debug.Expression.Operation;
import dev.irmill.ir.debug.Salvage;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A DWARF expression that says where a variable is.
 *
 * @param addresses by their positions among the bytes, the fields of eight bytes that the linker fills
 */
public record Location(ByteBuffer bytes, SortedMap<Integer, Global> addresses) {
    int size() {
        return bytes.remaining();
    }

    /** Puts one together, operation by operation. */
    public static final class Builder {
        /** Stands for the frame's address in the place of a register. */
        public static final int FRAME_BASE = -1;

        private static final int ADDR = 0x03;
        private static final int CONST8U = 0x0e;
        private static final int REG0 = 0x50;
        private static final int BREG0 = 0x70;
        private static final int REGX = 0x90;
        private static final int FBREG = 0x91;
        private static final int PIECE = 0x93;
        private static final int CALL_FRAME_CFA = 0x9c;
        private static final int BIT_PIECE = 0x9d;
        private static final int GNU_PUSH_TLS_ADDRESS = 0xe0;
        private static final int SHORT_REGISTERS = 32;
        private static final int SIGNED = 5;
        private static final int SIGNED_CHAR = 6;

        private final ByteSink out = new ByteSink();
        private final SortedMap<Integer, Global> addresses = new TreeMap<>();

        /** One that takes no argument. */
        public Builder operation(int code) {
            out.u8(code);
            return this;
        }

        /** Whether an operation of the IR's can be written. Its values are the caller's to push. */
        public static boolean knows(Operation operation) {
            return operation.code() < Expression.FRAGMENT
                    || operation.code() == Expression.CONVERT
                    || operation.code() == Expression.ARGUMENT;
        }

        public Builder operation(Operation operation) {
            switch (operation.code()) {
                case Expression.CONSTU, Expression.PLUS_UCONST ->
                    out.u8(operation.code()).uleb128(operation.first());
                case Expression.CONSTS -> out.u8(operation.code()).sleb128(operation.first());
                case Expression.DEREF_SIZE -> out.u8(operation.code()).u8((int) operation.first());
                case Expression.CONVERT -> {
                    boolean signed = operation.second() == SIGNED || operation.second() == SIGNED_CHAR;
                    Salvage.extension(operation.first(), signed).forEach(this::operation);
                }
                default -> out.u8(operation.code());
            }
            return this;
        }

        public Builder number(long value) {
            return operation(Operation.of(value < 0 ? Expression.CONSTS : Expression.CONSTU, value));
        }

        /** The variable is in this register. */
        public Builder register(int number) {
            if (number < SHORT_REGISTERS) {
                return operation(REG0 + number);
            }
            out.u8(REGX).uleb128(number);
            return this;
        }

        /** Pushes a general register, or {@link #FRAME_BASE}, plus an offset. */
        public Builder sum(int register, long offset) {
            out.u8(register == FRAME_BASE ? FBREG : BREG0 + register).sleb128(offset);
            return this;
        }

        Builder frameAddress() {
            return operation(CALL_FRAME_CFA);
        }

        public Builder address(Global global) {
            boolean isThreadLocal = global.threadLocal() != Global.ThreadLocalMode.NONE;
            out.u8(isThreadLocal ? CONST8U : ADDR);
            addresses.put(out.size(), global);
            out.u64(0);
            return isThreadLocal ? operation(GNU_PUSH_TLS_ADDRESS) : this;
        }

        /** What was written since the last piece is where the next bits of the variable are. */
        public Builder piece(long bits) {
            if (bits % Byte.SIZE == 0) {
                out.u8(PIECE).uleb128(bits / Byte.SIZE);
            } else {
                out.u8(BIT_PIECE).uleb128(bits).uleb128(0);
            }
            return this;
        }

        public Location build() {
            return new Location(ByteBuffer.wrap(out.toArray()), addresses);
        }
    }
}
