package dev.irmill.amdgpu.emulator;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.msgpack.value.Value;

/** One launch of a kernel: what a runtime and the command processor set up from its descriptor and note. */
public final class Dispatch {
    private static final long MOST_STEPS = 50_000_000;

    /** What the runtime adds for a kernel that cannot tell how much stack it needs. */
    private static final int DYNAMIC_STACK = 16_384;

    /** The sizes along x, y and z. The grid counts work-items. */
    public record Shape(List<Integer> grid, List<Integer> group) {
        int groups(int axis) {
            return (grid.get(axis) + group.get(axis) - 1) / group.get(axis);
        }
    }

    /** An argument that asks for so many bytes of LDS. */
    public record LocalBuffer(int bytes) {}

    private final CodeObject object;
    private final String kernel;
    private final Shape shape;
    private final ByteBuffer descriptor;
    private final Memory memory = new Memory();
    private final Map<Long, Statement> statements;
    private final Chip chip;
    private final Tally tally = new Tally();
    private final Map<String, Boolean> opaque = new HashMap<>();
    private int ldsBytes;
    private long kernarg;
    private long packet;
    private long steps;

    public Dispatch(CodeObject object, String kernel, Shape shape) {
        this.object = object;
        this.chip = object.chip;
        this.kernel = kernel;
        this.shape = shape;
        this.descriptor = object.descriptor(kernel);
        this.statements = new HashMap<>(object.statements());
        this.ldsBytes = descriptor.getInt(0);
    }

    /** Runs the grid. A {@code byte[]} is a buffer or, by the note, a struct's bytes; a number is passed by value. */
    public Tally run(Object... arguments) {
        checkDescriptor();
        for (CodeObject.Segment segment : object.segments) {
            byte[] bytes = new byte[(segment.end() - segment.start() + 3) & ~3];
            object.image.get(segment.start(), bytes);
            memory.add(new Memory.Region("a segment", CodeObject.BASE + segment.start(), bytes, segment.writable()));
        }
        kernarg = memory.map("the kernel arguments", kernelArguments(arguments), false);
        packet = memory.map("the dispatch packet", dispatchPacket(), false);
        for (int group = 0; group < shape.groups(0) * shape.groups(1) * shape.groups(2); group++) {
            int rest = group / shape.groups(0);
            runGroup(new int[] {group % shape.groups(0), rest % shape.groups(1), rest / shape.groups(1)});
        }
        return tally;
    }

    /** A hash of all that was stored to images and formatted buffers, in any order. */
    public long storedOpaquely() {
        return memory.storedOpaquely;
    }

    private void checkDescriptor() {
        int items = shape.group.get(0) * shape.group.get(1) * shape.group.get(2);
        Fault.unless(items <= object.number(kernel, ".max_flat_workgroup_size"), "the group is too large");
        Fault.unless(
                ((descriptor.getShort(56) & 0x400) != 0) == (chip.lanes() == 32),
                "the descriptor has another wave size");
        Fault.unless(object.number(kernel, ".wavefront_size") == chip.lanes(), "the note has another wave size");
        if (chip.isGfx9()) {
            int wavesPerSimd = (object.number(kernel, ".max_flat_workgroup_size") + 255) / 256;
            Fault.unless(wavesPerSimd * allocatedVectors() <= 512, "the group's registers do not fit a compute unit");
        }
        Fault.unless((descriptor.getInt(48) >> 12 & 0xf) == 0, "not round-to-nearest");
        Fault.unless(
                descriptor.getInt(0) <= object.number(kernel, ".group_segment_fixed_size")
                        && descriptor.getInt(4) <= object.number(kernel, ".private_segment_fixed_size")
                        && descriptor.getInt(8) == object.number(kernel, ".kernarg_segment_size"),
                "the descriptor and the note disagree");
    }

    private byte[] kernelArguments(Object[] arguments) {
        Memory.Region block = Memory.Region.uninitialized("", (descriptor.getInt(8) + 15) & ~15);
        Iterator<Object> given = List.of(arguments).iterator();
        for (Value entry : object.metadata(kernel).get(".args").asArrayValue()) {
            Map<String, Value> argument = CodeObject.fields(entry);
            String kind = argument.get(".value_kind").toString();
            int offset = argument.get(".offset").asIntegerValue().asInt();
            int size = argument.get(".size").asIntegerValue().asInt();
            Object value = kind.startsWith("hidden_") ? hidden(kind) : given.next();
            if (value instanceof LocalBuffer local) {
                Fault.unless(kind.equals("dynamic_shared_pointer"), "not an LDS argument");
                int alignment = argument.get(".pointee_align").asIntegerValue().asInt();
                ldsBytes = (ldsBytes + alignment - 1) & -alignment;
                block.put(offset, size, ldsBytes);
                ldsBytes += local.bytes;
            } else if (value instanceof byte[] bytes && kind.equals("global_buffer")) {
                block.put(offset, size, memory.map("a buffer", bytes, true));
            } else if (value instanceof byte[] bytes) {
                System.arraycopy(bytes, 0, block.bytes, offset, size);
            } else {
                block.put(offset, size, ((Number) value).longValue());
            }
        }
        return block.bytes;
    }

    private Object hidden(String kind) {
        int axis = kind.charAt(kind.length() - 1) - 'x';
        return switch (kind.substring(0, kind.lastIndexOf('_'))) {
            case "hidden_block_count" -> shape.grid.get(axis) / shape.group.get(axis);
            case "hidden_group_size" -> shape.group.get(axis);
            case "hidden_remainder" -> shape.grid.get(axis) % shape.group.get(axis);
            case "hidden_grid" -> shape.grid.get(2) > 1 ? 3 : shape.grid.get(1) > 1 ? 2 : 1;
            default -> 0;
        };
    }

    private byte[] dispatchPacket() {
        ByteBuffer bytes = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
        for (int axis = 0; axis < 3; axis++) {
            bytes.putShort(4 + 2 * axis, shape.group.get(axis).shortValue());
            bytes.putInt(12 + 4 * axis, shape.grid.get(axis));
        }
        return bytes.putInt(24, descriptor.getInt(4))
                .putInt(28, ldsBytes)
                .putLong(40, kernarg)
                .array();
    }

    /** Runs each wave in turn as far as its next barrier. Odd groups go backwards, so that no order is favored. */
    private void runGroup(int[] id) {
        int[] size = new int[3];
        Arrays.setAll(
                size, axis -> Math.min(shape.group.get(axis), shape.grid.get(axis) - id[axis] * shape.group.get(axis)));
        Memory.Region lds = Memory.Region.uninitialized("LDS", ldsBytes);
        List<Runner> waves = new ArrayList<>();
        for (int first = 0; first < size[0] * size[1] * size[2]; first += chip.lanes()) {
            waves.add(id[0] % 2 == 0 ? waves.size() : 0, new Runner(launch(id, size, first, lds)));
        }
        while (!waves.isEmpty()) {
            waves.forEach(Runner::runToBarrier);
            waves.removeIf(runner -> runner.wave.ended);
        }
    }

    private int allocatedVectors() {
        return ((descriptor.getInt(48) & 63) + 1) * 8;
    }

    /** The lesser of what the descriptor and the note say. */
    private Wave.Resources resources() {
        int scalars = object.number(kernel, ".sgpr_count");
        int vectors = Math.max(1, Math.min(allocatedVectors(), object.number(kernel, ".vgpr_count")));
        int scratch = (descriptor.getInt(52) & 1) != 0 ? descriptor.getInt(4) : 0;
        scratch += (descriptor.getShort(56) & 0x800) != 0 ? DYNAMIC_STACK : 0;
        if (!chip.isGfx9()) {
            return new Wave.Resources(scalars, vectors, 0, scratch);
        }
        boolean hasScratchRegisters = !chip.isGfx90a() || (scratch > 0 && (descriptor.getShort(56) & 0x20) != 0);
        int numbered = Math.min(scalars, ((descriptor.getInt(48) >> 6 & 15) + 1) * 8) - (hasScratchRegisters ? 6 : 4);
        int firstAccumulator = ((descriptor.getInt(44) & 63) + 1) * 4;
        return new Wave.Resources(numbered, Math.min(vectors, firstAccumulator), vectors - firstAccumulator, scratch);
    }

    private Wave launch(int[] id, int[] size, int firstItem, Memory.Region lds) {
        int resources = descriptor.getInt(52);
        Wave wave = new Wave(chip, memory, lds, resources());
        wave.pc = object.descriptorAddress(kernel) + descriptor.getLong(16);
        Fault.unless(wave.pc % 256 == 0, "the entry is not aligned to 256 bytes");
        Fault.unless(
                object.segments.stream().anyMatch(s -> s.executable() && s.start() <= wave.pc && wave.pc < s.end()),
                "the entry is not executable");
        wave.denormals = descriptor.getInt(48) >> 16 & 0xf;
        wave.ieee = (descriptor.getInt(48) >> 23 & 1) != 0;
        initializeScalars(wave, id);
        int lanes = Math.min(chip.lanes(), size[0] * size[1] * size[2] - firstItem);
        wave.writeScalar(wave.execRegister, -1L >>> -lanes);
        int idBits = 10 * ((resources >> 11 & 3) + 1);
        for (int lane = 0; lane < lanes; lane++) {
            int item = firstItem + lane;
            int packed = (item % size[0]) | (item / size[0] % size[1]) << 10 | (item / size[0] / size[1]) << 20;
            wave.words(Term.parse("v0"), 0)[lane] = packed & ((1 << idBits) - 1);
        }
        return wave;
    }

    private void initializeScalars(Wave wave, int[] id) {
        int resources = descriptor.getInt(52);
        int next = 0;
        long[][] inputs = {{Memory.QUEUE_SCRATCH, 0}, {packet}, {0}, {kernarg}, {0}, {Memory.QUEUE_SCRATCH}};
        for (int i = 0; i < inputs.length; i++) {
            for (int part = 0; (descriptor.getShort(56) >> i & 1) != 0 && part < inputs[i].length; part++) {
                wave.scalars[next++] = (int) inputs[i][part];
                wave.scalars[next++] = (int) (inputs[i][part] >> 32);
            }
        }
        Fault.unless(next <= (resources >> 1 & 31), "too few user SGPRs");
        next = resources >> 1 & 31;
        for (int axis = 0; axis < 3; axis++) {
            if ((resources >> (7 + axis) & 1) == 0) {
                continue;
            }
            if (!chip.isGfx12()) {
                wave.scalars[next++] = id[axis];
            } else if (axis == 0) {
                wave.scalars[Term.TTMP + 9] = id[axis];
            } else {
                wave.scalars[Term.TTMP + 7] = id[1] | id[2] << 16;
            }
        }
        if (chip.isGfx90a() && (resources & 1) != 0) {
            wave.scalars[next++] = Memory.WAVE_SCRATCH_OFFSET;
        }
        Fault.unless(next >= 16 || !chip.needs16InitialSgprs(), "hazard: the processor needs 16 initialized SGPRs");
    }

    /** A wave with the units that execute it. */
    private final class Runner {
        private final Wave wave;
        private final ScalarUnit scalar;
        private final VectorUnit vector;
        private final MemoryUnit transfers;
        private final Pipeline pipeline;

        Runner(Wave wave) {
            this.wave = wave;
            this.scalar = new ScalarUnit(wave);
            this.vector = new VectorUnit(wave);
            this.transfers = new MemoryUnit(wave);
            this.pipeline = Pipeline.of(wave);
        }

        void runToBarrier() {
            wave.atBarrier = false;
            while (!wave.ended && !wave.atBarrier) {
                Statement statement = statements.get(wave.pc);
                Fault.unless(statement != null, "a jump leads to no instruction");
                Fault.unless(++steps < MOST_STEPS, "the kernel does not end");
                wave.pc += statement.size();
                try {
                    execute(statement);
                } catch (Fault fault) {
                    throw new Fault(String.format(
                            "%s, in %s at %x: %s", fault.getMessage(), object, statement.address(), statement.text()));
                }
            }
        }

        private void execute(Statement statement) {
            wave.read.clear();
            wave.written.clear();
            if (opaque.computeIfAbsent(statement.mnemonic(), OpaqueUnit::handles)) {
                new OpaqueUnit(wave).execute(statement);
            } else if (statement.isVector()) {
                vector.execute(statement);
            } else if (statement.mnemonic().startsWith("s_") && !statement.isScalarLoad()) {
                scalar.execute(statement);
            } else {
                transfers.execute(statement);
            }
            pipeline.observe(statement);
            tally.count(wave, statement);
        }
    }
}
