package dev.irmill.codegen.variables;

import dev.irmill.codegen.dwarf.Location;
import dev.irmill.codegen.object.Address;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Expression;
import dev.irmill.ir.debug.Expression.Operation;
import dev.irmill.ir.debug.Salvage;
import java.util.List;
import java.util.Objects;

/** Spells the pieces of a variable as one DWARF expression. */
final class LocationWriter {
    private final DebugTarget target;
    private final DataLayout layout;
    private final Location.Builder out = new Location.Builder();

    private LocationWriter(DebugTarget target, DataLayout layout) {
        this.target = target;
        this.layout = layout;
    }

    /** The pieces stand by their offsets. */
    static Location of(List<Piece> pieces, DebugTarget target, DataLayout layout) {
        LocationWriter writer = new LocationWriter(target, layout);
        long done = 0;
        for (Piece piece : pieces) {
            Expression.Fragment part = piece.formula().expression().fragment();
            if (part != null && part.offset() > done) {
                writer.out.piece(part.offset() - done);
            }
            writer.write(piece);
            if (part != null) {
                writer.out.piece(part.size());
                done = part.offset() + part.size();
            }
        }
        return writer.out.build();
    }

    private void write(Piece piece) {
        Formula formula = piece.formula();
        if (formula.isDirect()) {
            if (!locate(piece, 0)) {
                push(piece, 0);
                out.operation(Expression.STACK_VALUE);
            }
            return;
        }
        List<Operation> operations = formula.expression().operations();
        int count = operations.size();
        // A value that is read from memory in the last step is simply there.
        boolean endsInMemory = !formula.isAddress()
                && !formula.expression().computed()
                && operations.get(count - 1).code() == Expression.DEREF;
        for (Operation operation : operations.subList(0, endsInMemory ? count - 1 : count)) {
            if (operation.code() == Expression.ARGUMENT) {
                push(piece, (int) operation.first());
            } else {
                out.operation(operation);
            }
        }
        if (formula.expression().computed()) {
            out.operation(Expression.STACK_VALUE);
        }
    }

    /** Names the register or the memory that holds a value, if one does. */
    private boolean locate(Piece piece, int index) {
        int place = piece.places()[index];
        if (piece.formula().homes().get(index) instanceof Home.InFrame home) {
            frameAddress(home.slot(), home.offset());
        } else if (place == Contents.NOWHERE) {
            return false;
        } else if (Contents.isSlot(place)) {
            frameAddress(Contents.slotOf(place), 0);
        } else {
            out.register(target.numberOf(place));
        }
        return true;
    }

    private void frameAddress(int slot, int offset) {
        out.sum(target.baseOf(slot), (long) target.offsetOf(slot) + offset);
    }

    /** What lies above a narrow value in its place is cleared. */
    private void push(Piece piece, int index) {
        Value value = piece.formula().values().get(index);
        int place = piece.places()[index];
        if (value instanceof Constant constant) {
            pushConstant(constant);
            return;
        }
        if (piece.formula().homes().get(index) instanceof Home.FrameAddress address) {
            frameAddress(address.slot(), address.offset());
        } else if (place != Contents.NOWHERE && !Contents.isSlot(place)) {
            out.sum(target.numberOf(place), 0);
        } else {
            locate(piece, index);
            out.operation(Expression.DEREF);
        }
        if (value.type().isInt()) {
            Salvage.extension(value.type().scalarBits(), false).forEach(out::operation);
        }
    }

    private void pushConstant(Constant constant) {
        if (constant instanceof ConstantInt number) {
            out.number(number.unsigned());
        } else if (constant instanceof ConstantFloat number) {
            out.number(number.lowBits());
        } else {
            Address address = Objects.requireNonNull(Address.of(constant, layout));
            if (address.base() instanceof Symbol symbol) {
                out.address(symbol.global());
            }
            if (address.base() == null || address.offset() != 0) {
                out.number(address.offset());
            }
            if (address.base() != null && address.offset() != 0) {
                out.operation(Expression.PLUS);
            }
        }
    }
}
