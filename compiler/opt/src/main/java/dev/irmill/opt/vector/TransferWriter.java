package dev.irmill.opt.vector;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.loop.LeadingLoop;
import dev.irmill.opt.loop.Walk;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Sum;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes the loads and stores of a vector loop. */
final class TransferWriter {
    private final LeadingLoop loop;
    private final IrBuilder builder;
    private final int lanes;

    /** The address of each family in the first lane. */
    private final Map<Affine, Value> cursors = new HashMap<>();

    TransferWriter(LeadingLoop loop, IrBuilder builder, int lanes) {
        this.loop = loop;
        this.builder = builder;
        this.lanes = lanes;
    }

    /** Gives a vector for each member. The mask is null unless the transfer is masked. */
    List<Value> load(Transfer transfer, @Nullable Value mask) {
        Walk walk = transfer.lowest();
        return switch (transfer.kind()) {
            case UNIFORM -> List.of(Lanes.splat(scalarLoad(walk.access(), address(walk, 0)), lanes, builder));
            case DENSE -> List.of(inOrder(walk, denseLoad(transfer, mask)));
            case INTERLEAVED -> fieldsOf(transfer);
            default -> List.of(gather(walk.access(), lane -> address(walk, lane)));
        };
    }

    Value gather(Instruction load, IntFunction<Value> addresses) {
        List<Value> scalars = new ArrayList<>();
        for (int lane = 0; lane < lanes; lane++) {
            scalars.add(scalarLoad(load, addresses.apply(lane)));
        }
        return Lanes.gather(scalars, builder);
    }

    private Value scalarLoad(Instruction model, Value address) {
        Instruction load = builder.load(model.type(), address, model.alignment());
        load.setMetadata(Lanes.commonTag(List.of(model)));
        return load;
    }

    private Value denseLoad(Transfer transfer, @Nullable Value mask) {
        Walk walk = transfer.lowest();
        Type type = builder.types().vector(transfer.lane(), lanes);
        Value address = lowestAddress(walk);
        if (mask != null) {
            return builder.intrinsic(
                    Intrinsic.MASKED_LOAD,
                    List.of(type, address.type()),
                    type,
                    address,
                    inOrder(walk, mask),
                    type.poison());
        }
        return tagged(builder.load(type, address, alignmentOf(walk)), transfer);
    }

    private List<Value> fieldsOf(Transfer transfer) {
        int fields = transfer.fields();
        Type type = builder.types().vector(transfer.lane(), lanes * fields);
        Value records = builder.load(
                type,
                lowestAddress(transfer.lowest()),
                transfer.lowest().access().alignment());
        return transfer.members().stream()
                .map(member ->
                        Lanes.shuffle(records, null, lanes, lane -> lane * fields + transfer.fieldOf(member), builder))
                .toList();
    }

    /** Takes a vector for each member. */
    void store(Transfer transfer, List<Value> values, @Nullable Value mask) {
        Walk walk = transfer.lowest();
        Value value = values.get(0);
        if (transfer.kind() == Transfer.Kind.SPACED) {
            for (int lane = 0; lane < lanes; lane++) {
                tagged(
                        builder.store(
                                builder.extractElement(value, lane),
                                address(walk, lane),
                                walk.access().alignment()),
                        transfer);
            }
            return;
        }
        Value address = lowestAddress(walk);
        Value stored = transfer.kind() == Transfer.Kind.DENSE ? inOrder(walk, value) : interleaved(transfer, values);
        if (mask != null) {
            builder.intrinsic(
                    Intrinsic.MASKED_STORE,
                    List.of(stored.type(), address.type()),
                    builder.types().voidType(),
                    stored,
                    address,
                    inOrder(walk, mask));
        } else {
            tagged(builder.store(stored, address, alignmentOf(walk)), transfer);
        }
    }

    private Value interleaved(Transfer transfer, List<Value> values) {
        int fields = transfer.fields();
        Value[] byField = new Value[fields];
        for (int i = 0; i < fields; i++) {
            byField[transfer.fieldOf(transfer.members().get(i))] = values.get(i);
        }
        Value low = fields == 2 ? byField[0] : joined(byField[0], byField[1]);
        Value high = fields == 2 ? byField[1] : joined(byField[2], byField[fields - 1]);
        return Lanes.shuffle(low, high, lanes * fields, lane -> lane % fields * lanes + lane / fields, builder);
    }

    private Value joined(Value low, Value high) {
        return Lanes.shuffle(low, high, 2 * lanes, lane -> lane, builder);
    }

    private static Instruction tagged(Instruction access, Transfer transfer) {
        access.setMetadata(
                Lanes.commonTag(transfer.members().stream().map(Walk::access).toList()));
        return access;
    }

    private static long alignmentOf(Walk walk) {
        return DataLayout.alignmentAt(walk.access().alignment(), walk.stride());
    }

    /** Turns the order of lanes into that of memory, and back. */
    private Value inOrder(Walk walk, Value vector) {
        return walk.stride() > 0 ? vector : Lanes.shuffle(vector, null, lanes, lane -> lanes - 1 - lane, builder);
    }

    private Value lowestAddress(Walk walk) {
        return address(walk, walk.stride() > 0 ? 0 : lanes - 1);
    }

    private Value address(Walk walk, int lane) {
        Affine address = Objects.requireNonNull(walk.address());
        Sum further = address.step().times(lane).plus(walk.offset());
        Value cursor = cursors.computeIfAbsent(address.family(), this::cursor);
        return further.is(0)
                ? cursor
                : builder.gep(builder.types().i8(), 0, cursor, loop.before().value(further));
    }

    private Value cursor(Affine family) {
        Value first = loop.before().value(family.base(), family.start());
        if (family.isInvariant()) {
            return first;
        }
        Type bytes = builder.types().i8();
        if (family.step().isConstant() && family.step().constant() > 0) {
            return builder.gep(builder.types().array(bytes, family.step().constant()), 0, first, loop.index());
        }
        return builder.gep(
                bytes,
                0,
                first,
                builder.binary(Opcode.MUL, loop.index(), loop.before().value(family.step())));
    }
}
