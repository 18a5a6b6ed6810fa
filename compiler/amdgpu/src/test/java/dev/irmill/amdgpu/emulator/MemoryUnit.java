package dev.irmill.amdgpu.emulator;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Executes loads, stores and atomics. It fails on any read that could see a stale value on hardware. */
final class MemoryUnit {
    private static final Pattern PLAIN =
            Pattern.compile("\\w+?_(load|store)(_2addr)?(_stride64)?(?:_d16(?:_hi)?)?_([bui])(\\d+)(?:_d16(?:_hi)?)?");
    private static final Pattern ATOMIC = Pattern.compile("(?:\\w+_atomic|ds)_(\\w+?)(_rtn)?_([buif])(32|64)");

    /** A place in one region. */
    private record Location(Memory.Region region, long address) {}

    private final Wave wave;

    MemoryUnit(Wave wave) {
        this.wave = wave;
    }

    void execute(Statement statement) {
        String name = statement.mnemonic();
        Matcher plain = PLAIN.matcher(name);
        Matcher atomic = ATOMIC.matcher(name);
        if (name.contains("inv") || name.contains("_wb")) {
            controlCache(statement);
        } else if (name.startsWith("s_load")) {
            scalarLoad(statement);
        } else if (name.endsWith("permute_b32") || name.equals("ds_swizzle_b32")) {
            permute(statement);
        } else if (plain.matches()) {
            transfer(statement, plain);
        } else if (atomic.matches()) {
            atomic(statement, atomic);
        } else {
            throw new Fault("unknown instruction");
        }
    }

    /** Only the first-level cache is modelled. */
    private void controlCache(Statement statement) {
        String name = statement.mnemonic();
        if (name.equals("buffer_gl0_inv") || (name.equals("global_inv") && statement.has("scope"))) {
            wave.cached.clear();
        }
        if (name.startsWith("global_")) {
            issue(statement, name.equals("global_inv"), false);
        }
    }

    /** Whether it reaches scratch through a buffer, as LLVM's code for gfx90a does. */
    static boolean isScratchBuffer(Wave wave, Statement statement) {
        if (!statement.mnemonic().startsWith("buffer_") || statement.terms().size() < 4) {
            return false;
        }
        return wave.scalars[statement.term(2).index() + 1] >> 8 == Memory.QUEUE_SCRATCH >> 40;
    }

    private static boolean returns(Statement statement) {
        return statement.has("glc")
                || statement.has("sc0")
                || statement.modifiers().getOrDefault("th", "").contains("RETURN");
    }

    private Counters.Event issue(Statement statement, boolean returns, boolean atomic) {
        String name = statement.mnemonic();
        Counters.Kind kind = returns ? Counters.Kind.VECTOR_LOAD : Counters.Kind.VECTOR_STORE;
        if (name.startsWith("flat")) {
            kind = returns ? Counters.Kind.FLAT_LOAD : Counters.Kind.FLAT_STORE;
        } else if (name.startsWith("ds_") || name.startsWith("s_")) {
            kind = name.startsWith("ds_") ? Counters.Kind.LDS : Counters.Kind.SCALAR;
        }
        Counters.Event event = new Counters.Event(wave, kind, wave.memory.tick(), atomic);
        wave.counters.issue(event);
        return event;
    }

    private void scalarLoad(Statement statement) {
        long address = wave.scalar(statement.term(1), 'l') + wave.scalar(statement.term(2), 'i');
        address += statement.modifier("offset", 0);
        int bytes = Integer.parseInt(statement.mnemonic().substring("s_load_b".length())) / 8;
        Fault.unless(address % Math.min(bytes, 4) == 0, "misaligned scalar load");
        Term destination = statement.term(0);
        Memory.Region region = wave.memory.regionOf(address);
        int offset = region.offsetOf(address, bytes);
        wave.expect(destination, issue(statement, true, false));
        for (int i = 0; i < destination.width(); i++) {
            Fault.unless(region.stores[offset / 4 + i] == null, "the scalar cache does not see the kernel's stores");
            wave.scalars[destination.index() + i] = (int) VectorTable.field(
                    region.get(offset + 4 * i, Math.min(bytes, 4)),
                    0,
                    8L * bytes,
                    statement.mnemonic().startsWith("s_load_i"));
        }
    }

    private void permute(Statement statement) {
        long[] values = new CrossLaneUnit(wave).throughLds(statement);
        wave.expect(statement.term(0), issue(statement, true, false));
        for (int lane = 0; lane < wave.lanes; lane++) {
            if (wave.isActive(lane)) {
                wave.words(statement.term(0), 0)[lane] = (int) values[lane];
            }
        }
    }

    /** A lane beyond the records of a buffer reads zeros, and writes nothing. */
    private Location[] locateInBuffer(Statement statement) {
        BufferAddress address = BufferAddress.of(wave, statement);
        long first = wave.scalar(statement.term(2).part(0, 2), 'l');
        long records = wave.scalar(statement.term(2).part(2, 1), 'i');
        long base = (first & 0xffff_ffff_ffffL) + wave.scalar(statement.term(3), 'i');
        Location[] locations = new Location[wave.lanes];
        for (int lane = 0; lane < wave.lanes; lane++) {
            long target = base + address.indices()[lane] * (first >>> 48 & 0x3fff) + address.offsets()[lane];
            if (wave.isActive(lane)) {
                boolean inside = (statement.has("idxen") ? address.indices() : address.offsets())[lane] < records;
                locations[lane] = inside
                        ? new Location(wave.memory.regionOf(target), target)
                        : new Location(new Memory.Region("nothing", 0, new byte[16], true), 0);
            }
        }
        return locations;
    }

    /** Where each active lane's address leads. The scalar part of an address is the last operand. */
    private Location[] locate(Statement statement, Term vector, int offset) {
        String name = statement.mnemonic();
        if (name.startsWith("buffer_") && !isScratchBuffer(wave, statement)) {
            return locateInBuffer(statement);
        }
        long[] addresses = wave.read(vector, vector.width() == 2 ? 'l' : 'i');
        boolean flat = name.startsWith("flat");
        Term last = statement.term(statement.terms().size() - 1);
        long base = flat || name.startsWith("ds_") ? 0 : wave.scalar(last, 'l');
        if (isScratchBuffer(wave, statement)) {
            checkScratchAddress(wave.scalar(statement.term(2).part(0, 2), 'l'));
            base /= wave.lanes;
        }
        if (name.startsWith("scratch")) {
            Fault.unless(
                    offset >= 0 || !wave.chip.isGfx9() || last.index() == Term.OFF,
                    "hazard: a negative scratch offset");
        }
        Location[] locations = new Location[wave.lanes];
        for (int lane = 0; lane < wave.lanes; lane++) {
            if (!wave.isActive(lane)) {
                continue;
            }
            long address = addresses[lane] + base + offset;
            long aperture = flat ? addresses[lane] & ~0xffffffffL : 0;
            if (name.startsWith("ds_") || aperture == Memory.SHARED_APERTURE) {
                locations[lane] = new Location(wave.lds, address & 0xffffffffL);
            } else if (isScratchBuffer(wave, statement)) {
                locations[lane] = new Location(wave.scratch[lane], (int) address);
            } else if (name.startsWith("scratch") || aperture == Memory.PRIVATE_APERTURE) {
                if (wave.chip.isGfx90a()) {
                    checkScratchAddress((long) wave.scalars[Term.FLAT_SCRATCH + 1] << 32
                            | Integer.toUnsignedLong(wave.scalars[Term.FLAT_SCRATCH]));
                }
                locations[lane] =
                        new Location(wave.scratch[lane], wave.chip.isGfx12() ? (int) address : address - aperture);
            } else {
                locations[lane] = new Location(wave.memory.regionOf(address), address);
            }
        }
        return locations;
    }

    private static void checkScratchAddress(long address) {
        Fault.unless(address == Memory.QUEUE_SCRATCH + Memory.WAVE_SCRATCH_OFFSET, "the wave's scratch is not set up");
    }

    private void transfer(Statement statement, Matcher form) {
        boolean load = form.group(1).equals("load");
        boolean paired = form.group(2) != null;
        boolean dataFirst = load || statement.mnemonic().startsWith("buffer_");
        int size = Integer.parseInt(form.group(5)) / 8;
        int stride = form.group(3) != null ? 64 * size : size;
        Location[][] parts = new Location[paired ? 2 : 1][];
        for (int part = 0; part < parts.length; part++) {
            int offset = paired ? statement.modifier("offset" + part, 0) * stride : statement.modifier("offset", 0);
            parts[part] = locate(statement, statement.term(dataFirst ? 1 : 0), offset);
        }
        Counters.Event event = issue(statement, load, false);
        if (load) {
            wave.expect(statement.term(0), event);
        }
        for (int part = 0; part < parts.length; part++) {
            Term data = statement.term(dataFirst ? 0 : 1 + part);
            if (!load) {
                wave.use(data);
            }
            for (int lane = 0; lane < wave.lanes; lane++) {
                Location location = parts[part][lane];
                boolean shared = location != null && location.region == wave.lds;
                Fault.unless(!shared || location.address % Math.min(size, 4) == 0, "misaligned LDS access");
                for (int done = 0; location != null && done < size; done += 4) {
                    int[] register = wave.words(data, ((load ? part * size : 0) + done) / 4);
                    Location piece = new Location(location.region, location.address + done);
                    if (load) {
                        register[lane] = loadPiece(statement, form, piece, register[lane]);
                    } else {
                        int shift = statement.mnemonic().contains("d16_hi") ? 16 : 0;
                        store(piece, Math.min(size, 4), register[lane] >>> shift, event);
                    }
                }
            }
        }
    }

    private int loadPiece(Statement statement, Matcher form, Location location, int old) {
        int bits = Math.min(Integer.parseInt(form.group(5)), 32);
        int offset = location.region.offsetOf(location.address, bits / 8);
        // The waves of a group of gfx9 share one cache, which takes their accesses in order.
        checkFresh(
                location,
                offset,
                wave.chip.isGfx9() ? location.region != wave.lds : statement.has("glc") || statement.has("scope"));
        int value = (int) VectorTable.field(
                location.region.get(offset, bits / 8), 0, bits, form.group(4).equals("i"));
        String name = statement.mnemonic();
        return Wave.merge(old, value, name.contains("d16_hi") ? Term.HIGH : name.contains("d16") ? Term.LOW : 0);
    }

    private void checkFresh(Location location, int offset, boolean bypassesCache) {
        Memory.Region region = location.region;
        boolean isCached = region.start != 0 && region.writable && !bypassesCache;
        long since =
                isCached ? wave.cached.computeIfAbsent(location.address, key -> wave.memory.tick()) : Long.MAX_VALUE;
        Counters.Event store = region.stores[offset / 4];
        if (store != null && store.wave != wave && !bypassesCache) {
            Fault.unless(!store.isPending() || store.atomic, "another wave's store is read before it was waited for");
            Fault.unless(store.time < since, "another wave's store is read through a stale cache");
        }
    }

    private void store(Location location, int size, long value, Counters.Event event) {
        int offset = location.region.offsetOf(location.address, size);
        location.region.put(offset, size, value);
        location.region.stores[offset / 4] = event;
    }

    private void atomic(Statement statement, Matcher form) {
        boolean returns = form.group(2) != null || returns(statement);
        int first = returns ? 1 : 0;
        int size = Integer.parseInt(form.group(4)) / 8;
        char type = size == 8 ? 'l' : 'i';
        Location[] locations = locate(statement, statement.term(first), statement.modifier("offset", 0));
        Term data = statement.term(first + 1);
        long[] values = wave.read(form.group(1).equals("cmpst") ? statement.term(first + 2) : data, type);
        long[] expected = switch (form.group(1)) {
            case "cmpstore" -> wave.read(statement.term(first + 2), type);
            case "cmpst" -> wave.read(data, type);
            case "cmpswap" -> wave.read(data.part(size / 4, size / 4), type);
            default -> values;
        };
        Counters.Event event = issue(statement, returns, true);
        if (returns) {
            wave.expect(statement.term(0), event);
        }
        for (int lane = 0; lane < wave.lanes; lane++) {
            Location location = locations[lane];
            if (location == null) {
                continue;
            }
            Fault.unless(location.address % size == 0, "misaligned atomic");
            Fault.unless(
                    location.region != wave.scratch[lane]
                            || (size == 4 && statement.mnemonic().startsWith("flat")),
                    "scratch has no atomics but flat ones of 32 bits");
            long old = location.region.get(location.region.offsetOf(location.address, size), size);
            store(location, size, combine(form, old, values[lane], expected[lane]), event);
            for (int i = 0; returns && i < size / 4; i++) {
                wave.words(statement.term(0), i)[lane] = (int) (old >> (32 * i));
            }
        }
    }

    private static long combine(Matcher form, long old, long value, long expected) {
        String type = form.group(3) + form.group(4);
        return switch (form.group(1)) {
            case "swap", "storexchg" -> value;
            case "cmpswap", "cmpstore", "cmpst" -> old == expected ? value : old;
            case "add" ->
                type.equals("f32") ? VectorTable.find("v_add_f32").lane().apply(old, value, 0) : old + value;
            case "sub" -> old - value;
            case "and" -> old & value;
            case "or" -> old | value;
            case "xor" -> old ^ value;
            case "min" -> VectorTable.compare("lt", type, value, old) ? value : old;
            case "max" -> VectorTable.compare("gt", type, value, old) ? value : old;
            case "inc" -> VectorTable.compare("ge", type, old, value) ? 0 : old + 1;
            case "dec" -> old == 0 || VectorTable.compare("gt", type, old, value) ? value : old - 1;
            default -> throw new Fault("unknown instruction");
        };
    }
}
