package dev.irmill.ir.interp;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The memory of one run: it checks each access against its pointer's region, and lays values out as bytes. */
final class Memory {
    private static final int MOST_BYTES = 1 << 26;
    private static final int LOCAL_EIGHTH = 3;

    private final Run run;
    private final DataLayout layout;
    private final AddressSpace locals = new AddressSpace(LOCAL_EIGHTH);
    private final Map<Region, Contents> contents = new HashMap<>();

    /** The regions that the caller can see and that were written, in the order of their first writes. */
    private final List<Region> written = new ArrayList<>();

    private long bytesInUse;

    Memory(Run run) {
        this.run = run;
        this.layout = run.layout;
    }

    static int widthOf(Type scalar, DataLayout layout) {
        if (scalar.isPointer()) {
            return (int) layout.sizeInBits(scalar);
        }
        if (scalar.scalarBits() == 0) {
            throw Halt.unsupported("a value of type " + scalar);
        }
        return scalar.scalarBits();
    }

    /** A new object of this run, with undef contents. */
    Scalar allocate(Region.Kind kind, long size, long alignment, Type pointer) {
        int width = widthOf(pointer, layout);
        Region region = locals.allocate(kind, kind == Region.Kind.HEAP ? "heap" : "stack", size, alignment, width);
        long open = run.choices.keepsAll() ? -alignment & Scalar.mask(width) : 0;
        return Scalar.address(region.address, open, region);
    }

    /** Gives an integer that becomes a pointer the provenance of the object at its address. */
    Scalar locate(Scalar address) {
        if (address.region != null || !address.isExact()) {
            return address;
        }
        Region region = locals.find(address.bits);
        region = region != null ? region : run.world.addresses.find(address.bits);
        return region == null ? address : region.pointer(address.bits - region.address);
    }

    Contents contentsOf(Region region) {
        Contents known = contents.get(region);
        if (known == null) {
            bytesInUse += region.size;
            if (bytesInUse > MOST_BYTES) {
                throw new Halt(Outcome.Kind.LIMIT, "too much memory");
            }
            known = untouched(region);
            contents.put(region, known);
        }
        return known;
    }

    /** Ends a stack object's life for good. */
    void release(Region region) {
        if (contents.put(region, Run.RELEASED) != null) {
            bytesInUse -= region.size;
        }
    }

    /** What a region holds when the run starts, or when it is allocated. */
    Contents untouched(Region region) {
        Global global = region.kind == Region.Kind.GLOBAL ? run.symbols.globalAt(region) : null;
        Constant initializer = global instanceof GlobalVariable variable ? variable.initializer() : null;
        byte state = region.isLocal() ? Contents.UNDEF : initializer != null ? Contents.PLAIN : Contents.UNSEEN;
        Contents created = new Contents((int) region.size, state);
        if (initializer != null) {
            initialize(created, 0, initializer);
        }
        created.writable = global == null || (global instanceof GlobalVariable variable && !variable.isConstant());
        return created;
    }

    private void initialize(Contents target, int offset, Constant value) {
        Type type = value.type();
        if (value.isZero() || layout.storeSize(type) == 0) {
            return;
        }
        if (value instanceof ConstantBytes text) {
            System.arraycopy(text.bytes(), 0, target.bits, offset, text.bytes().length);
        } else if (type.isAggregate()) {
            for (long i = 0; i < type.elementCount(); i++) {
                initialize(target, offset + (int) layout.offsetOf(type, i), Objects.requireNonNull(value.element(i)));
            }
        } else {
            write(target, offset, run.valueOf(value), type);
        }
    }

    /** The region of a pointer through which so many bytes are about to be accessed. */
    Region check(Scalar pointer, long size, long alignment, boolean writes) {
        Region region = pointer.region;
        if (region == null) {
            pointer.decide("an accessed pointer");
            throw Halt.undefined("an access through a pointer to no object");
        }
        if (!region.contains(pointer.bits, size)) {
            throw Halt.undefined("an access outside " + region);
        }
        if (((pointer.bits | pointer.open) & (alignment - 1)) != 0) {
            throw Halt.undefined("an access to " + region + " that is less aligned than it says");
        }
        Contents target = contentsOf(region);
        if (!target.alive || (writes && !target.writable)) {
            throw Halt.undefined(target.alive ? "a write to the constant " + region : "an access to a dead object");
        }
        if (writes) {
            noteWrite(region, target);
        }
        return region;
    }

    void noteWrite(Region region, Contents target) {
        if (!target.written && !region.isLocal()) {
            written.add(region);
        }
        target.written = true;
    }

    Datum load(Scalar pointer, Type type, long alignment) {
        if (pointer.region != null && pointer.region.kind == Region.Kind.STACK) {
            Contents slot = contentsOf(pointer.region);
            if (!slot.alive && slot != Run.RELEASED) {
                // Outside its lifetime markers an alloca may still be read, speculatively.
                return Aggregate.filled(type, Scalar.POISON);
            }
        }
        Region region = check(pointer, layout.storeSize(type), alignment, false);
        return read(region, (int) (pointer.bits - region.address), type);
    }

    void store(Scalar pointer, Datum value, Type type, long alignment) {
        long size = layout.storeSize(type);
        Region region = check(pointer, size, alignment, true);
        int offset = (int) (pointer.bits - region.address);
        if (type.isAggregate()) {
            contentsOf(region).copyFrom(new Contents((int) size, Contents.UNDEF), 0, offset, (int) size);
        }
        write(contentsOf(region), offset, value, type);
    }

    /** A memmove. */
    void copy(Scalar to, Scalar from, long length, long toAlignment, long fromAlignment) {
        if (length != 0) {
            Region source = check(from, length, fromAlignment, false);
            Region target = check(to, length, toAlignment, true);
            int start = (int) (from.bits - source.address);
            run.spend(length / Long.BYTES);
            run.world.reveal(source, contentsOf(source), start, (int) length, null, layout);
            contentsOf(target).copyFrom(contentsOf(source), start, (int) (to.bits - target.address), (int) length);
        }
    }

    /** A memset. */
    void fill(Scalar to, Scalar value, long length, long alignment) {
        if (length != 0) {
            Region region = check(to, length, alignment, true);
            Contents target = contentsOf(region);
            run.spend(length / Long.BYTES);
            for (int i = 0; i < length; i++) {
                target.write((int) (to.bits - region.address) + i, value, Byte.SIZE, false);
            }
        }
    }

    private Datum read(Region region, int offset, Type type) {
        if (isBitVector(type)) {
            Type packed = type.types().integer((int) layout.sizeInBits(type));
            return run.operations.bitcast(read(region, offset, packed), packed, type);
        }
        if (Aggregate.isCompound(type)) {
            return Aggregate.of(type, i -> read(region, offset + (int) layout.offsetOf(type, i), type.elementAt(i)));
        }
        int width = widthOf(type, layout);
        int size = (int) layout.storeSize(type);
        Contents source = contentsOf(region);
        run.world.reveal(region, source, offset, size, type, layout);
        Scalar value = source.read(offset, width, layout.isBigEndian());
        if (width > Long.SIZE && value.isUndef() && !run.choices.keepsAll()) {
            // A wide value cannot say which of its bits are undef, so they are chosen here.
            Contents chosen = new Contents(size, Contents.PLAIN);
            System.arraycopy(source.bits, offset, chosen.bits, 0, size);
            return chosen.read(0, width, layout.isBigEndian());
        }
        if (width % Byte.SIZE != 0 && run.choices.keepsAll() && hasSpareBits(source, offset, size, width)) {
            return Scalar.POISON;
        }
        return type.isPointer() ? locate(value) : value;
    }

    /** Whether the bytes hold more than a store of this width leaves, which makes a load's result undefined. */
    private boolean hasSpareBits(Contents source, int offset, int size, int width) {
        int top = layout.isBigEndian() ? offset : offset + size - 1;
        return source.states[top] == Contents.PLAIN
                && Byte.toUnsignedInt(source.bits[top]) >>> (width % Byte.SIZE) != 0;
    }

    private void write(Contents target, int offset, Datum value, Type type) {
        if (isBitVector(type)) {
            Type packed = type.types().integer((int) layout.sizeInBits(type));
            write(target, offset, run.operations.bitcast(value, type, packed), packed);
        } else if (value instanceof Aggregate parts) {
            for (int i = 0; i < parts.size(); i++) {
                write(target, offset + (int) layout.offsetOf(type, i), parts.get(i), type.elementAt(i));
            }
        } else {
            target.write(offset, (Scalar) value, widthOf(type, layout), layout.isBigEndian());
        }
    }

    private static boolean isBitVector(Type type) {
        return type.isVector() && type.scalarBits() % Byte.SIZE != 0;
    }

    /** The present contents of the written regions that other code can see now, or once the function has returned. */
    Map<Region, Contents> snapshot(boolean returned) {
        Map<Region, Contents> visible = new LinkedHashMap<>();
        for (Region region : written) {
            boolean seen = switch (region.kind) {
                case GLOBAL -> run.world.observes(region);
                case EXCLUSIVE -> returned;
                default -> region.kind == Region.Kind.SHARED;
            };
            if (seen) {
                run.spend(region.size / 256);
                visible.put(region, contentsOf(region).snapshot());
            }
        }
        return visible;
    }
}
